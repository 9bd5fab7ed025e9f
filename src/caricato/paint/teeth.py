"""Giving the painter's flat white teeth the form that they have in the photo."""

from __future__ import annotations

import cv2
import numpy as np

from caricato.core.arrays import Pixels
from caricato.geometry.blend import grown, mix

# Lengths are in the painter's pixels.
_ACROSS = 25  # Teeth are as white as the brightest within this distance.
_SOFTNESS = 0.8
_WHITE = 0.88  # Whatever has this share of that brightness stays as white as it is painted.
_FORM = 0.75  # How much of the photo's shading comes back.
_DEEPEST = 0.55  # The least share of the paint's light that is left.


def modelled_teeth(painted: Pixels, photo: Pixels, teeth: np.ndarray) -> Pixels:
    """`teeth` is the map of inner mouths, from 0 to 1."""
    if teeth.max() < 0.5:
        return painted
    grey = cv2.GaussianBlur(photo[..., 1].astype(np.float32), (0, 0), _SOFTNESS)
    reach = np.ones((2 * _ACROSS + 1,) * 2, np.uint8)
    whitest = cv2.blur(cv2.dilate(grey * (teeth > 0.5), reach), (9, 9))
    light = (1 - _FORM * (_WHITE - grey / (whitest + 1))).clip(_DEEPEST, 1)
    shaded = (painted * light[..., None]).astype(np.uint8)
    return mix(painted, shaded, grown(teeth, 1))
