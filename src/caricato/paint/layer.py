"""Paint made at the painter's own scale, and laid on at any other."""

from __future__ import annotations

from dataclasses import dataclass, replace

import cv2
import numpy as np

from caricato.core.arrays import Pixels, Points
from caricato.geometry import affine
from caricato.geometry.view import View
from caricato.weights.model import Model

_DOUBLE_PAST = 1.3  # The most that plain interpolation may enlarge.
_MOST_DOUBLED = 4_000_000  # Pixels; past this, a line is thin enough to interpolate.
_STRIP, _RIM = 100_000, 8


@dataclass(frozen=True, eq=False)
class Layer:
    view: View
    paint: Pixels
    cover: np.ndarray | None = None
    """How much of each pixel the layer covers, from 0 to 1; None for all."""

    def fitted(self, model: Model, scale: float) -> Layer:
        """The layer brought near `scale` pixels per photo pixel, by the enlarger if it is small."""
        view, paint = self.view, self.paint
        while scale > _DOUBLE_PAST * view.scale and view.width * view.height <= _MOST_DOUBLED:
            view, paint = view.scaled(2), _doubled(model, paint)
        if scale < 0.7 * view.scale:
            view = view.scaled(scale / view.scale)
            paint = cv2.resize(paint, (view.width, view.height), interpolation=cv2.INTER_AREA)
        return Layer(view, paint)

    def feathered(self, points: Points, width: float) -> Layer:
        """The layer over the hull of some picture points, fading out over `width` beyond it."""
        outside = np.ones(self.paint.shape[:2], np.uint8)
        cv2.fillConvexPoly(outside, cv2.convexHull(self.view.locate(points).astype(np.int32)), (0,))
        rim = np.zeros_like(outside)
        rim[1:-1, 1:-1] = 1
        fade = max(width * self.view.scale, 1)
        cover = np.minimum(1 - _distance(outside) / fade, 2 * _distance(rim) / fade).clip(0, 1)
        return replace(self, cover=cover * cover * (3 - 2 * cover))

    def lay_on(self, canvas: Pixels, view: View) -> None:
        """Paints over an RGB `canvas`, which shows `view`."""
        if not view.meets(self.view.corners()):
            return
        part, at = view.window(self.view.corners())
        matrix, size = part.into(self.view), (part.width, part.height)
        paint = affine.transform(self.paint, matrix, size, cv2.INTER_CUBIC)
        if self.cover is not None:
            cover = affine.transform(self.cover, matrix, size)
            paint = cv2.blendLinear(paint, canvas[at], cover, 1 - cover)
        canvas[at] = paint


def _doubled(model: Model, paint: Pixels) -> Pixels:
    """In strips, so that memory stays small."""
    rows = max(_STRIP // paint.shape[1], 8 * _RIM)
    strips = []
    for top in range(0, len(paint), rows):
        above = min(top, _RIM)
        strip = model.run("enlarger", pictures=paint[None, top - above : top + rows + _RIM])[0][0]
        strips.append(strip[2 * above : 2 * (above + rows)])
    return np.vstack(strips)


def _distance(mask: np.ndarray) -> np.ndarray:
    return cv2.distanceTransform(mask, cv2.DIST_L2, 5)
