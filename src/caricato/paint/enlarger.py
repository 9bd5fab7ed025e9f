"""Doubling paint with the enlarger."""

from __future__ import annotations

import cv2
import numpy as np

from caricato.core.arrays import Pixels
from caricato.weights.model import Model

NO_CHANGE = 128
"""The level of the enlarger's detail that leaves a pixel as interpolation made it."""
_STRIP, _RIM = 300_000, 12  # Pixels.
_WEAVE = 3  # So many levels are only the network's own noise, which would show on white paper.
_WITHOUT_WEAVE = np.arange(256, dtype=np.uint8)
_WITHOUT_WEAVE[NO_CHANGE - _WEAVE : NO_CHANGE + _WEAVE + 1] = NO_CHANGE
_TONE = 7  # Over so many new pixels the tone stays, or hatching would print lighter than it looked.
_PADDED = 4  # The network's own padding would draw a line along the border.


def doubled(model: Model, paint: Pixels) -> Pixels:
    """In strips, so that memory stays small."""
    (height, width), rows = paint.shape[:2], 2 * max(_STRIP // paint.shape[1] // 2, 4 * _RIM)
    result = np.empty((2 * height, 2 * width, 3), np.uint8)
    for top in range(0, height, rows):
        above = min(top, _RIM)
        strip = _doubled(model, paint[top - above : top + rows + _RIM])
        result[2 * top : 2 * (top + rows)] = strip[2 * above : 2 * (above + rows)]
    return result


def _doubled(model: Model, paint: Pixels) -> Pixels:
    if "cell" not in model.details("enlarger"):  # Version 1's interpolates the colours itself.
        return model.run("enlarger", pictures=paint[None])[0][0]
    height, width = paint.shape[:2]
    grey = cv2.cvtColor(paint, cv2.COLOR_RGB2GRAY)
    rims = _PADDED, _PADDED + height % 2, _PADDED, _PADDED + width % 2
    even = cv2.copyMakeBorder(grey, *rims, cv2.BORDER_REPLICATE)
    detail = model.run("enlarger", greys=even[None])[0][0, 2 * _PADDED :, 2 * _PADDED :]
    detail = detail[: 2 * height, : 2 * width]
    detail = cv2.addWeighted(detail, 1, cv2.blur(detail, (_TONE, _TONE)), -1, NO_CHANGE)
    detail = cv2.LUT(detail, _WITHOUT_WEAVE)
    large = cv2.resize(paint, (2 * width, 2 * height))
    return cv2.addWeighted(large, 1, cv2.cvtColor(detail, cv2.COLOR_GRAY2RGB), 1, -NO_CHANGE)
