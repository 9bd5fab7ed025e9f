import cv2
import numpy as np
import pytest

from caricato.paint import enlarger
from caricato.paint.enlarger import doubled
from caricato.weights.model import Model


@pytest.fixture(scope="module")
def model():
    return Model()


def test_enlarging_in_strips_leaves_no_seam(model, portrait, monkeypatch):
    odd = portrait.image[:231, 200:301].copy()
    whole = doubled(model, odd)
    monkeypatch.setattr(enlarger, "_STRIP", 1)
    assert whole.shape == (462, 202, 3) and np.array_equal(doubled(model, odd), whole)


def test_the_enlarger_gives_a_soft_edge_a_crisp_one_and_leaves_paper_white(model):
    soft = cv2.GaussianBlur(np.repeat(np.uint8([[60, 255]]), 32, 1).repeat(64, 0), (0, 0), 1.3)
    paint = cv2.cvtColor(soft, cv2.COLOR_GRAY2RGB)
    made, plain = (
        doubled(model, paint),
        cv2.resize(paint, (128, 128), interpolation=cv2.INTER_CUBIC),
    )
    steepest = [np.diff(own[64, :, 0].astype(int)).max() for own in (made, plain)]
    assert steepest[0] > 1.5 * steepest[1] and made[:, 96:].min() > 252
