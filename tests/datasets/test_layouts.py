import json

import numpy as np
import pytest
from PIL import Image

import caricato
from caricato.core import landmarks, parts
from caricato.datasets.figures import Region
from caricato.datasets.layouts import face_parts, read_layout
from caricato.datasets.prepared import INDEX, load_prepared, read_map
from caricato.errors import DataError

IDS = np.arange(121).reshape(11, 11).astype(np.uint8) % 11
DOT = np.zeros((11, 11, 3), np.uint8)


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


def test_webcaricature_holds_out_the_people_on_its_own_list(tree):
    listed = "EvaluationProtocols/FaceVerification/UnRestricted/UnRestrictedView1_DevTest.txt"
    files = {f"OriginalImages/{name}/C00001.jpg": DOT for name in ("Al", "Al B Cee", "Di 2")}
    _, entries = read_layout(tree(files | {listed: "2\r\nAl B Cee\t35\t25\r\nDi 2 3 4\r\n"}))
    splits = {entry.person: entry.split for entry in entries}
    assert splits == {"al": "train", "al b cee": "test", "di 2": "test"}


def test_celebamask_is_split_where_celeba_is(tree):
    rows = [(0, 162769, 162770), (1, 162770, 162771), (2, 202598, 202599), (3, 3, 4)]
    mapping = "idx  orig_idx  orig_file\n" + "".join(f"{a}  {b}  {c:06}.jpg\n" for a, b, c in rows)
    files = {f"CelebA-HQ-img/{number}.jpg": DOT for number in range(4)}
    _, entries = read_layout(tree(files | {"CelebA-HQ-to-CelebA-mapping.txt": mapping}))
    assert [entry.split for entry in entries] == ["train", "test", "test", "train"]


@pytest.mark.parametrize("name", ["OriginalImages/A/P00001.jpg", "CelebA-HQ-img/0.jpg", "a.jpg"])
def test_a_set_without_a_split_gives_no_test_pictures(run, tree, tmp_path, name):
    status, _, error = run("prepare", tree({name: DOT}), "--split", "test", "-o", tmp_path / "set")
    assert status == 1 and "has no test split" in error and not (tmp_path / "set").exists()


def test_a_folder_named_test_is_a_test_split(run, tree, tmp_path, small):
    source = tree({"test/a.jpg": np.asarray(small)}) / "test"
    assert run("prepare", source, "--split", "test", "-o", tmp_path / "set")[0] == 0


def test_lapas_ears_are_not_skin(tree, face):
    points = np.zeros((106, 2))
    points[face_parts._LAPA] = face.dense[landmarks.IBUG]
    files = {"train/images/a.jpg": DOT, "train/labels/a.png": np.ones((512, 512), np.uint8)}
    _, (entry,) = read_layout(tree(files | {"train/landmarks/a.txt": f"106\n{lines(points)}"}))
    ids = entry.parts()

    def at(point, across=0, down=0):
        x, y = (face.dense[point] + (across, down)).round().astype(int)
        return ids[y, x]

    assert at(1, -10) == at(15, 10) == parts.BACKGROUND
    assert at(1, 3) == at(15, -3) == at(8, 0, -2) == at(27, 0, -35) == parts.SKIN


def test_ccp_is_told_from_labelled_faces_by_its_ids(tree):
    files = {"train/images/0001.jpg": DOT, "test/images/0002.jpg": DOT}
    name, (train, test) = read_layout(tree(files | {"train/labels/0001.png": IDS % 6}))
    assert (name, train.split, test.split, train.parts) == ("ccp", "train", "test", None)
    assert train.regions()[0, :3].tolist() == [Region.NONE, Region.BARE, Region.HAIR]
    assert read_layout(tree({"train/labels/0001.png": IDS}))[0] == "lapa"


def test_faceless_pictures_are_kept_for_the_networks_that_take_them(run, tree, tmp_path):
    sets = [tmp_path / "set"]
    assert run("prepare", tree({"a.jpg": DOT}), "--kind", "faceless", "-o", *sets)[0] == 0
    assert not load_prepared(sets).items
    assert [item.faces for item in load_prepared(sets, faceless=True).items] == [()]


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
