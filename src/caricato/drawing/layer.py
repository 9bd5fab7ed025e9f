"""Paint made at the painter's own scale, and laid on at any other.

Around each pixel the paint is fitted as `base + slope × grey photo`, as in a guided filter. Both
terms enlarge smoothly, and the full-size photo then puts the fine edges back, but only where the
painter kept them.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import cv2
import numpy as np

from caricato.core.arrays import Pixels, Points
from caricato.geometry import affine
from caricato.geometry.view import View

_FLAT = 9.0**2  # Below this variance a photo shows only pores and noise.


def grey_of(image: Pixels) -> np.ndarray:
    return cv2.cvtColor(image, cv2.COLOR_RGB2GRAY).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Layer:
    view: View
    terms: np.ndarray
    """float32, height × width × 4: the base's RGB, and the slope."""
    cover: np.ndarray | None = None
    """How much of each pixel the layer covers, from 0 to 1; None for all."""

    @classmethod
    def of(cls, view: View, painted: np.ndarray, photo: Pixels, scale: float) -> Layer:
        """From a painted view and its photo, to be laid on at `scale` pixels per photo pixel."""
        guide = grey_of(photo)
        if scale < 0.8 * view.scale:
            view = view.scaled(scale / view.scale)
            painted, guide = (affine.resize(x, view.width, view.height) for x in (painted, guide))

        def mean(values: np.ndarray) -> np.ndarray:
            return cv2.blur(values, (3, 3))

        light = cv2.cvtColor(painted, cv2.COLOR_RGB2GRAY)
        middle = mean(guide)
        together = mean(light * guide) - mean(light) * middle
        slope = mean((together / (mean(guide * guide) - middle * middle + _FLAT)).clip(0, 1.2))
        slope *= np.clip(scale / view.scale - 1, 0, 1)
        explained = slope * guide
        return cls(view, cv2.merge([*(plane - explained for plane in cv2.split(painted)), slope]))

    def feathered(self, points: Points, width: float) -> Layer:
        """The layer over the hull of some picture points, fading out over `width` beyond it."""
        outside = np.ones(self.terms.shape[:2], np.uint8)
        cv2.fillConvexPoly(outside, cv2.convexHull(self.view.locate(points).astype(np.int32)), (0,))
        rim = np.pad(np.ones(np.maximum(np.array(outside.shape) - 2, 0), np.uint8), 1)
        fade = max(width * self.view.scale, 1)
        cover = np.minimum(1 - _distance(outside) / fade, 2 * _distance(rim) / fade).clip(0, 1)
        return replace(self, cover=cover * cover * (3 - 2 * cover))

    def lay_on(self, canvas: Pixels, view: View, grey: np.ndarray) -> None:
        """Paints over an RGB `canvas`, which shows `view`, whose photo is `grey`."""
        if not view.meets(self.view.corners()):
            return
        part, at = view.window(self.view.corners())
        matrix, size = part.into(self.view), (part.width, part.height)
        flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
        terms = cv2.warpAffine(self.terms, matrix, size, None, flags, cv2.BORDER_REPLICATE)
        *planes, slope = cv2.split(terms)
        detail = slope * grey[at]
        paint = cv2.merge([cv2.add(plane, detail, dtype=cv2.CV_8U) for plane in planes])
        if self.cover is not None:
            cover = cv2.warpAffine(
                self.cover, matrix, size, None, cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
            )
            paint = cv2.blendLinear(paint, canvas[at], cover, 1 - cover)
        canvas[at] = paint


def _distance(mask: np.ndarray) -> np.ndarray:
    return cv2.distanceTransform(mask, cv2.DIST_L2, 5)
