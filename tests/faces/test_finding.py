from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

import caricato
from caricato.core import parts
from caricato.errors import LimitError
from caricato.faces import finder
from caricato.faces.face import likeliest
from caricato.geometry import affine


def error(found, wanted, face):
    """The mean distance of two sets of landmarks, in sizes of the face."""
    return np.linalg.norm(found - wanted, axis=1).mean() / face.frame.size


def test_the_astronauts_landmarks_lie_on_her_face(portrait, face):
    assert len(portrait.faces) == 1
    points = face.landmarks
    assert np.linalg.norm(points[8:10].mean(0) - (203, 101)) < 4
    assert np.linalg.norm(points[10:12].mean(0) - (247, 104)) < 4
    assert np.linalg.norm(points[2] - (221, 175)) < 7


def test_faces_count_from_the_left(group):
    centres = [face.frame.x for face in caricato.read(group).faces]
    assert np.allclose(centres, (224, 682, 1176), atol=15)


def test_a_picture_of_nobody_has_no_face(faceless):
    for picture in (faceless, np.zeros((1, 1), np.uint8), np.full((3, 5000, 3), 255, np.uint8)):
        with pytest.raises(caricato.NoFaceError, match="no face found"):
            caricato.read(picture)


@pytest.mark.parametrize("crop", [(176, 70, 274, 180), (182, 0, 512, 400), (0, 72, 400, 400)])
def test_a_face_that_fills_the_frame_or_touches_its_border(astronaut, face, crop):
    (found,) = caricato.read(Image.open(astronaut).crop(crop)).faces
    assert error(found.landmarks[4:] + crop[:2], face.landmarks[4:], face) < 0.03


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_a_face_on_its_side(portrait, face, quarters):
    (found,) = caricato.read(np.rot90(portrait.image, quarters)).faces
    back = affine.apply(affine.unturning(portrait.image.shape, quarters), found.landmarks)
    assert error(back, face.landmarks, face) < 0.02


def test_a_small_face_in_48_megapixels(portrait, face):
    huge = np.full((6000, 8000, 3), 110, np.uint8)
    huge[4000:4512, 2100:2612] = portrait.image
    (found,) = caricato.read(huge).faces
    assert error(found.landmarks - (2100, 4000), face.landmarks, face) < 0.02


@pytest.mark.parametrize("style", ["paint", "comic", "ink"])
def test_a_drawn_face_is_read_where_it_was_drawn(portrait, style):
    drawn = portrait.draw(style=style, frame="head")
    (found,) = caricato.read(drawn.image).faces
    assert error(found.landmarks[1:], drawn.faces[0].shown[1:], found) < 0.04


@pytest.mark.parametrize("seed", range(3))
def test_a_mirrored_picture_swaps_left_and_right_parts(portrait, seed):
    image = portrait.draw(seed=seed, frame="head").image
    ids, mirrored = caricato.parse(image).ids, caricato.parse(image[:, ::-1]).ids
    expected = parts.MIRRORED[ids[:, ::-1]]
    for part in (2, 3, 4, 5):
        found = mirrored[expected == part]
        assert (found == part).mean() > 0.3 and not (found == parts.MIRRORED[part]).any()


def test_too_many_faces_are_refused(group, monkeypatch):
    monkeypatch.setattr(finder, "MAX_FACES", 2)
    with pytest.raises(LimitError, match="too many faces"):
        caricato.read(group)


def test_classes_meet_where_their_interpolated_chances_cross():
    chances = np.zeros((2, 2, 11), np.float32)
    chances[:, 0, [1, 9]], chances[:, 1, [1, 9]] = (1, 0), (0.25, 0.75)
    cells = np.array([[(0.6, 0.5), (0.7, 0.5), (5, 5)]], np.float32)
    assert likeliest(chances, cells).tolist() == [[1, 9, 0]]


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_a_person_lying_beside_an_upright_one(portrait, quarters):
    upright, lying = caricato.read(
        np.hstack([portrait.image, np.rot90(portrait.image, quarters)])
    ).faces
    assert upright.frame.quarters == 0 and lying.frame.quarters % 4 == -quarters % 4


def test_a_group_photo_that_is_upside_down(group):
    faces = caricato.read(np.rot90(group, 2)).faces
    assert [abs(face.frame.quarters) for face in faces] == [2, 2, 2]


def test_a_face_that_only_the_reader_believes_in_counts_only_when_alone(face):
    doubtful, profile = replace(face, score=0.99), replace(face, score=0.4)
    assert finder._without_pets({doubtful: 12}) == [doubtful]
    assert finder._without_pets({face: 30, doubtful: 12, profile: 12}) == [face, profile]
