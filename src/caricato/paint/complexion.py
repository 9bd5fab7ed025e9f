"""The range of colours that healthy skin has in white light, at every lightness."""

from __future__ import annotations

import cv2
import numpy as np

from caricato.core.lab import to_lab

_HUES = (40, 55)  # Degrees in CIELAB.
_LIGHTNESS = (15, 35, 55, 70, 85)
_LEAST_CHROMA, _MOST_CHROMA = (8, 13, 16, 15, 12), (16, 24, 28, 27, 22)
_SHARE = 0.85  # Of the way into that range. What is left keeps a ruddy face ruddier than a sallow.
_RED_KEPT = 0.45
_NO_COLOUR = (2.5, 6)  # The chroma of skin in a black and white photo, and in a colour one.


def healthy_tint(tint: np.ndarray, level: float) -> np.ndarray:
    """Skin's tint without the cast that is left in it. A tint is RGB over its level, less 1."""
    level = max(level, 0.05)
    light, a, b = to_lab((255 * level * (1 + tint)).clip(0, 255))
    chroma = np.hypot(a, b)
    least, most = (np.interp(light, _LIGHTNESS, ends) for ends in (_LEAST_CHROMA, _MOST_CHROMA))
    hue = np.radians(np.clip(np.degrees(np.arctan2(b, a)), *_HUES))
    rich = np.clip(chroma, least, most)
    lab = np.array([[[light, rich * np.cos(hue), rich * np.sin(hue)]]], np.float32)
    rgb = cv2.cvtColor(lab, cv2.COLOR_Lab2RGB)[0, 0]
    share = np.float32(np.interp(chroma, _NO_COLOUR, (0, _SHARE)))
    healthy = 1 + tint + share * (rgb / level - 1 - tint)
    # Under a warm lamp it is green and blue that are lacking, more than red that is too much.
    return healthy * max((1 + tint[0]) / healthy[0], 1) ** _RED_KEPT - 1
