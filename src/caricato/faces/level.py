"""A face in its own frame: eyes level, y down, and the face's size as the unit of length."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from caricato.core import landmarks
from caricato.core.arrays import Affine, Pixels, Points
from caricato.core.cached import cached_property
from caricato.core.lab import LUMA
from caricato.faces.face import Face
from caricato.geometry import affine, head

EYES = (landmarks.LEFT_EYE, landmarks.RIGHT_EYE)
_OFF_LINE = (2, 4)  # How far a face's colours stray from a line, in levels: in one tone, and not.


def patch(low: np.ndarray, high: np.ndarray, step: float) -> np.ndarray:
    """A float32 grid of positions from one corner to another."""
    columns, rows = np.ceil((np.subtract(high, low)) / step).astype(int) + 1
    return affine.grid(columns, rows, np.array([[step, 0, low[0]], [0, step, low[1]]]))


@dataclass(frozen=True, eq=False)
class LevelFace:
    image: Pixels
    face: Face

    @cached_property
    def to_photo(self) -> Affine:
        return affine.invert(head.face_frame(self.face.dense))

    @cached_property
    def points(self) -> Points:
        """The dense landmarks."""
        return affine.apply(affine.invert(self.to_photo), self.face.dense)

    @cached_property
    def eye_distance(self) -> float:
        left, right = (self.points[eye].mean(0) for eye in EYES)
        return float(right[0] - left[0])

    @cached_property
    def skin(self) -> np.ndarray:
        """RGB, from 1 up."""
        return head.skin_colour(self.image, self.face.dense) + 1

    @cached_property
    def skin_level(self) -> float:
        """From 1 up."""
        return head.skin_level(self.image, self.face.dense) + 1

    @cached_property
    def colourful(self) -> float:
        """1 for a colour photo, and 0 for a grey or sepia one, whose colours lie on a line."""
        colours = self.colours(patch(np.full(2, -0.4), np.full(2, 0.4), 0.02)).reshape(-1, 3)
        off_line = np.sqrt(np.abs(np.linalg.eigvalsh(np.cov(colours.T))[1]))
        return float(np.interp(off_line, _OFF_LINE, (0, 1)))

    def tinted(self, colour: np.ndarray) -> np.ndarray:
        """An RGB, or its grey if the photo has no colour."""
        grey = (colour @ LUMA)[..., None]
        return grey + self.colourful * (colour - grey)

    def colours(self, where: np.ndarray) -> np.ndarray:
        """float32 RGB from 0 to 255, at a regular grid of positions."""
        step = float(where[0, 1, 0] - where[0, 0, 0]) * self.face.frame.size
        found = affine.sample(self.image, cv2.transform(where, self.to_photo), 1 / step)
        return found[..., :3].astype(np.float32)

    def chance(self, part: int, where: np.ndarray) -> np.ndarray:
        """Of a part, at a float32 grid of positions."""
        return self.face.chance_at([part], cv2.transform(where, self.to_photo))
