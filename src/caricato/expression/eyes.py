"""Shutting an eye, and noticing the glasses before it."""

from __future__ import annotations

import cv2
import numpy as np

from caricato.core import parts
from caricato.core.arrays import Points
from caricato.expression.level import EYES, LUMA, LevelFace, blur, blur_within, patch
from caricato.expression.palette import Palette
from caricato.expression.sketch import Sketch, curve, stroke

_LASHES = 0.02  # How far lashes and their shadow reach beyond an open eye.
_LASH_LINE = 0.017  # The shut eye's line, at its thickest.
_SHUT_GAP = 0.006  # Between the landmarks of shut lids, which may not coincide.
_DARK_LENS = 0.42  # A lens that passes less of the skin's brightness than this hides its eye.
_BRIDGE = (0.1, 0.2)  # The contrast across the nose's root with no glasses, and with.


def glasses(level: LevelFace) -> float:
    """How surely the face wears glasses, from 0 to 1: their bridge is an edge across the nose."""
    root = level.points[27]
    grey = level.colours(patch(root - (0.045, 0.07), root + np.array([0.045, 0.07]), 0.005)) @ LUMA
    light = blur(np.log(grey + 20), 0.7)
    edges = cv2.dilate(np.abs(light[2:] - light[:-2]), np.ones((3, 1), np.uint8))
    return float(np.interp(np.percentile(edges, 25, axis=1).max(), _BRIDGE, (0, 1)))


def behind_dark_lens(level: LevelFace, palette: Palette) -> bool:
    def brightness(eye: Points) -> float:
        low, high = eye.min(0), eye.max(0)
        under = patch(np.array([low[0], high[1] + 0.01]), high + np.array([0, 0.06]), 0.01)
        return float(np.median(level.colours(under) @ LUMA))

    lens = max(brightness(level.points[eye]) for eye in EYES)
    return lens < _DARK_LENS * palette.skin @ LUMA and glasses(level) > 0


def shut_eye(level: LevelFace, side: int, arch: float, palette: Palette) -> tuple[Sketch, Points]:
    """A lid with its lash line, and the six landmarks of the eye that it shuts."""
    eye = level.points[EYES[side]]
    left, right, width = eye[0], eye[3], eye[3, 0] - eye[0, 0]
    sketch = Sketch(eye, 0.1, level.face.frame.size)
    middle = (left + right) / 2
    above, below = eye[1:3].mean(0), eye[4:].mean(0)
    lids = np.vstack([curve(left, above - (0, 0.004), right), curve(right, below, left)])
    seen = np.maximum(sketch.mask(lids), level.chance(parts.EYES[side], sketch.where))
    away = cv2.distanceTransform((seen < 0.5).astype(np.uint8), cv2.DIST_L2, 5) / sketch.detail
    cover = blur((away < _LASHES).astype(np.float32), 0.007 * sketch.detail)
    skin = _lid_skin(level, sketch, away)
    # The eyeball under the lid catches the light.
    ball = np.exp(-(((sketch.where - middle + (0, 0.008)) / (0.4 * width, 0.03)) ** 2).sum(2))
    sketch.paint(cover, skin * (0.93 + 0.13 * ball[..., None]), parts.SKIN)

    # Both ends are at one height, however the open eye slants.
    height = eye[:, 1].mean() + 0.6 * arch * width + 0.004
    ends = np.array([(left[0] - 0.008, height), (right[0] + 0.008, height)])
    line = curve(ends[0], np.array([middle[0], height - arch * width]), ends[1])
    outward = np.linspace(0, 1, len(line))[:: 1 if side else -1]
    widths = _LASH_LINE * (0.12 + np.sin(np.pi * outward**1.3).clip(0) ** 0.7)
    shadow = sketch.mask(stroke(line + np.array([0, 0.004]), 1.6 * widths), 0.008)
    sketch.shade(shadow, np.array([0.76, 0.7, 0.7]))
    crease = curve(left - (0, 0.012), above - (0, 0.016), right - (0, 0.012))
    sketch.shade(sketch.mask(stroke(crease, 0.6 * widths), 0.005), np.array([0.84, 0.8, 0.8]))
    sketch.paint(0.96 * sketch.mask(stroke(line, widths)), palette.lash, parts.EYES[side])
    gap = np.outer((0, -1, -1, 0, 1, 1), (0, _SHUT_GAP / 2))
    return sketch, line[[1, 8, 16, 23, 16, 8]] + gap


def _lid_skin(level: LevelFace, sketch: Sketch, away: np.ndarray) -> np.ndarray:
    """The skin round an eye, spread over it. Frames, brows and hair are darker, and left out."""
    colours = level.colours(sketch.where)
    grey, ring = colours @ LUMA, (away > 0.7 * _LASHES) & (away < 2.5 * _LASHES)
    if not ring.any():
        return colours
    usual = np.percentile(grey[ring], 55) + 1
    weight = ring * np.exp(-(((grey / usual - 1) / 0.28) ** 2))
    return blur_within(colours, weight, 0.022 * sketch.detail)
