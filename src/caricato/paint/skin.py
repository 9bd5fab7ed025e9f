"""Holding painted skin, lips and hair near the person's own colours.

The painter warms dull skin, which is welcome up to a point. It also reddens lips, and on dark skin
that recalls minstrel make-up. It would turn dark hair auburn.
"""

from __future__ import annotations

import cv2
import numpy as np

from caricato.core.arrays import Pixels
from caricato.geometry import affine
from caricato.geometry.blend import mix, ramp
from caricato.paint.light import Light, mend_light
from caricato.paint.parts import NAMES

_RICHER = {"skin": 1.75, "lips": 1.25, "hair": 1.35}  # The most chroma, over the photo's.
_COOL, _DYED = 6, (35, 55)  # Levels: green or blue over red, and the chroma of a cast and of dye.
_CELL, _AROUND = 4, 9  # Chroma is compared on cells of so many pixels, over so many cells.


def own_colours(painted: Pixels, photo: Pixels, light: Light, parts: np.ndarray) -> Pixels:
    """`parts` is what the painter was told."""
    size = painted.shape[1::-1]
    cells = size[0] // _CELL, size[1] // _CELL
    painted_cells = affine.resize(painted, *cells)
    before = _chroma(mend_light(affine.resize(photo, *cells), light))
    after = _chroma(painted_cells)
    excess = np.zeros(before.shape, np.float32)
    for name, richer in _RICHER.items():
        part = affine.resize(cv2.extractChannel(parts, NAMES.index(name)), *cells) / np.float32(255)
        own = before * (1 - _cast(painted_cells, before)) if name == "hair" else before
        allowed, has = (cv2.blur(x * part, (_AROUND, _AROUND)) + 1e-3 for x in (own, after))
        excess += part * ((1 - richer * allowed / has).clip(0) - excess)
    grey = cv2.cvtColor(cv2.cvtColor(painted, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)
    return mix(painted, grey, cv2.resize(excess, size))


def _cast(painted: Pixels, chroma: np.ndarray) -> np.ndarray:
    """How far hair is green or blue only by the light, given its chroma in the photo."""
    red, green, blue = cv2.split(painted)
    cool = cv2.subtract(cv2.max(green, blue), red)
    return ramp(cool.astype(np.float32), 0, _COOL) * ramp(chroma.astype(np.float32), *_DYED[::-1])


def _chroma(colours: Pixels) -> np.ndarray:
    channels = cv2.split(colours)
    return np.maximum.reduce(channels) - np.minimum.reduce(channels)
