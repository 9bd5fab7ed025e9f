"""A matte that can be read at any resolution."""

from __future__ import annotations

import cv2
import numpy as np

from caricato.core.arrays import Pixels, Points
from caricato.core.cached import cached_property
from caricato.faces import matting
from caricato.faces.fine_matte import FineMatte
from caricato.geometry import affine
from caricato.geometry.view import View

_CELLS = 48  # A face's size, in cells of the grid that edges are worked out on.
_MARGIN = 0.4  # Round a map's bounds, in face sizes.
_STEEPNESS = 0.7  # Of a smooth edge, for each cell.


class Grid:
    """Cells over the part of a photo that holds some points, beside a face of a given size."""

    def __init__(self, points: Points, photo: Pixels, face: float) -> None:
        window, at = View.whole(photo).window(View.around(points, margin=_MARGIN * face).corners())
        self.piece, self.face = photo[at], face
        self.view = window.scaled(min(1, _CELLS / face))
        self._inward = affine.invert(self.view.matrix)

    def cells(self, where: np.ndarray) -> np.ndarray:
        return cv2.transform(where, self._inward)

    def read(self, values: np.ndarray, where: np.ndarray) -> np.ndarray:
        """A map over the cells, from 0 to 1 at a float32 grid of positions, and 0 beyond them."""
        cells, (height, width) = self.cells(where), values.shape
        found = cv2.remap(values, cells, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        inside = cv2.inRange(cells, (-0.5, -0.5), (width - 0.5, height - 0.5))
        return cv2.copyTo(found.clip(0, 1), inside)


class Matte:
    """Its `smooth` edge is the networks' own, and suits a drawing.

    The fine edge follows the photo's colours. That finds single hairs, and also takes a glint for
    a notch and a shadow for a bump.
    """

    def __init__(self, grid: Grid, logits: np.ndarray, hair: np.ndarray) -> None:
        """`logits` and the chance of `hair` cover the grid."""
        self.grid, self._logits, self._hair = grid, logits, hair
        self.smooth = 0.5 + _STEEPNESS * matting.signed_distance(logits)

    def at(self, where: np.ndarray, fine: bool = False) -> np.ndarray:
        return self._fine.at(self.grid.cells(where)) if fine else self.grid.read(self.smooth, where)

    def outline(self) -> Points:
        """Points round its largest piece, in the photo's pixels. An empty matte has none."""
        mask = (self.smooth > 0.5).view(np.uint8)
        lines, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        if not lines:
            return np.zeros((0, 2))
        return affine.apply(self.grid.view.matrix, max(lines, key=cv2.contourArea)[:, 0])

    @cached_property
    def _fine(self) -> FineMatte:
        grid = self.grid
        return FineMatte(grid.piece, grid.view, grid.face, self._logits, self._hair)
