"""The shadow of a chin on its neck. In flat light, and on dark skin, a jaw is lost without it."""

from __future__ import annotations

import cv2
import numpy as np

from caricato.core.arrays import Pixels
from caricato.geometry import affine
from caricato.geometry.blend import blur, mix, ramp
from caricato.paint.parts import CELL, NAMES

_DROP, _SOFT = 0.1, 0.03  # In sizes of the face.
_DEPTH = 0.5  # How far the paint is glazed with itself, which leaves white paper white.


def shade_necks(colours: Pixels, parts: np.ndarray, size: float) -> Pixels:
    """On an upright canvas with faces of `size` pixels. `parts` is as `part_maps` gives them."""
    face, skin = (
        cv2.extractChannel(parts, NAMES.index(name)) / np.float32(255) for name in ("face", "skin")
    )
    cast = affine.transform(face, affine.shifting(0, -_DROP * size / CELL), face.shape[::-1])
    depth = _DEPTH * blur(cast, _SOFT * size / CELL) * ramp(face, 0.6, 0.3) * skin
    return mix(
        colours,
        cv2.multiply(colours, colours, scale=1 / 255),
        cv2.resize(depth, colours.shape[1::-1]),
    )
