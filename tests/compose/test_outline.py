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
    return Outline.around(alpha, view, "#0a141e").render(view.scaled(scale))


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


def test_an_outline_cuts_the_head_out_and_goes_round_it(portrait):
    options = {"style": "photo", "size": 256}
    bare = portrait.draw(background="transparent", **options).image
    drawn = portrait.draw(outline="lime", **options)
    assert drawn.settings["outline"] == "lime"
    assert np.array_equal(drawn.image[bare[..., 3] == 255], bare[bare[..., 3] == 255])
    beside = cv2.dilate(bare[..., 3], np.ones((5, 5))) == 255
    assert (drawn.image[beside & (bare[..., 3] == 0)] == (0, 255, 0, 255)).all()
    assert (drawn.image[..., 3] == 255).sum() > 1.08 * (bare[..., 3] > 127).sum()
    assert not drawn.image[[0, -1], :, 3].any() and not drawn.image[:, [0, -1], 3].any()


def test_on_a_new_background_the_border_lies_between(portrait):
    image = portrait.draw(outline=True, background="blue", style="photo", size=256).image
    column = image[:, 128].tolist()
    assert column[0] == [0, 0, 255] and column[: len(column) // 4].count([255, 255, 255]) >= 3
