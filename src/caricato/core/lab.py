"""CIELAB, in which lightness and colour are judged apart."""

from __future__ import annotations

import cv2
import numpy as np


def to_lab(rgb: np.ndarray) -> np.ndarray:
    """Of one colour or of a picture, with levels from 0 to 255."""
    levels = np.asarray(rgb, np.float32).reshape(1, -1, 3) / 255
    return cv2.cvtColor(levels, cv2.COLOR_RGB2Lab).reshape(np.shape(rgb))
