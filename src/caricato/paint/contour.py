"""The line that an artist draws round each figure and along each jaw."""

from __future__ import annotations

import cv2
import numpy as np

from caricato.compose.scene import Scene
from caricato.core.arrays import Pixels
from caricato.geometry.blend import mix, ramp
from caricato.geometry.view import View
from caricato.paint.painter import Look

_SMOOTHING = 1.6  # In the painter's pixels, as are the widths.
_WIDTH = 1.2
_DARKNESS = 0.3  # The line is the paint under it at this share of its light.


def contoured(
    painted: Pixels, matte: np.ndarray, scene: Scene, canvas: View, look: Look
) -> tuple[Pixels, np.ndarray]:
    """The paint with its lines, and the smoothed shape of the people."""
    shape = cv2.GaussianBlur(matte, (0, 0), _SMOOTHING)
    floor = len(scene.photo) - 0.5
    line = ramp(shape, 0.93, 0.75) * ramp(
        floor - canvas.grid()[..., 1], *np.array([2, 6]) / canvas.scale
    )
    for seen in scene.heads_in(canvas):
        own = cv2.GaussianBlur(seen.matte, (0, 0), _SMOOTHING)
        rim = ramp(own, 0.9, 0.7) * ramp(own, 0.2, 0.45) * seen.head.lifted_at(seen.origins) ** 0.5
        line[seen.at] = np.maximum(line[seen.at] * (1 - ramp(own, 0.5, 0.9)), rim)
    return mix(painted, cv2.convertScaleAbs(painted, alpha=_DARKNESS), line), shape
