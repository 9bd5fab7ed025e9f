import itertools

import cv2
import numpy as np
import pytest

import caricato
from caricato.core.lab import to_lab
from caricato.geometry import head
from caricato.geometry.view import View

COLOUR_STYLES = ["paint", "comic", "airbrush", "watercolour"]


def distance(a, b):
    return np.abs(a.astype(float) - b).mean()


def test_the_same_seed_gives_the_same_picture_by_any_route(astronaut, portrait):
    for options in ({"seed": 5}, {"seed": 5, "frame": "head"}):
        first = portrait.draw(**options).image
        assert np.array_equal(first, caricato.Artist(threads=2).draw(astronaut, **options).image)
    assert distance(portrait.draw(seed=5).image, portrait.draw(seed=6).image) > 1


def test_styles_differ_and_the_grey_ones_are_grey(portrait):
    styles = caricato.Artist().styles
    drawn = {style: portrait.draw(style=style, frame="head").image for style in styles}
    assert all(distance(a, b) > 4 for a, b in itertools.combinations(drawn.values(), 2))
    assert {style for style in styles if np.ptp(drawn[style], axis=2).max() <= 1} == {
        "ink",
        "line",
        "pencil",
    }


def test_noise_alone_changes_the_paint(portrait):
    a, b = (portrait.draw(shape="own", frame="head", seed=seed).image for seed in (1, 2))
    assert distance(a, b) > 1


@pytest.mark.parametrize("style", COLOUR_STYLES)
@pytest.mark.parametrize("depth", [0.45, 1])
def test_pale_and_dark_skin_keep_their_tone(portrait, face, style, depth):
    skin = np.isin(portrait.parse().ids, (1, 6))[..., None]
    photo = np.where(skin, portrait.image * depth, portrait.image).astype(np.uint8)
    same = caricato.Portrait(photo, portrait.faces, model=portrait.model)
    drawn = same.draw(style=style, exaggeration=0).image
    after, before = (to_lab(head.skin_colour(image, face.dense)) for image in (drawn, photo))
    # Paint makes dull skin richer, but no lighter and of no other hue.
    turn = np.degrees(np.arctan2(after[2], after[1]) - np.arctan2(before[2], before[1]))
    assert abs(after[0] - before[0]) < 5 and abs(turn) < 25
    assert np.hypot(*(after - before)[1:]) < 16


def test_style_strength_blends_paint_with_the_warp(portrait):
    none, half, full = (portrait.draw(style_strength=x, frame="head").image for x in (0, 0.5, 1))
    assert np.array_equal(none, portrait.draw(style="photo", frame="head").image)
    assert distance(half, none / 2 + full / 2) < 1


def test_in_a_group_only_the_chosen_faces_surroundings_change(group):
    group = np.pad(group, ((460, 0), (100, 100), (0, 0)))
    everyone, first = (caricato.draw(group, style="photo", face=face) for face in ("all", 1))
    assert len(everyone.faces) == 3 and everyone.image.shape == group.shape
    assert np.array_equal(everyone.image[1000:], group[1000:])
    assert np.array_equal(first.image[:, 700:], group[:, 700:])
    for face in everyone.faces:
        left, top, right, bottom = map(int, face.box)
        assert distance(everyone.image[top:bottom, left:right], group[top:bottom, left:right]) > 5


@pytest.mark.parametrize("style", ["paint", "pencil"])
def test_a_print_is_its_preview_only_crisper(portrait, style):
    small, large = (
        cv2.resize(
            portrait.draw(style=style, size=size).image, (300, 300), None, 0, 0, cv2.INTER_AREA
        )
        for size in (600, 2400)
    )
    assert distance(small, large) < 3


def test_the_ground_is_quieter_than_the_people(portrait):
    drawn = cv2.cvtColor(portrait.draw(exaggeration=0).image, cv2.COLOR_RGB2GRAY)
    flag, suit = np.s_[40:200, 40:95], np.s_[300:460, 100:260]
    assert drawn[flag].std() < 0.65 * portrait.image[flag].mean(2).std()
    assert drawn[suit].std() > 0.8 * portrait.image[suit].mean(2).std()


def test_tiles_leave_no_seams(portrait, monkeypatch):
    whole = portrait.draw(size=900).image
    monkeypatch.setattr(View.tiles, "__defaults__", (200,))
    assert np.abs(portrait.draw(size=900).image.astype(int) - whole).max() <= 3


@pytest.mark.parametrize("frame", ["scene", "head", "square", "circle"])
@pytest.mark.parametrize("size", [16, 333, 1100])
def test_size_is_the_longer_side(portrait, frame, size):
    height, width = portrait.draw(frame=frame, size=size).image.shape[:2]
    assert max(height, width) == size
    assert height == width or frame == "head"


def test_a_sticker_has_the_head_and_hair_but_not_the_shoulders(portrait):
    sticker = portrait.draw(background="transparent", exaggeration=0)
    inward = cv2.invertAffineTransform(sticker.to_photo)

    def alpha(x, y):
        column, row = (inward @ (x, y, 1)).astype(int)
        return sticker.image[row, column, 3]

    assert alpha(225, 125) == alpha(225, 45) == alpha(222, 182) == 255
    assert alpha(295, 170) == alpha(160, 190) == 0
    assert not sticker.image[0].any() and not sticker.image[-1].any()


def test_a_plain_background_and_a_circle(portrait):
    square = portrait.draw(frame="square", background="#ffd54f", size=200).image
    assert square.shape == (200, 200, 3) and square[3, 3].tolist() == [255, 213, 79]
    alpha = portrait.draw(frame="circle", size=200).image[..., 3]
    assert alpha.mean() / 255 == pytest.approx(np.pi / 4, abs=0.01)


def test_a_photos_transparency_is_kept(portrait):
    photo = np.dstack([portrait.image, np.full((512, 512), 255, np.uint8)])
    photo[450:, :, 3] = 0
    for style in ("photo", "paint"):
        alpha = caricato.draw(photo, style=style, exaggeration=0).image[..., 3]
        assert alpha[:445].min() == 255 and alpha[460:].max() == 0


def test_a_sideways_photo_gives_the_upright_head(portrait):
    upright = portrait.draw(frame="square", size=128).image
    sideways = caricato.draw(np.rot90(portrait.image), frame="square", size=128).image
    assert distance(upright, sideways) < 0.5 * distance(upright, np.rot90(sideways))


def test_teeth_are_white_but_not_one_flat_patch(portrait):
    drawn = portrait.draw(exaggeration=0).image
    teeth = drawn[portrait.parse().mask("inner_mouth")].mean(1)
    lit = teeth[teeth > 150]
    assert lit.max() > 235 and len(lit) > 0.3 * len(teeth) and np.median(lit) < 248
