"""Where a head ends: the cutter's map, set beside the reader's and beside what a head can be."""

from __future__ import annotations

import cv2
import numpy as np

from caricato.core import landmarks
from caricato.faces.face import Face
from caricato.geometry import affine
from caricato.geometry.blend import blur, ramp
from caricato.geometry.view import View

_READER = 0.4  # Its share of the say. It sees the head larger than the cutter does.
# Levels in the frame of the face's box, where the brows are at -1 and the chin is at 1.
_HAT, _EYES = (-0.6, -1.2), (-0.9, -0.5)
_LOBE = (0.15, -0.1)  # An ear ends between these, from the level of the jaw's third landmark.
# In face sizes:
_EAR, _JOWL = 0.22, 0.02  # How far each may stand out from the face's contour.
_JAW_BLUR = 0.06
_LEAST_HAT = 0.15  # An area.


def head_logits(
    face: Face, view: View, head: np.ndarray, hair: np.ndarray, skin: np.ndarray, read: np.ndarray
) -> np.ndarray:
    """From the cutter's logits of three parts over a view, and the reader's of the head."""
    where, size = view.grid(), face.frame.size * view.scale
    across, down = cv2.split(cv2.transform(where, affine.invert(face.frame.matrix)))
    # The reader's head has no hat or ears, and little loose hair. There it can only add.
    lobes = affine.apply(affine.invert(face.frame.matrix), face.dense[[2, 14]])[:, 1].tolist()
    at_ears = ramp(down - np.where(across < 0, *lobes).astype(np.float32), *_LOBE)
    unread = np.maximum.reduce([ramp(down, *_HAT), at_ears, ramp(hair, 0, 2)])
    head = head + _READER * (read + unread * (head - read).clip(0) - head)

    hat = (head > 0) & (hair < 0) & (skin < 0) & (down < _HAT[1])
    if hat.sum() < _LEAST_HAT * size**2:
        # Beside a bare head there is only hair and ears. A collar that stands behind it is body.
        outside = np.ones(head.shape, np.uint8)
        contour = view.locate(face.dense[landmarks.CONTOUR]).round().astype(np.int32)
        cv2.fillConvexPoly(outside, cv2.convexHull(contour), (0,))
        room = size * (_JOWL + at_ears * (_EAR - _JOWL))
        ear = np.minimum(skin + 1, room - cv2.distanceTransform(outside, cv2.DIST_L2, 3))
        possible = np.minimum(head, np.maximum(np.maximum(hair, read + 0.5), ear))
        beard = ramp(np.abs(across), 0.9, 0.6)
        head += ramp(down, *_EYES) * (1 - beard) * (possible - head)
    jaw = (3 * down - 0.6).clip(0, 1) * (5 - 3 * np.hypot(across, down)).clip(0, 1)
    return head + jaw * (blur(head, _JAW_BLUR * size) - head)


def logit(chance: np.ndarray) -> np.ndarray:
    chance = chance.clip(0.015, 0.985)
    return np.log(chance / (1 - chance))
