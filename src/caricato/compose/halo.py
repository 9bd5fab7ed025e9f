"""Giving the rim of the hair the hair's own colour.

In a photo the room shows through it, and light from behind shines in it. Painted solid, such a
rim would be a pale hood or a scrap of wall.
"""

from __future__ import annotations

import cv2
import numpy as np

from caricato.compose.scene import HeadInView
from caricato.core.arrays import Pixels
from caricato.geometry.blend import blur, blur_within, grown, ramp
from caricato.geometry.view import View

# Lengths are in sizes of the drawn face.
_RIM = (0.3, 0.12)  # The mending sets in between these depths.
_NEAR, _GROUND, _AROUND = 0.02, 0.1, 0.22
_SURFACE = 0.15  # The say of the rim itself in the hair's colour.
_LIGHTER = 1.3  # A rim may be this much lighter than the hair within it.
_TELLING = 30  # The distance between two colours that can be told apart in hair.
_OWN_SHEEN = 0.2  # This much of the way to the ground's colour may be the hair's own.
_GAINS = (0.15, 2.5)
_ONE = 100  # A gain of 1, as a byte.


def without_halo(colours: Pixels, view: View, coarse: HeadInView) -> Pixels:
    """`colours` show a head in a view, with the ground round it. `coarse` is on a smaller one."""
    gains = _gains(coarse, coarse.window.taken(colours, view))
    return cv2.multiply(colours, view.taken(gains, coarse.window), scale=1 / _ONE)


def _gains(seen: HeadInView, colours: Pixels) -> Pixels:
    face, hair = seen.head.size * seen.window.scale, seen.map("hair")
    solid = (seen.matte > 0.5).view(np.uint8)
    rim = ramp(cv2.distanceTransform(solid, cv2.DIST_L2, 3) / face, *_RIM)
    outside = 1 - grown(seen.map("person"), 1)
    levels = colours.astype(np.float32) + 4
    here = blur(levels, _NEAR * face)
    ground = blur_within(levels, outside, _GROUND * face)
    # Hair that is unlike the ground has the least of it mixed in.
    pure = hair * ramp(np.sqrt(_dot(here - ground, here - ground)), 0, 3 * _TELLING).clip(0.02)
    within = blur_within(levels, pure * (1 + _SURFACE - rim), _AROUND * face)
    apart = ground - within
    mixed = _dot(here - within, apart) / (_dot(apart, apart) + _TELLING**2)
    share = ramp(mixed, _OWN_SHEEN, 3 * _OWN_SHEEN)[..., None]
    wanted = here + share * (within - here)
    brightest = [np.maximum.reduce(cv2.split(x)) for x in (within, wanted)]
    wanted *= np.minimum(_LIGHTER * brightest[0] / brightest[1], 1)[..., None]
    on_hair = blur(hair, _NEAR * face) / (blur(seen.matte, _NEAR * face) + 0.02)
    mended = (rim * ramp(on_hair, 0.4, 0.8))[..., None]
    return cv2.convertScaleAbs(1 + mended * ((wanted / here).clip(*_GAINS) - 1), alpha=_ONE)


def _dot(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return cv2.transform(a * b, np.ones((1, 3)))
