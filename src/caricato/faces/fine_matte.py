"""A matte that follows the photo's own edges, down to single hairs."""

from __future__ import annotations

import cv2
import numpy as np

from caricato.core.arrays import Pixels
from caricato.faces import matting
from caricato.geometry import affine
from caricato.geometry.view import View

_FINEST = 600  # The most pixels of a face that are looked at.
_ROW = 512


class FineMatte:
    def __init__(
        self, piece: Pixels, view: View, face: float, logits: np.ndarray, hair: np.ndarray
    ) -> None:
        """`piece` of the photo, `logits` and the chance of `hair` all cover the view."""
        pixels = affine.rescale(piece, min(1, _FINEST / face))[0]
        self.view, self._pixels, self._sizes = view, pixels, {0: pixels}
        # The colours' spread is wanted, so they are picked from a finer copy, not averaged.
        finer = affine.rescale(pixels, min(1, 2 * view.width / pixels.shape[1]))[0]
        colours = cv2.resize(finer, logits.shape[::-1], interpolation=cv2.INTER_NEAREST_EXACT)
        self._coefficients = matting.coefficients(logits, hair, colours, face * view.scale)
        flat, offsets = ~self._coefficients[..., :3].any(2), self._coefficients[..., 3]
        solid, clear = (
            cv2.erode(mask.view(np.uint8), np.ones((3, 3), np.uint8))
            for mask in (flat & (offsets >= 1), flat & (offsets <= 0))
        )
        self._zones = 1 + solid - clear
        """0 outside, 1 near the edge and 2 inside."""

    def at(self, cells: np.ndarray) -> np.ndarray:
        """At a float32 grid of positions in the view."""
        zones = affine.sample(self._zones, cells, interpolation=cv2.INTER_NEAREST, fill=0)
        alpha = (zones == 2).astype(np.float32)
        if len(near := np.flatnonzero(zones == 1)):
            # Only positions near the edge need the photo, and they are a few in a hundred.
            rows = np.resize(cells.reshape(-1, 2).take(near, 0), (-(-len(near) // _ROW), _ROW, 2))
            shrink = self.view.width / self._pixels.shape[1] / _step(cells, near)
            pixels = self._halved(max(round(-np.log2(shrink)), 0))
            outward = affine.scaling(
                pixels.shape[1] / self.view.width, pixels.shape[0] / self.view.height
            )
            colours = affine.sample(pixels, cv2.transform(rows, outward))
            fine = matting.opacity(affine.sample(self._coefficients, rows), colours)
            alpha.put(near, fine.ravel()[: len(near)])
        return alpha

    def _halved(self, times: int) -> Pixels:
        """The pixels at the nearest of a few sizes, each of which is made once."""
        if times not in self._sizes:
            self._sizes[times] = affine.rescale(self._halved(times - 1), 0.5)[0]
        return self._sizes[times]


def _step(grid: np.ndarray, some: np.ndarray) -> float:
    """How far apart a grid's neighbours lie, judged at some of its flat indices."""
    if min(grid.shape[:2]) < 2:  # A list of points has no neighbours.
        return 1e-6
    flat, some = grid.reshape(-1, 2), some[:: 1 + len(some) // 64]
    steps = np.sort(np.linalg.norm(flat[some] - flat[some - 1], axis=1))
    return max(float(steps[len(steps) // 2]), 1e-6)
