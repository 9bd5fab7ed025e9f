"""What holds for every face and every choice of options."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import caricato
from caricato.core import landmarks
from caricato.geometry import affine, head, traits
from caricato.geometry.deform import Deformation
from caricato.geometry.pose import MEAN_HEAD, frontal
from caricato.options import FEATURE_RANGE, FEATURES
from caricato.shape import tuning
from caricato.shape.plan import Shaping, plan_push
from caricato.shape.reshape import reshape

quick = settings(
    max_examples=40, derandomize=True, deadline=None, database=None, phases=[Phase.generate]
)
NAMES = [None, "own", "long", "wide", "pear", "dome", "beak", "grin", "lantern", "doll"]
SWAPPED_PARTS = [0, 1, 3, 2, 5, 4, 6, 7, 8, 9, 10, 11]


def shapings(most, features):
    return st.builds(
        Shaping,
        exaggeration=st.floats(0.5, most),
        name=st.sampled_from(NAMES),
        seed=st.integers(0, 2**32),
        features=features,
        example=st.none(),
    )


any_shaping = shapings(3, st.dictionaries(st.sampled_from(FEATURES), st.floats(*FEATURE_RANGE)))
variations = st.tuples(st.integers(0, 1), st.integers(0, 999), st.floats(-0.5, 0.5))


@pytest.fixture(scope="module")
def varied(portrait, hopper):
    """Makes other people of the two portraits: reproportioned, and turned."""
    portraits = (portrait, caricato.read(hopper))

    def varied(which, seed, turn):
        image, face = portraits[which].image, portraits[which].faces[0]
        push = traits.padded(np.random.default_rng(seed).normal(0, 0.1, len(traits.LASTING)))
        points = Deformation(face.dense, push).forward(face.dense)
        points[:, 0] += turn * face.frame.size * MEAN_HEAD[:, 2]
        return image, replace(face, dense=points)

    return varied


def mirrored(face, width):
    view = replace(face.view, x=width - 1 - face.view.x, angle=-face.view.angle)
    maps = np.ascontiguousarray(face.maps[:, ::-1, SWAPPED_PARTS])
    return replace(face, dense=head.mirrored(face.dense, width), view=view, maps=maps)


@quick
@given(variations, any_shaping)
def test_a_mirrored_face_gets_the_mirrored_shape(portrait, varied, variation, shaping):
    image, face = varied(*variation)
    width, rig = image.shape[1], head.rig(face.dense)
    warp, other = (
        reshape(seen, plan_push(portrait.model, picture, seen, shaping))
        for picture, seen in ((image, face), (image[:, ::-1].copy(), mirrored(face, width)))
    )
    flip = np.array([(-1, 0, width - 1), (0, 1, 0)])
    apart = warp.backward(rig) - affine.apply(flip, other.backward(affine.apply(flip, rig)))
    assert np.abs(apart).max() < 0.005 * face.frame.size


def test_a_mirrored_photo_gets_the_mirrored_shape(portrait, face):
    """As above, but read anew, so the reader's own unevenness is in it."""

    def moves(seen):
        shaping = Shaping(exaggeration=1, name=None, seed=0, features={}, example=None)
        face = seen.faces[0]
        warp = reshape(face, plan_push(seen.model, seen.image, face, shaping))
        return warp.forward(face.dense) - face.dense

    own, other = moves(portrait), moves(caricato.read(portrait.image[:, ::-1].copy()))
    apart = np.linalg.norm(own - other[landmarks.MIRRORED] * (-1, 1), axis=1)
    assert apart.mean() < 0.025 * face.frame.size


@quick
@given(
    variations,
    any_shaping,
    st.none() | st.tuples(st.integers(0, 16), st.complex_numbers(max_magnitude=0.4)),
)
def test_no_warp_folds_or_tears_at_its_rim(portrait, varied, variation, shaping, drag):
    (image, face), wanted = varied(*variation), None
    if drag:
        wanted = face.landmarks.copy()
        wanted[drag[0]] += face.frame.size * np.array([drag[1].real, drag[1].imag])
    warp = reshape(face, plan_push(portrait.model, image, face, shaping), wanted)
    assert warp.least_area() > 0
    rim = np.vstack([warp.shift[0], warp.shift[-1], warp.shift[:, 0], warp.shift[:, -1]])
    assert np.abs(rim).max() < 0.01 * face.frame.size


@quick
@given(variations, shapings(2, st.just({})))
def test_no_default_seed_or_named_shape_passes_the_limits(portrait, varied, variation, shaping):
    image, face = varied(*variation)
    front = replace(face, dense=100 * frontal(face.dense))
    before = head.with_hairline(front.dense)
    after = reshape(front, plan_push(portrait.model, image, face, shaping)).forward(before)
    change = dict(zip(traits.MEASURED, traits.measure(after) - traits.measure(before), strict=True))
    for trait in (
        "mouth_height",
        "nose_size",
        "nose_length",
        "philtrum",
        "jaw_width",
        "mouth_opening",
    ):
        assert change[trait] < tuning.TUNING[trait].most + 0.04, trait
    assert change["eye_opening"] > max(change["eye_size"], 0) - 0.04
    old, new = (p[36:48, 1].mean() - p[70, 1] for p in (before, after))
    assert new > 0.99 * old
    assert traits.eye_slant(after) - traits.eye_slant(before) < np.radians(1.5)
