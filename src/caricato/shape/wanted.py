"""Landmarks that a user gives as the places where a face's own should go."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

import numpy as np

from caricato.core import landmarks
from caricato.core.arrays import Points
from caricato.core.errors import LandmarkError
from caricato.faces.face import Face
from caricato.media.points import read_points

_FURTHEST, _NARROWEST = 2, 0.2  # In sizes of the face.


def read_wanted(given: str | os.PathLike[str] | Points | list[Any]) -> Points:
    """The 17 landmarks of a file or a list."""
    count = len(landmarks.PUBLIC)
    if isinstance(given, str | os.PathLike):
        return read_points(Path(given), count)
    try:
        points = np.array(given, float)
    except (ValueError, TypeError):
        raise LandmarkError(f"landmarks must be {count} pairs of numbers") from None
    if points.shape != (count, 2):
        raise LandmarkError(f"expected {count} landmarks of (x, y), got shape {points.shape}")
    if not np.isfinite(points).all():
        raise LandmarkError("the landmarks are not finite")
    return points


def check_wanted(wanted: Points, face: Face, given: object) -> None:
    """Refuses landmarks that cannot be meant for this face. `given` is what they were read from."""
    file = f" of {given}" if isinstance(given, str | os.PathLike) else ""
    distance = np.linalg.norm(wanted - face.landmarks, axis=1) / face.frame.size
    if distance.max() > _FURTHEST:
        raise LandmarkError(
            f"landmark {distance.argmax()}{file} lies far outside the face; "
            "landmarks are in the upright photo's pixels"
        )
    if np.ptp(wanted, axis=0).min() < _NARROWEST * face.frame.size:
        raise LandmarkError(f"the landmarks{file} lie too close together to be a face")
