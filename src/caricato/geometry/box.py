"""The tilted box around a face."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from caricato.core import landmarks
from caricato.core.arrays import Affine, Points
from caricato.geometry import affine

_CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)], float)


def tilt(points: Points) -> float:
    """The angle of the line through the eyes of dense landmarks, in radians."""
    x, y = points[landmarks.RIGHT_EYE].mean(0) - points[landmarks.LEFT_EYE].mean(0)
    return float(np.arctan2(y, x))


@dataclass(frozen=True)
class Box:
    """From brows to chin and cheek to cheek, about the centre (x, y), level with the eyes."""

    x: float
    y: float
    width: float
    height: float
    angle: float = 0.0

    @classmethod
    def around(cls, points: Points) -> Box:
        """The box of dense landmarks."""
        angle = tilt(points)
        level = affine.apply(affine.turning(-angle), points[landmarks.IBUG])
        low, high = level.min(0), level.max(0)
        x, y = affine.apply(affine.turning(angle), (low + high) / 2).tolist()
        width, height = np.maximum(high - low, 1).tolist()
        return cls(x, y, width, height, angle)

    @classmethod
    def filling(cls, width: int, height: int) -> Box:
        """Where the face is in a picture that is cropped to one head."""
        return cls(0.5 * width, 0.58 * height, 0.62 * width, 0.56 * height)

    @property
    def size(self) -> float:
        return float(np.sqrt(self.width * self.height))

    @property
    def matrix(self) -> Affine:
        """From the box's own frame, whose edges are at ±1, to pixels."""
        matrix = affine.turning(self.angle) * (self.width / 2, self.height / 2, 0)
        matrix[:, 2] = self.x, self.y
        return matrix

    def corners(self) -> Points:
        return affine.apply(self.matrix, _CORNERS)

    def moved(self, matrix: Affine) -> Box:
        """The box after its picture is turned, scaled or shifted."""
        across, down, centre = affine.chain(self.matrix, matrix).T
        width, height = 2 * float(np.hypot(*across)), 2 * float(np.hypot(*down))
        angle = float(np.arctan2(across[1], across[0]))
        return Box(float(centre[0]), float(centre[1]), width, height, angle)

    def gap(self, other: Box) -> float:
        """The distance between two boxes' centres, in sizes of the larger."""
        return float(np.hypot(self.x - other.x, self.y - other.y)) / max(self.size, other.size)

    def same_place(self, other: Box) -> bool:
        return self.gap(other) < 0.45

    @property
    def quarters(self) -> int:
        """The right angles by which the face lies on its side. A mere tilt is none."""
        return round(self.angle / (np.pi / 2)) if abs(self.angle) > 1.05 else 0
