import cv2
import numpy as np
import pytest

import caricato
from caricato.geometry import affine

TABLE = 330


def shown(drawn):
    """Left, top, right and bottom of the picture, in the photo's pixels."""
    corners = np.array([(0, 0), drawn.image.shape[1::-1]]) - 0.5
    return affine.apply(drawn.to_photo, corners).ravel() + 0.5


@pytest.fixture(scope="module")
def seated(portrait, face):
    """The astronaut at the left of a wide room, behind a table."""
    room = np.full((560, 1000, 3), 200, np.uint8)
    matte = portrait.cutout(portrait.model, face, True).at("person", affine.grid(512, 512))
    room[:512, 60:572] = cv2.blendLinear(
        portrait.image, room[:512, 60:572].copy(), matte, 1 - matte
    )
    room[TABLE:] = (70, 130, 80)
    return caricato.read(room)


@pytest.mark.parametrize(
    "options",
    [{}, {"style": "cartoon"}, {"style": "photo", "frame": "scene", "background": "wash"}],
    ids=["paint", "cartoon", "cut out"],
)
def test_a_picture_without_its_setting_ends_above_a_table_and_centres_its_people(seated, options):
    drawn = seated.draw(**options)
    bottom = shown(drawn)[3]
    assert drawn.image.shape[:2] == seated.image.shape[:2]
    assert drawn.faces[0].target[2, 1] + 30 < bottom < TABLE + 15
    assert drawn.faces[0].shown[12, 0] == pytest.approx(500, abs=90)


@pytest.mark.parametrize("options", [{"style": "photo"}, {"exaggeration": 0}])
def test_the_whole_photo_stays_if_it_shows_or_nothing_moves(seated, options):
    left, top, right, bottom = shown(seated.draw(size=200, **options))
    assert max(left, top) < 1 and right > 999 and bottom > 559


def test_a_print_ends_above_a_table_too(seated):
    assert shown(seated.draw(size=(200, 300)))[3] < TABLE + 15
