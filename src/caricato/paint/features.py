"""Holding the painter's teeth, eyes and lips to the photo's.

It paints flat pure whites and rosy lips on everyone. Teeth then lose their form, and on dark skin
the contrast recalls minstrel make-up.
"""

from __future__ import annotations

import cv2
import numpy as np

from caricato.core.arrays import Pixels
from caricato.geometry.blend import grown, mix
from caricato.paint.parts import NAMES

# Lengths are in the painter's pixels, and levels of 255.
_ACROSS = 25  # Teeth are as white as the brightest within this distance.
_SOFTNESS = 0.8
_WHITE = 0.88  # Whatever has this share of that brightness stays as white as it is painted.
_FORM = 0.75  # How much of the photo's shading comes back.
_DEEPEST = 0.55  # The least share of the paint's light that this leaves.
_MOST_CONTRAST = 145  # Between whites and the skin around them.
_AROUND = 61


def held_to_photo(painted: Pixels, photo: Pixels, parts: np.ndarray) -> Pixels:
    """`parts` is what the painter was told."""
    face = parts[..., NAMES.index("face")]
    left, top, width, height = cv2.boundingRect((face > 0.5).view(np.uint8))
    if not width:
        return painted
    at, painted = np.s_[top : top + height, left : left + width], painted.copy()
    skin, eyes, teeth, lips = (
        parts[at][..., NAMES.index(name)].copy() for name in ("skin", "eyes", "teeth", "lips")
    )
    paint = painted[at].astype(np.float32)
    paint = mix(paint, paint * _shading(photo[at], teeth)[..., None], grown(teeth, 1))
    paint = mix(paint, paint * _dimming(paint, skin)[..., None], grown(eyes + teeth, 1))
    painted[at] = mix(paint, _no_richer(paint, photo[at]), lips) + 0.5
    return painted


def _shading(photo: Pixels, teeth: np.ndarray) -> np.ndarray:
    grey = cv2.GaussianBlur(photo[..., 1].astype(np.float32), (0, 0), _SOFTNESS)
    reach = np.ones((2 * _ACROSS + 1,) * 2, np.uint8)
    whitest = cv2.blur(cv2.dilate(grey * (teeth > 0.5), reach), (9, 9))
    return (1 - _FORM * (_WHITE - grey / (whitest + 1))).clip(_DEEPEST, 1)


def _dimming(paint: np.ndarray, skin: np.ndarray) -> np.ndarray:
    total, weight = (cv2.blur(x, (_AROUND, _AROUND)) for x in (paint[..., 1] * skin, skin))
    return ((total / (weight + 1e-3) + _MOST_CONTRAST) / 255).clip(max=1)


def _no_richer(paint: np.ndarray, photo: Pixels) -> np.ndarray:
    """The paint with at most the photo's saturation."""

    def saturation(colours: np.ndarray) -> np.ndarray:
        return cv2.cvtColor(cv2.blur(colours.astype(np.float32), (5, 5)), cv2.COLOR_RGB2HSV)[..., 1]

    share = (saturation(photo) / (saturation(paint) + 1e-3)).clip(max=1)
    grey = cv2.cvtColor(paint, cv2.COLOR_RGB2GRAY)[..., None]
    return grey + (paint - grey) * share[..., None]
