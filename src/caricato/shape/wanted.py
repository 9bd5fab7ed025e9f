"""Landmarks that a user gives as the places where a face's own should go."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from caricato.core import landmarks
from caricato.core.arrays import Points
from caricato.errors import LandmarkError, OptionError
from caricato.faces.face import Face
from caricato.faces.photo import choose
from caricato.media.points import read_points

_FURTHEST, _NARROWEST = 4, 0.2  # In sizes of the face.


@dataclass(frozen=True, eq=False)
class Wanted:
    points: Points
    """The 17 landmarks."""
    number: int | None = None
    """Whose they are; None for the one face that is chosen."""
    file: Path | None = None


def read_wanted(given: Any) -> list[Wanted]:
    """From a file or 17 points, a mapping of face numbers to such, or texts such as "2=FILE"."""
    if isinstance(given, Mapping):
        if not all(re.fullmatch(r"[1-9]\d{0,5}", str(number)) for number in given):
            raise OptionError("landmarks for several faces are given by the faces' numbers")
        return [read_one(points, int(number)) for number, points in given.items()]
    if isinstance(given, list) and given and all(isinstance(text, str) for text in given):
        numbered = [re.fullmatch(r"(?:([1-9]\d{0,5})=)?(.*)", text, re.DOTALL) for text in given]
        return [read_one(found[2], int(found[1] or 0) or None) for found in numbered if found]
    return [] if given is None else [read_one(given)]


def read_one(given: Any, number: int | None = None) -> Wanted:
    """From a file or 17 points."""
    count = len(landmarks.PUBLIC)
    if isinstance(given, str | os.PathLike):
        return Wanted(read_points(Path(given), count), number, Path(given))
    try:
        points = np.array(given, float)
    except (ValueError, TypeError):
        raise LandmarkError(f"landmarks must be {count} pairs of numbers") from None
    if points.shape != (count, 2):
        raise LandmarkError(f"expected {count} landmarks of (x, y), got shape {points.shape}")
    if not np.isfinite(points).all():
        raise LandmarkError("the landmarks are not finite")
    return Wanted(points, number)


def wanted_of(
    given: Sequence[Wanted], faces: Sequence[Face], chosen: Sequence[Face]
) -> dict[Face, Points]:
    """Each face's points, of all the `faces` of a photo. Refuses points that cannot be its own."""
    result = {}
    for wanted in given:
        if wanted.number is None and len(chosen) > 1:
            raise OptionError("landmarks are for one face; choose it with face, or number them")
        (face,) = choose(faces, (wanted.number,)) if wanted.number else chosen
        file = f" of {wanted.file}" if wanted.file else ""
        distance = np.linalg.norm(wanted.points - face.landmarks, axis=1) / face.frame.size
        if distance.max() > _FURTHEST:
            raise LandmarkError(
                f"landmark {distance.argmax()}{file} lies far outside the face; "
                "landmarks are in the upright photo's pixels"
            )
        if np.ptp(wanted.points, axis=0).min() < _NARROWEST * face.frame.size:
            raise LandmarkError(f"the landmarks{file} lie too close together to be a face")
        result[face] = wanted.points
    return result
