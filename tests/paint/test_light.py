import numpy as np
import pytest

from caricato.core import parts
from caricato.geometry import affine, head
from caricato.paint.light import Light, judge_light, mend_light


def scaled(image, gains):
    return (image * np.array(gains)).round().clip(0, 255).astype(np.uint8)


def mended(image, face):
    return mend_light(image, judge_light(image, [face]))


def error(image, true, face):
    return np.abs(head.skin_colour(image, face.dense) - head.skin_colour(true, face.dense)).max()


@pytest.fixture(scope="module", params=[1, 0.4], ids=["pale", "dark"])
def lit(request, portrait, face):
    """The well-lit astronaut, with her own skin and with a darker one."""
    ids = face.parts_at(affine.grid(*portrait.image.shape[1::-1]))
    skin = np.isin(ids, [parts.SKIN, parts.part_id("nose"), *parts.LIPS, *parts.BROWS])
    return scaled(portrait.image, np.where(skin, request.param, 1)[..., None])


def test_a_well_lit_photo_is_left_alone_whatever_the_complexion(lit, face):
    assert error(mended(lit, face), lit, face) <= 2


@pytest.mark.parametrize("gains", [(0.5, 0.5, 0.5), (1, 0.86, 0.66), (0.5, 0.58, 0.66)])
def test_the_complexion_comes_back_from_dim_and_tinted_light(lit, face, gains):
    spoiled = scaled(lit, gains)
    assert error(mended(spoiled, face), lit, face) < 0.6 * error(spoiled, lit, face)


def test_a_person_against_the_light_is_lifted_and_the_sky_is_not_clipped(lit, face):
    spoiled = scaled(lit, 0.4)
    spoiled[:, 420:] = np.linspace(200, 255, 92)[:, None]
    after = mended(spoiled, face)
    assert error(after, lit, face) < 0.8 * error(spoiled, lit, face)
    assert len(np.unique(after[0, 420:, 0])) > 10


def test_skin_that_a_flash_washed_out_is_deepened(portrait, face):
    spoiled = scaled(portrait.image, 1.2)
    true = portrait.image
    assert error(mended(spoiled, face), true, face) < 0.9 * error(spoiled, true, face)


def test_a_coloured_wall_is_not_taken_for_a_coloured_lamp(portrait, face):
    person = face.head_at(affine.grid(*portrait.image.shape[1::-1]))[..., None] > 0.5
    before = np.where(person, portrait.image, np.uint8([150, 190, 250]))
    assert error(mended(before, face), before, face) <= 6


def test_transparent_pixels_are_no_evidence_and_stay_transparent(portrait, face):
    dim = np.dstack([scaled(portrait.image, 0.5), np.full((512, 512), 255, np.uint8)])
    dim[:, 420:] = (255, 255, 255, 0)
    after = mended(dim, face)
    assert error(after, portrait.image, face) < 20
    assert np.array_equal(after[..., 3], dim[..., 3])


def test_a_black_picture_stays_black(face):
    assert not mended(np.zeros((512, 512, 3), np.uint8), face).any()
    assert judge_light(np.zeros((8, 8, 3), np.uint8), []) == Light()
