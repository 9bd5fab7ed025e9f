import numpy as np
import pytest

from caricato.core import landmarks
from caricato.geometry import affine, traits
from caricato.geometry.deform import Deformation
from caricato.geometry.pose import MEAN_HEAD, Pose, frontal


def posed(turn=0.0, nod=0.0, tilt=0.0):
    """The mean head's landmarks, 100 px in size, after these angles in radians."""
    x, y, z = MEAN_HEAD.T
    x, z = x * np.cos(turn) + z * np.sin(turn), z * np.cos(turn) - x * np.sin(turn)
    y = y * np.cos(nod) + z * np.sin(nod)
    return 100 * affine.apply(affine.turning(tilt), np.column_stack([x, y])) + 300


def test_a_pose_is_found_and_undone():
    points = posed(0.5, -0.2, 0.4)
    assert Pose.of(points).size == pytest.approx(100)
    assert frontal(points) == pytest.approx(MEAN_HEAD[:, :2])


@pytest.mark.parametrize("name", traits.MEASURED)
def test_pushing_a_trait_grows_its_measure(face, name):
    pushed = Deformation(face.dense, traits.vector(**{name: 0.4})).forward(face.dense)
    assert (traits.measure(pushed) - traits.measure(face.dense))[traits.NAMES.index(name)] > 0.08


def test_a_turned_head_widens_about_its_own_midline():
    points = posed(turn=0.5)
    moves = (
        Deformation(points, traits.vector(cheek_width=0.15, jaw_width=0.15)).forward(points)
        - points
    )
    near, far = moves[[2, 3, 4], 0].mean(), moves[[12, 13, 14], 0].mean()
    assert near < -5 and far == pytest.approx(-near, rel=0.25)
    assert np.abs(moves[[27, 33, 51, 57, 8]]).max() < 0.25 * far


def test_both_eyes_of_a_turned_head_grow_alike():
    points = posed(turn=0.6)
    pushed = Deformation(points, traits.vector(eye_size=0.3)).forward(points)
    left, right = (
        np.ptp(pushed[eye, 0]) / np.ptp(points[eye, 0])
        for eye in (landmarks.LEFT_EYE, landmarks.RIGHT_EYE)
    )
    assert left > 1.2 and left == pytest.approx(right, rel=0.04)


def test_the_warp_takes_pixels_where_the_points_go():
    points = posed(0.3, 0.1, -0.5)
    deformation = Deformation(points, np.full(len(traits.NAMES), 0.15))
    assert deformation.warp().backward(deformation.forward(points)) == pytest.approx(points, abs=1)
