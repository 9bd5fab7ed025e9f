import numpy as np
import pytest

import caricato
from caricato import pipeline
from caricato.core.errors import LandmarkError
from caricato.geometry import head, traits
from caricato.geometry.view import View
from caricato.options import FEATURES
from caricato.settings import Settings
from caricato.shape import exaggerate
from caricato.shape.plan import shapes_of


def warped(portrait, **options):
    settings = Settings.of(portrait.model, options)
    changes = pipeline.shape(portrait.model, portrait, portrait.faces, settings)
    return pipeline.arrange(portrait, changes, settings)


def growth(portrait, trait, **options):
    face = portrait.faces[0]
    change = traits.measure(warped(portrait, **options).heads[face]) - traits.measure(face.dense)
    return change[traits.MEASURED.index(trait)]


@pytest.fixture(scope="module")
def tight(portrait):
    return caricato.read(portrait.image[50:190, 170:290])


@pytest.fixture(scope="module")
def couple(portrait):
    half = portrait.image[:300, 120:283]
    return caricato.read(np.hstack([half, half[:, ::-1]]))


@pytest.mark.parametrize("seed", range(24))
def test_any_allowed_settings_warp_without_folds(portrait, tight, couple, seed):
    rng, subject = np.random.default_rng(seed), (portrait, tight, couple)[seed % 3]
    shape = rng.choice([None, *shapes_of(portrait.model).names])
    strengths = {name: rng.uniform(-2, 4) for name in FEATURES if rng.random() < 0.5}
    result = warped(
        subject, exaggeration=rng.uniform(0, 3), seed=seed, shape=shape, feature=strengths
    )
    origins = result.origins(View.whole(subject.image))
    across, down = np.diff(origins, axis=1)[1:], np.diff(origins, axis=0)[:, 1:]
    assert result.warps
    assert (across[..., 0] * down[..., 1] - across[..., 1] * down[..., 0]).min() > 0


def test_no_exaggeration_and_no_paint_is_the_photo(portrait):
    assert np.array_equal(portrait.draw(exaggeration=0, style="photo").image, portrait.image)


def test_more_exaggeration_moves_points_further(portrait, face):
    moves = [
        np.abs(warped(portrait, exaggeration=x).heads[face][:73] - face.dense).mean()
        for x in (0.5, 1, 2)
    ]
    assert 0 < moves[0] < moves[1] < moves[2]


def test_the_expression_is_kept(portrait, face):
    for seed in range(6):
        opening = head.mouth_opening(warped(portrait, seed=seed).heads[face])
        assert 0.5 < opening / head.mouth_opening(face.dense) < 1.7


def test_eyes_keep_their_shape_and_nose_and_lips_change_alike_on_unlike_faces(portrait, hopper):
    def eyes(points):
        offsets = (points[36:48].reshape(2, 6, 2) @ (1, 1j)) - points[[36, 42], None] @ (1, 1j)
        return offsets / offsets[:, 3:4]

    wide = caricato.read(portrait.draw(exaggeration=0, style="photo", feature={"nose": 2}).image)
    faces = [portrait, wide, caricato.read(hopper)]
    for trait in ("nose_size", "mouth_height"):
        assert np.ptp([growth(face, trait) for face in faces]) < 0.1
    for seed in range(3):
        face = portrait.faces[0]
        assert np.abs(eyes(warped(portrait, seed=seed).heads[face]) - eyes(face.dense)).max() < 0.05


def test_seeds_read_a_face_differently_unless_the_shape_is_named(portrait, face):
    def target(**options):
        return warped(portrait, **options).heads[face]

    assert np.abs(target(seed=1) - target(seed=2)).max() > 3
    assert np.array_equal(target(seed=1, shape="pear"), target(seed=2, shape="pear"))


@pytest.mark.parametrize(
    ("shape", "trait"), [("pear", "jaw_width"), ("beak", "nose_length"), ("grin", "mouth_width")]
)
def test_a_named_shape_does_what_its_name_says(portrait, shape, trait):
    assert growth(portrait, trait, shape=shape) > 0.08


@pytest.mark.parametrize("seed", range(4))
def test_a_strength_above_one_grows_a_feature_whatever_the_reading(portrait, seed):
    sizes = [growth(portrait, "nose_size", seed=seed, feature={"nose": x}) for x in (-1, 0, 2)]
    assert sizes[0] < sizes[1] < sizes[2] and sizes[2] > 0.1


def test_a_strength_of_zero_leaves_a_features_traits_alone(face):
    reading = np.full(len(traits.MEASURED), 0.3)
    amounts = exaggerate.amounts(reading, 1, {"chin": 0})
    push = dict(zip(traits.NAMES, amounts, strict=True))
    assert push["chin_length"] == push["jaw_width"] == 0 < push["nose_size"]
    assert tuple(exaggerate.FEATURES) == FEATURES


def test_like_takes_a_caricatures_proportions_but_not_its_expression(portrait, face, hopper):
    closed_mouth = caricato.read(hopper)
    examples = [closed_mouth.draw(exaggeration=0, feature={"nose": x}).image for x in (-1, 3)]
    small, large = (growth(portrait, "nose_size", like=example) for example in examples)
    assert large > small + 0.25
    opening = head.mouth_opening(warped(portrait, like=examples[0]).heads[face])
    assert opening > 0.6 * head.mouth_opening(face.dense)


@pytest.mark.parametrize("exaggeration", [0, 1])
@pytest.mark.parametrize("index", range(17))
def test_a_dragged_point_lands_within_2_percent_of_the_faces_width(
    portrait, face, index, exaggeration
):
    options = {"style": "photo", "exaggeration": exaggeration, "size": 64}
    wanted = portrait.draw(**options).faces[0].target.copy()
    angle = np.random.default_rng(index).uniform(0, 2 * np.pi)
    wanted[index] += 0.08 * face.frame.width * np.array([np.cos(angle), np.sin(angle)])
    landed = portrait.draw(landmarks=wanted, **options).faces[0].target
    assert np.linalg.norm(landed - wanted, axis=1).max() < 0.02 * face.frame.width


def test_the_pixels_go_where_the_target_says(portrait, face):
    wanted = face.landmarks.copy()
    wanted[12] += (7, 3)
    marked = portrait.image.copy()
    x, y = face.landmarks[12].round().astype(int)
    marked[y - 1 : y + 2, x - 1 : x + 2] = (0, 255, 0)
    same_face = caricato.Portrait(marked, portrait.faces, model=portrait.model)
    drawn = same_face.draw(landmarks=wanted, style="photo").image.astype(int)
    spot = np.argwhere(drawn[..., 1] - drawn[..., 0] > 150).mean(0)[::-1]
    assert np.linalg.norm(spot - wanted[12]) < 1.5


def test_a_faces_own_landmarks_change_nothing(portrait, face):
    drawn = portrait.draw(landmarks=face.landmarks, style="photo")
    assert np.array_equal(drawn.image, portrait.image)


def test_bad_landmarks_are_refused(portrait, face):
    bad = {
        "expected 17": face.landmarks[:16],
        "not finite": face.landmarks * np.nan,
        "far outside": face.landmarks + 5000,
        "too close": np.tile(face.landmarks[12], (17, 1)),
    }
    for cause, points in bad.items():
        with pytest.raises(LandmarkError, match=cause):
            portrait.draw(landmarks=points)
