import cv2
import numpy as np
import pytest

from caricato.compose.outline import WIDTH, Outline
from caricato.geometry.view import View

SIDE, RADIUS = 400, 120


def disc():
    return cv2.circle(np.zeros((SIDE, SIDE), np.uint8), (200, 200), RADIUS, 255, -1)


def border(alpha, scale=1):
    view = View.whole(alpha)
    return Outline.around(alpha, view, (10, 20, 30)).render(view.scaled(scale))


@pytest.mark.parametrize("scale", [1, 4])
def test_the_border_is_even_and_sharp_at_any_size(scale):
    drawn = border(disc(), scale)
    alpha = drawn[..., 3]
    assert (drawn[..., :3] == (10, 20, 30)).all()
    rows, columns = np.nonzero((alpha > 0) & (alpha < 255))
    reach = np.hypot(rows + 0.5 - 200.5 * scale, columns + 0.5 - 200.5 * scale)
    assert reach.mean() / scale == pytest.approx(RADIUS + WIDTH * SIDE, abs=1)
    assert reach.std() / scale < 0.4
    assert len(rows) < 1.3 * 2 * np.pi * reach.mean()


def test_holes_notches_and_wisps_are_not_followed():
    ragged = disc()
    ragged[:200, 197:203] = 0
    cv2.circle(ragged, (200, 230), 60, 0, -1)
    ragged[198:202, 321:380] = 90
    assert np.abs(border(ragged)[..., 3].astype(int) - border(disc())[..., 3]).mean() < 0.1


def test_nothing_gets_no_border():
    assert not border(np.zeros((64, 48), np.uint8))[..., 3].any()
