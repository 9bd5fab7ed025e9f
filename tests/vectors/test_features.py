import cv2
import numpy as np
import pytest
from PIL import Image

import caricato
from caricato.faces.level import LevelFace
from caricato.geometry import head
from caricato.paint.rims import find_glasses
from caricato.vectors.colours import lightness

PLAIN = {"style": "cartoon", "exaggeration": 0, "frame": "head", "size": 400}


@pytest.fixture(scope="module")
def plain(portrait):
    return portrait.draw(**PLAIN)


def edited(portrait, image):
    """Other pixels under the same reading."""
    return caricato.Portrait(image, portrait.faces, model=portrait.model)


def near(drawn, *marks, reach=12):
    x, y = drawn.faces[0].shown[list(marks)].mean(0).round().astype(int)
    return drawn.image[y - reach : y + reach, x - reach : x + reach, :3]


def whites(pixels):
    return (pixels.min(2) > 235).sum()


def test_a_wink_shuts_one_eye_and_a_smile_shows_teeth(portrait, plain):
    wink = portrait.draw(**PLAIN, expression="wink")
    eyes = [[whites(near(drawn, a, a + 1)) > 10 for a in (8, 10)] for drawn in (plain, wink)]
    assert eyes[0] == [True, True] and sum(eyes[1]) == 1
    assert whites(near(plain, 13, 15)) > 100
    assert whites(near(portrait.draw(**PLAIN, expression="kiss"), 13, 15)) == 0


def test_a_tongue_hangs_below_the_lip(portrait, plain):
    def pink(drawn):
        below = near(drawn, 15, 15, 15, 2, reach=5).astype(int)
        return (below[..., 0] - below[..., 1] > 100).mean()

    assert pink(portrait.draw(**PLAIN, expression="cheeky")) > 0.3
    assert pink(plain) == 0


def test_glasses_are_drawn_only_where_they_are_worn(plain, hopper):
    assert "-glasses" in caricato.draw(hopper, **PLAIN).vectors
    assert "-glasses" not in plain.vectors and "-beard" not in plain.vectors


def test_sunglasses_are_found_where_they_are_and_hide_the_eyes(portrait, face):
    image, size = portrait.image.copy(), face.frame.size
    eyes = [face.dense[at : at + 6].mean(0).round().astype(int).tolist() for at in (36, 42)]
    cv2.line(image, *eyes, (15, 15, 15), 3)
    for eye in eyes:
        cv2.ellipse(image, eye, (int(0.2 * size), int(0.14 * size)), 0, 0, 360, (15, 15, 15), -1)
    glasses = find_glasses(LevelFace(image, face))
    assert glasses.dark
    assert np.ptp(glasses.rims[0], axis=0) == pytest.approx((0.4, 0.28), abs=0.06)
    vectors = edited(portrait, image).draw(**PLAIN).vectors
    assert "-glasses" in vectors and "-eyes" not in vectors


def test_a_beard_is_drawn(portrait, face):
    image, chin = portrait.image.copy(), np.zeros(portrait.image.shape[:2], np.uint8)
    cv2.fillPoly(chin, [face.dense[[*range(3, 14), 35, 33, 31]].astype(np.int32)], 1)
    cv2.fillPoly(chin, [face.dense[48:60].astype(np.int32)], 0)
    image[chin > 0] = np.random.default_rng(0).integers(15, 80, (chin.sum(), 1))
    drawn = edited(portrait, image).draw(**PLAIN)
    assert "-beard" in drawn.vectors and np.median(near(drawn, 15, 2, reach=4)) < 90


@pytest.mark.parametrize("darker", [1, 0.5])
def test_the_complexion_is_kept(portrait, face, darker):
    skin = portrait.parse().mask("skin") | portrait.parse().mask("nose")
    image = np.where(skin[..., None], darker * portrait.image, portrait.image).astype(np.uint8)
    drawn = edited(portrait, image).draw(**PLAIN)
    cheeks = [
        near(drawn, eye, corner, reach=6).reshape(-1, 3) for eye, corner in ((8, 14), (11, 16))
    ]
    own = lightness(head.skin_colour(image, face.dense))
    assert lightness(np.median(np.vstack(cheeks), 0)) == pytest.approx(own, abs=6)


def test_a_print_has_the_shapes_of_its_preview(portrait):
    small, large = (portrait.draw(style="cartoon", size=size).image for size in (600, 1500))
    shrunk = [np.asarray(Image.fromarray(own).resize((300, 300)), float) for own in (small, large)]
    assert np.abs(shrunk[0] - shrunk[1]).mean() < 1


def test_a_grey_photo_gives_a_grey_face(small):
    assert (
        np.ptp(near(caricato.draw(small.convert("L"), **PLAIN), 8, 14, reach=5), axis=2).max() < 4
    )


def test_someone_who_is_not_chosen_is_drawn_as_they_are(group):
    drawn = caricato.draw(group[:520], style="line", face=2, size=300)
    assert len(drawn.faces) == 1 and all(f'id="head-{n}-mouth"' in drawn.vectors for n in (1, 2, 3))


def test_a_shadow_of_the_photo_is_a_darker_tone(portrait, face, plain):
    shade = np.ones(portrait.image.shape[:2], np.float32)
    centre = face.dense[[36, 48]].mean(0).round().astype(int).tolist()
    cv2.circle(shade, centre, int(0.09 * face.frame.size), 0.6, -1)
    drawn = edited(portrait, (portrait.image * shade[..., None]).astype(np.uint8)).draw(**PLAIN)
    before, after = (lightness(near(own, 8, 14, reach=4).mean((0, 1))) for own in (plain, drawn))
    assert after < before - 4
