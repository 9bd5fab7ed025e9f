import cv2
import numpy as np
import pytest
import torch

from caricato.core import parts
from caricato.datasets.prepared import load_prepared, read_map
from caricato.training import augment, faithfulness, synthesis


def test_distortion_reaches_both_thin_and_huge_lower_lips(face):
    def lip(points):
        return np.linalg.norm(points[57] - points[66]) / np.linalg.norm(points[54] - points[48])

    warps = (augment.distortion(face.dense, np.random.default_rng(seed)) for seed in range(40))
    ratios = [lip(warp.forward(face.dense)) / lip(face.dense) for warp in warps]
    assert min(ratios) < 0.7 and max(ratios) > 3


def test_drawn_labels_have_larger_eyes_and_thinner_brows_and_nothing_else_changed(portrait):
    ids = portrait.parse().ids[60:188, 160:288]
    before, after = (np.bincount(x.ravel()) for x in (ids, synthesis.as_drawn(ids, 100)))
    change = np.sign(after - before)
    assert change[2:6].tolist() == [-1, -1, 1, 1] and not change[[0, 6, 7, 8, 9, 10]].any()


def test_a_mark_counts_as_invented_only_on_the_face_and_where_the_photo_has_none():
    blank, lined, face = torch.zeros(3, 1, 3, 32, 32)
    lined[..., 14:16, :], face = -0.5, face[:, :1] + 1
    gain, grain = torch.tensor([3.0]), torch.tensor([0.0])
    assert faithfulness.invention_loss(lined, blank, face, gain, grain) > 0.02
    assert faithfulness.invention_loss(lined, lined, face, gain, grain) < 1e-6
    assert faithfulness.invention_loss(lined, blank, 0 * face, gain, grain) == 0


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
