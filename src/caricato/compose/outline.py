"""A die-cut border round a cut-out."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np
from PIL import ImageColor

from caricato.core.arrays import Pixels
from caricato.geometry.view import View
from caricato.media.layers import rgba

WIDTH = 0.022
"""Of a border, as a share of the picture's longer side."""
DETAIL = 768
"""The longer side at which a border is worked out. It is then sharp at any size."""
_WIDEST = 0.06  # In face sizes, so that the border fits in the room that a scene leaves a head.
_BRIDGE = 2.0  # The radius of the tightest inward bend, in widths: a die cuts no deep notch.
_SMOOTHING = 0.5  # In widths.
_SOLID = 128  # What is less opaque than this is a wisp, which the border does not follow.


@dataclass(frozen=True, eq=False)
class Outline:
    view: View
    depth: np.ndarray
    """float32: how far each pixel of the view is inside the border's edge; negative outside."""
    colour: str
    """As CSS names it."""

    @classmethod
    def around(cls, alpha: np.ndarray, view: View, colour: str, face: float = np.inf) -> Outline:
        """The border round a uint8 `alpha`, which shows `view`. `face` is its largest's size."""
        width = min(WIDTH * max(alpha.shape), _WIDEST * face * view.scale)
        pad = int((2 + _BRIDGE) * width) + 2
        bare = np.pad(alpha < _SOLID, pad, constant_values=True)
        # Growing too far and shrinking back closes notches, and holes are then filled.
        grown = (_distance(bare) <= (1 + _BRIDGE) * width).astype(np.uint8)
        rims, _ = cv2.findContours(grown, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        cv2.drawContours(grown, rims, -1, (1,), cv2.FILLED)
        depth = cv2.GaussianBlur(_distance(grown), (0, 0), _SMOOTHING * width) - _BRIDGE * width
        return cls(view, depth[pad:-pad, pad:-pad], colour)

    def render(self, view: View) -> Pixels:
        """RGBA of the border and all within it, to lie under the cut-out."""
        depth = view.taken(self.depth, self.view)
        cover = (depth * (view.scale / self.view.scale) + 0.5).clip(0, 1)
        return rgba(np.full((*cover.shape, 3), ImageColor.getrgb(self.colour)[:3], np.uint8), cover)


def _distance(inside: np.ndarray) -> np.ndarray:
    """From each pixel of a region to the nearest that is not in it."""
    return cv2.distanceTransform(inside.astype(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
