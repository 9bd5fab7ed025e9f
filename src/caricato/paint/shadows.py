"""The pools of shadow that full-length figures stand in."""

from __future__ import annotations

import cv2
import numpy as np

from caricato.compose.scene import Scene
from caricato.geometry.blend import ramp
from caricato.geometry.view import View

_DEPTH = 0.3
_POOL = (2.2, 0.35)  # Its radii, in sizes of the face in the photo.


def shadows(scene: Scene, view: View) -> np.ndarray:
    """From 0 to 1."""
    depth = np.zeros((view.height, view.width), np.float32)
    for head in (head for head in scene.heads if head.figure.full_length):
        points, size = head.figure.outline("person"), head.face.frame.size
        sole = points[:, 1].max()
        if sole < len(scene.photo) - 0.05 * size:
            feet = points[points[:, 1] > sole - size, 0]
            centre = (feet.min() + feet.max()) / 2, sole - _POOL[1] * size
            reach = np.hypot(*cv2.split((view.grid() - centre) / _POOL)) / size
            np.maximum(depth, _DEPTH * ramp(reach, 1.2, 0.3), depth)
    return depth
