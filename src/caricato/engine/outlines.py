"""From a photo's labels to a drawing's, in which a feature takes in the line drawn around it.

Widths are in hundredths of the face's size.
"""

from __future__ import annotations

from collections.abc import Sequence
from statistics import NormalDist

import cv2
import numpy as np

from caricato.core import parts

_NOSE, _MOUTH = parts.part_id("nose"), parts.part_id("inner_mouth")


def outlined(ids: np.ndarray, face_size: float, width: float) -> np.ndarray:
    """The eyes and nose grown into the skin, and the inner mouth into the lips."""
    for part in (*parts.EYES, _NOSE):
        ids = _grown(ids, part, [parts.SKIN, parts.UNKNOWN], face_size, width)
    return _grown(ids, _MOUTH, [*parts.LIPS, parts.UNKNOWN], face_size, 0.7 * width)


def as_drawn(ids: np.ndarray, face_size: float) -> np.ndarray:
    """Outlined, with a heavier line around the eyes, and each brow thinned to its stroke."""
    ids = outlined(ids, face_size, 0.45)
    for eye in parts.EYES:
        ids = _grown(ids, eye, [parts.SKIN], face_size, 0.5)
    return _grown(ids, parts.SKIN, parts.BROWS, face_size, 0.5)


def _grown(
    ids: np.ndarray, part: int, into: Sequence[int], face_size: float, width: float
) -> np.ndarray:
    share = cv2.GaussianBlur((ids == part) * np.float32(1), (0, 0), face_size / 100)
    return np.where((share > NormalDist().cdf(-width)) & np.isin(ids, into), np.uint8(part), ids)
