"""Rounding off a head whose top the photo's upper border cuts, as an artist would."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from caricato.core import landmarks
from caricato.core.arrays import Points
from caricato.faces.cutout import Cutout
from caricato.faces.face import Face
from caricato.geometry import affine
from caricato.geometry.blend import ramp

# Lengths are in sizes of the face.
_DEPTH = 0.2  # The head's width is taken at the border and this far below, to fit an arc.
_HIGHEST = 0.32
_LEAST_ROOM = 0.3  # Between brows and border. With less, the forehead would have to be invented.
_STRETCH = 2.5  # What lies below the border is mirrored into the crown, this many times as tall.
_STEPS = 160


@dataclass(frozen=True)
class Crown:
    """An arch above the photo's top row, in its pixels."""

    middle: float
    half_width: float
    height: float

    @classmethod
    def of(cls, face: Face, cutout: Cutout) -> Crown | None:
        """None where the head is whole, or too much of it is missing."""
        box, brows = face.frame, face.dense[landmarks.LEFT_BROW[0] : landmarks.NOSE[0], 1].min()
        if box.quarters or brows < _LEAST_ROOM * box.size:
            return None
        step = 4 * box.size / _STEPS
        rows = np.array([[step, 0, box.x - 2 * box.size], [0, _DEPTH * box.size, 1]])
        where = affine.grid(_STEPS, 2, rows)
        top, lower = (where[0, row > 0.5, 0] for row in cutout.at("head", where))
        if len(top) < 3 or len(lower) < 3:
            return None
        half, wider, depth = np.ptp(top) / 2, np.ptp(lower) / 2, _DEPTH * box.size
        centre = max(wider**2 - half**2 + depth**2, 0) / (2 * depth)
        height = min(np.hypot(half, centre) - centre, _HIGHEST * box.size)
        return cls(float(top[0] + top[-1]) / 2, float(half + step / 2), float(height))

    def outline(self) -> Points:
        across = np.linspace(-1, 1, 9)
        return np.column_stack([self.middle + self.half_width * across, -self._arch(across)])

    def sources(self, where: np.ndarray) -> np.ndarray:
        """Where in the photo the colour comes from, for a float32 grid of positions."""
        x, y = cv2.split(where)
        return cv2.merge([x, np.maximum(y, -y / _STRETCH)])

    def cover_at(self, where: np.ndarray) -> np.ndarray:
        """1 below the arch and on the photo, and 0 above."""
        x, y = cv2.split(where)
        return ramp(y + self._arch((x - self.middle) / self.half_width), -1.5, 0)

    def _arch(self, across: np.ndarray) -> np.ndarray:
        return self.height * (1 - across * across).clip(0) ** 0.75
