import numpy as np

from caricato.datasets.figures import SOMEONE, Region
from caricato.datasets.prepared import load_prepared
from caricato.faces.cutout import cut_out
from caricato.geometry import affine
from caricato.training.cutter.samples import CutterSamples
from caricato.training.detector.mosaics import Mosaics
from caricato.weights.manifest import read_manifest
from caricato.weights.model import Model

TINY = ("--set", "images=4", "--set", "batch=2", "--set", "size=64")


def test_the_guide_lies_on_the_labelled_face_and_marks_pasted_neighbours(figure_sets):
    samples = CutterSamples(load_prepared(figure_sets, faceless=True).items, 256)
    on_own, on_others = [], []
    for seed in range(40):
        sample = samples(np.random.default_rng(seed))
        codes, guide = sample["codes"][2::4, 2::4], sample["guide"]
        on_own += codes[guide[..., 0] == 1].tolist()
        on_others += codes[guide[..., 1] == 1].tolist()
    assert np.mean(np.array(on_own) == Region.FACE) > 0.85
    assert np.mean(np.array(on_others) == SOMEONE) > 0.6


def test_the_cutter_trains_from_the_reader_exports_and_runs(
    run, figure_sets, portrait, face, tmp_path
):
    assert run("train", "cutter", *figure_sets, "-o", tmp_path / "run", *TINY)[0] == 0
    assert run("export", tmp_path / "run", "-o", tmp_path / "model")[0] == 0
    assert read_manifest(tmp_path / "model")["cutter"].terms.startswith("non-commercial")
    own, shipped = (
        cut_out(model, portrait.image, face, []).at("likely", affine.grid(512, 512))
        for model in (Model(tmp_path / "model"), Model())
    )
    assert np.abs(own - shipped).mean() > 0.05


def test_the_cutter_says_when_no_person_is_labelled(run, figure_sets, tmp_path):
    status, _, error = run("train", "cutter", figure_sets[1], "-o", tmp_path, *TINY)
    assert status == 1 and "--people" in error


def test_a_lookalike_is_shown_to_the_detector_as_no_face(figure_sets):
    items = load_prepared(figure_sets, faceless=True).items
    mosaics = Mosaics(items, 128, 0, {"a": [[45, 45, 30, 0.9]]})
    canvas = np.zeros((128, 128, 3), np.uint8)
    mosaics._paste_lookalike(canvas, 40, 90, 20, np.random.default_rng(0))
    assert canvas[90, 40].argmax() == 1 and not canvas[:60].any()
