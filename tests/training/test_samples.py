import cv2
import numpy as np
import pytest
import torch

from caricato.core import parts
from caricato.datasets.pairs import Shown
from caricato.datasets.prepared import load_prepared, read_map
from caricato.engine import augment, outlines
from caricato.geometry import head
from caricato.training.painter import faithfulness, toning
from caricato.training.painter.styles import STYLES


def test_distortion_reaches_both_thin_and_huge_lower_lips(face):
    def lip(points):
        return np.linalg.norm(points[57] - points[66]) / np.linalg.norm(points[54] - points[48])

    warps = (augment.distortion(face.dense, np.random.default_rng(seed)) for seed in range(40))
    ratios = [lip(warp.forward(face.dense)) / lip(face.dense) for warp in warps]
    assert min(ratios) < 0.7 and max(ratios) > 3


def test_drawn_labels_have_larger_eyes_nose_and_mouth_and_thinner_brows_and_lips(portrait):
    ids = portrait.parse().ids[60:188, 160:288]
    before, after = (np.bincount(x.ravel()) for x in (ids, outlines.as_drawn(ids, 200)))
    change = np.sign(after - before)
    assert change[2:10].tolist() == [-1, -1, 1, 1, 1, -1, 1, -1] and not change[[0, 10]].any()


@pytest.mark.parametrize("style", ["pencil", "ink"])
def test_an_example_in_grey_is_shaded_darker_for_darker_skin(portrait, face, style):
    painting = (0.7 * portrait.image).astype(np.uint8)
    painting[-100:] = 255  # Skin that is itself the paper's white cannot be shaded.
    drawn = toning.redone(Shown(painting, face.dense), STYLES[style])
    toned = [
        toning.toned(drawn, STYLES[style], np.zeros(4), np.full(3, skin)) for skin in (60, 190)
    ]
    dark, light = (head.skin_colour(shown.image, face.dense) for shown in toned)
    assert np.ptp(dark) == 0 and 100 < dark[0] < light[0] - 30


def test_a_mark_counts_as_invented_only_on_the_face_and_where_the_photo_has_none():
    blank, lined, face = torch.zeros(3, 1, 3, 32, 32)
    lined[..., 14:16, :], face = -0.5, face[:, :1] + 1
    gain, grain = 3 * face, torch.tensor([0.0])
    assert faithfulness.invention_loss(lined, blank, face, gain, grain) > 0.02
    assert faithfulness.invention_loss(lined, lined, face, gain, grain) < 1e-6
    assert faithfulness.invention_loss(lined, blank, 0 * face, gain, grain) == 0


def test_teeth_must_come_out_brighter_but_the_dark_between_them_need_not():
    photo, mouth = torch.full((1, 3, 8, 8), 0.2), torch.ones(1, 1, 8, 8)
    photo[..., :4] = -0.8
    assert faithfulness.dullness_loss(photo, photo, mouth) == pytest.approx(0.1)
    assert faithfulness.dullness_loss(photo.where(photo < 0, 0.6), photo, mouth) == 0


def test_a_label_shift_brings_the_picture_to_its_labels(run, labelled, tmp_path):
    for name, shift in (("plain", 0), ("shifted", 0.01)):
        assert run("prepare", labelled, "-o", tmp_path / name, "--label-shift", shift)[0] == 0
    plain, shifted = (load_prepared([tmp_path / name]).items[0] for name in ("plain", "shifted"))
    assert np.array_equal(read_map(plain.parts), read_map(shifted.parts))
    moved, _ = cv2.phaseCorrelate(plain.pixels().mean(2), shifted.pixels().mean(2))
    assert moved == pytest.approx(0.01 * np.array(plain.pixels().shape[1::-1]), abs=0.6)
    assert run("prepare", labelled, "-o", tmp_path / "bad", "--label-shift", "nan")[0] == 2


def test_model_made_labels_leave_out_what_the_reader_is_unsure_of(prepared):
    item = next(item for item in load_prepared([prepared]).items if item.kind == "caricature")
    ids = read_map(item.parts)
    assert 0.01 < (ids == parts.UNKNOWN).mean() < 0.4 and (ids == parts.part_id("nose")).any()
