"""People in the foreground whose faces were not found, such as a child who is turned away."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from caricato.compose.figure import Figure
from caricato.core.arrays import Points
from caricato.geometry import affine
from caricato.geometry.blend import grown
from caricato.geometry.view import View

_CELLS = 12  # Across the largest face. The lengths below are in these cells.
_SLIVER, _MARGIN = 1, 3
_SURE = 0.75
_LEAST_AREA = 2.5  # In squares of that face's size. Anyone smaller is a bystander.


@dataclass(frozen=True, eq=False)
class Companions:
    view: View
    chance: np.ndarray

    @classmethod
    def of(cls, figures: Sequence[Figure]) -> Companions | None:
        """Those whom the cutter saw touching the figures; None if there are none."""
        if not figures:
            return None
        face = max(figure.face.frame.size for figure in figures)
        view = View.whole(figures[0].photo).scaled(_CELLS / face)
        where = view.grid()
        anyone, known = (
            np.max([figure.cutout.at(name, where) for figure in figures], 0)
            for name in ("anyone", "person")
        )
        solid = grown(grown((anyone - known > _SURE).view(np.uint8), -_SLIVER), _SLIVER)
        _, pieces, sizes, _ = cv2.connectedComponentsWithStats(solid)
        touching = np.isin(pieces, pieces[(grown(known, _MARGIN) > 0.5) & (pieces > 0)])
        areas = sizes[pieces.astype(int), cv2.CC_STAT_AREA]
        large = touching & (areas >= _LEAST_AREA * _CELLS**2)
        return cls(view, anyone * grown(large.view(np.uint8), _MARGIN)) if large.any() else None

    def points(self) -> Points:
        return affine.apply(self.view.matrix, np.argwhere(self.chance > 0)[:, ::-1])

    def over(self, view: View) -> np.ndarray:
        """The chance of one of them at each pixel of a view."""
        return affine.sample(
            self.chance, affine.grid(view.width, view.height, view.into(self.view)), fill=0
        )
