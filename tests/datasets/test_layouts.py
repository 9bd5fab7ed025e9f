import json

import numpy as np
import pytest
from PIL import Image

import caricato
from caricato.core import landmarks, parts
from caricato.core.errors import DataError
from caricato.datasets.layouts import read_layout
from caricato.datasets.prepared import INDEX, load_prepared, read_map

IDS = np.arange(121).reshape(11, 11).astype(np.uint8) % 11
DOT = np.zeros((11, 11, 3), np.uint8)


@pytest.fixture
def tree(tmp_path):
    def tree(files):
        for name, content in (files | {".DS_Store": "", "Thumbs.db": ""}).items():
            path = tmp_path / "data" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, str):
                path.write_bytes(content.encode())
            else:
                Image.fromarray(content).save(path)
        return tmp_path / "data"

    return tree


def lines(points):
    return "".join(f"{x} {y}\r\n" for x, y in points)


def counting(count):
    return lines((k, k) for k in range(count))


def test_webcaricature(tree):
    files = {"OriginalImages/A B/C00001.jpg": DOT, "OriginalImages/A B/P00001.jpg": DOT}
    name, (drawn, photo) = read_layout(tree(files | {"FacialPoints/A B/C00001.txt": counting(17)}))
    assert (name, drawn.kind, photo.kind, photo.person) == (
        "webcaricature",
        "caricature",
        "photo",
        "a b",
    )
    assert drawn.points()[16, 0] == 16 and photo.points is None


def test_cavi_with_its_odd_cases_and_stray_folders(tree):
    files = {
        "Real/ann_lee/1.jpg": DOT,
        "Caricature/Ann_Lee/old/2.JPG": DOT,
        "Caricature/Bo/._3.jpg": "",
    }
    name, entries = read_layout(
        tree(files | {"Caricature/Bo/3.jpg": DOT, "test_people.txt": "\ufeffBO\r\n\r\n"})
    )
    assert name == "cavi"
    assert [(e.person, e.kind, e.split) for e in entries] == [
        ("ann lee", "caricature", "train"),
        ("bo", "caricature", "test"),
        ("ann lee", "photo", "train"),
    ]


def test_helen_takes_the_likeliest_layer(tree):
    layers = {
        f"labels/7_1/7_1_lbl{k:02}.png": np.where(k == IDS, 200, 5).astype("u1") for k in range(11)
    }
    files = {"images/7_1.jpg": DOT, "images/8_1.jpg": DOT, "testing.txt": "0 , 8_1\n"}
    name, (first, second) = read_layout(tree(layers | files))
    assert (name, first.split, second.split) == ("helen", "train", "test")
    assert np.array_equal(first.parts(), IDS)
    with pytest.raises(DataError, match="missing"):
        second.parts()


def test_helen_star_counts_points_from_one(tree):
    points = f"version: 1\nn_points: 68\n{{\n{counting(68)}}}"
    files = {"train/a_image.jpg": DOT, "train/a_label.png": IDS, "train/a.pts": points}
    name, (entry, squashed) = read_layout(tree(files | {"train/squashed1_image.jpg": DOT}))
    assert name == "helen-star" and squashed.squashed and not entry.squashed
    assert np.array_equal(entry.parts(), IDS) and entry.points()[0].tolist() == [-1, -1]


def test_lapa(tree):
    files = {
        "val/images/a.jpg": DOT,
        "val/labels/a.png": IDS,
        "val/landmarks/a.txt": f"106\n{counting(106)}",
    }
    name, (entry,) = read_layout(tree(files))
    assert (name, entry.split, entry.points().shape) == ("lapa", "test", (68, 2))
    assert entry.points()[8, 0] == 16  # The chin.


def test_celebamask_has_left_and_right_the_other_way(tree):
    masks = {"skin": IDS > 0, "l_eye": IDS == 8, "r_brow": IDS == 3, "l_ear": IDS == 10}
    files = {
        f"CelebAMask-HQ-mask-anno/1/02001_{part}.png": 255 * on.astype("u1")
        for part, on in masks.items()
    }
    name, (entry,) = read_layout(tree(files | {"CelebA-HQ-img/2001.jpg": DOT}))
    assert name == "celebamask" and entry.parts()[0].tolist() == [0, 1, 1, 2, 1, 1, 1, 1, 5, 1, 0]


def test_prepare_keeps_given_labels_adds_the_rest_and_says_what_it_skipped(
    run, tree, portrait, face, faceless
):
    given = face.landmarks * 2 + 3
    large = np.asarray(Image.fromarray(portrait.image).resize((1024, 1024)))
    files = {
        "a.jpg": large,
        "a.txt": lines(given),
        "b.jpg": np.asarray(faceless),
        "c.jpg": "",
        "d.jpg": large,
    }
    source = tree(files | {"d.txt": counting(5)})
    output = source.with_name("set")
    status, out, _ = run("prepare", source, "-o", output, "--credit", "NASA", "--research-only")
    assert status == 0 and "1 prepared, 3 skipped" in out
    assert all(cause in out for cause in ("no face found", "the file is empty", "found 5"))
    prepared = load_prepared([output])
    (item,) = prepared.items
    assert np.allclose(item.points[landmarks.PUBLIC], (given + 0.5) * 0.75 - 0.5, atol=0.01)
    assert (
        set(np.unique(read_map(item.parts))) - {parts.UNKNOWN} == set(range(len(caricato.PARTS)))
        and not item.given_parts
    )
    assert [(credit.name, credit.commercial) for credit in prepared.credits] == [("NASA", False)]
    assert run("prepare", source, "-o", output)[0] == 1


def test_a_prepared_set_can_be_labelled_again(run, prepared, tmp_path):
    assert run("prepare", prepared, "-o", tmp_path / "again")[0] == 0
    for before, after in zip(
        *(load_prepared([p]).items for p in (prepared, tmp_path / "again")), strict=True
    ):
        assert (before.person, before.kind) == (after.person, after.kind)
        assert not before.given_parts or np.array_equal(
            read_map(before.parts), read_map(after.parts)
        )


def test_a_newer_prepared_set_is_refused(tmp_path):
    (tmp_path / INDEX).write_text(json.dumps({"format": 99}))
    with pytest.raises(DataError, match="upgrade caricato"):
        load_prepared([tmp_path])
