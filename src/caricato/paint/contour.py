"""The silhouette that an artist would give each figure, and the line drawn round it."""

from __future__ import annotations

import cv2
import numpy as np

from caricato.compose.scene import Scene
from caricato.core.arrays import Pixels
from caricato.geometry import affine
from caricato.geometry.blend import grown, mix, ramp
from caricato.geometry.view import View

# Lengths are in the painter's pixels.
_SWEEP = 4.0  # A silhouette passes over bumps and notches smaller than this.
_LEAST_AREA = 450  # A smaller island or hole is left out.
_SOFTNESS = 1.6  # Of its edge, within which the line lies.
_LIGHT = (-0.6, -0.8)  # The line is this much thinner toward the upper left.
_LINE = (0.88, 0.68)  # The line sets in from the first of these levels of that edge to the second.
_DARKNESS = 0.36  # The line is the paint under it at this share of its light.
_OPEN_END = (2, 6)  # No line closes a figure this near the photo's lower border.


def silhouette(matte: np.ndarray) -> np.ndarray:
    """A matte with a smooth outline, which runs where the result is one half."""
    swept = ramp(cv2.GaussianBlur(matte, (0, 0), _SWEEP), 0.42, 0.58)
    for specks, level in ((swept > 0.5, 0), (swept <= 0.5, 1)):
        _, pieces, sizes, _ = cv2.connectedComponentsWithStats(specks.view(np.uint8))
        small = sizes[:, cv2.CC_STAT_AREA] < _LEAST_AREA
        if small[1:].any():
            swept[grown((small[pieces] & specks).view(np.uint8), 2) > 0] = level
    return cv2.GaussianBlur(swept, (0, 0), _SOFTNESS)


def contour(shape: np.ndarray, scene: Scene, canvas: View) -> np.ndarray:
    """A line, from 0 to 1, round the people's silhouette and round each head down to its chin."""
    above_floor = (len(scene.photo) - 0.5 - canvas.grid()[..., 1]) * canvas.scale
    outer, inner = _line(shape) * ramp(above_floor, *_OPEN_END), np.zeros_like(shape)
    for seen in scene.heads_in(canvas):
        own = silhouette(seen.matte)
        rim = _line(own) * seen.head.lifted_at(seen.origins)
        # Hair that hangs down goes on in the body, so it has no edge there to draw.
        hair = cv2.GaussianBlur(seen.head.figure.at("hair", seen.origins), (0, 0), _SWEEP)
        rim *= 1 - ramp(hair, 0.15, 0.4) * seen.head.below_ears_at(seen.origins)
        inner[seen.at] += ramp(own, 0.35, 0.6) * (rim - inner[seen.at])
    return np.maximum(outer, inner)


def lined(painted: Pixels, line: np.ndarray) -> Pixels:
    return mix(painted, cv2.convertScaleAbs(painted, alpha=_DARKNESS), line)


def _line(shape: np.ndarray) -> np.ndarray:
    """Within a silhouette's edge: broad on its shaded side, and a hairline on its lit one."""
    shaded = cv2.warpAffine(
        shape, affine.shifting(*_LIGHT), shape.shape[::-1], borderMode=cv2.BORDER_REPLICATE
    )
    return ramp(np.minimum(shaded, shape + 0.2), *_LINE)
