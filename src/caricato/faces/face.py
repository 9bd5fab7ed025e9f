"""One face as the reader saw it."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

import cv2
import numpy as np

from caricato.core import landmarks, parts
from caricato.core.arrays import Points
from caricato.geometry import lens
from caricato.geometry.box import Box


@dataclass(frozen=True, eq=False)
class Face:
    dense: Points = field(repr=False)
    """All 73 landmarks."""
    score: float
    """How sure the reader is that this is a face, from 0 to 1."""
    view: Box = field(repr=False)
    """The box that the reader looked through."""
    maps: np.ndarray = field(repr=False)
    """Over that view, the chance of each part and then of the person's outline."""

    @property
    def landmarks(self) -> Points:
        """The papers' 17 landmarks, as (x, y) pixels of the upright picture."""
        return self.dense[landmarks.PUBLIC]

    @property
    def box(self) -> tuple[float, float, float, float]:
        """Left, top, right and bottom of the face from hairline to chin, in pixels."""
        left, top = self.dense.min(0).tolist()
        right, bottom = self.dense.max(0).tolist()
        return left, top, right, bottom

    @cached_property
    def frame(self) -> Box:
        return Box.around(self.dense)

    def parts_at(self, where: np.ndarray) -> np.ndarray:
        """The class id at each of a float32 grid of positions; background beyond the view."""
        chances = self._at(where, self.maps[..., : len(parts.PARTS)])
        ids, best = np.zeros(where.shape[:2], np.uint8), chances[0]
        for part, chance in enumerate(chances[1:], 1):
            np.maximum(ids, (chance > best) * np.uint8(part), out=ids)
            best = np.maximum(best, chance)
        return ids

    def head_at(self, where: np.ndarray) -> np.ndarray:
        """The chance that each position is on this face or its hair."""
        return self._at(where, 1 - self.maps[..., :1])[0]

    def outline_at(self, where: np.ndarray) -> np.ndarray:
        """The chance that each position is on a person."""
        return self._at(where, np.maximum(self.maps[..., -1:], 1 - self.maps[..., :1]))[0]

    def _at(self, where: np.ndarray, maps: np.ndarray) -> list[np.ndarray]:
        cells = lens.to_cells(self.view, where, len(maps))
        return [cv2.remap(layer, cells, None, cv2.INTER_LINEAR) for layer in cv2.split(maps)]  # type: ignore[call-overload]
