"""Shutting an eye, and noticing the glasses before it."""

from __future__ import annotations

import cv2
import numpy as np

from caricato.core import parts
from caricato.core.arrays import Points
from caricato.core.lab import LUMA
from caricato.expression.palette import Palette
from caricato.expression.sketch import Sketch, curve, stroke
from caricato.faces.level import EYES, LevelFace, patch
from caricato.geometry.blend import blur, blur_within

_LASHES = (0.03, 0.018)  # How far lashes and their shadow reach beyond an open eye: bare, and
# where the frames of glasses must be kept clear of.
_LASH_LINE = 0.023  # The shut eye's line, at its thickest.
_SHUT_GAP = 0.006  # Between the landmarks of shut lids, which may not coincide.
_GREY_LENS, _ANY_LENS = 0.55, 0.15  # One that passes less of the skin's light hides its eye.
_BLACK = 20  # Below this level, ratios of colours are noise.
_BRIDGE = (0.09, 0.16)  # The contrast across the nose's root with no glasses, and with.
_WIRE, _BAR = (0.02, 0.075), (0.3, 0.45)  # Those of a thin line, and of a bar too broad for one.


def glasses(level: LevelFace) -> float:
    """How surely the face wears glasses, from 0 to 1: their bridge is a line across the nose.

    A brow's shadow, or the sheen on dark skin, is an edge there too, but has only one side.
    """
    root, reach = level.points[27], np.array([0.05, 0.085])
    light = np.log(level.colours(patch(root - reach, root + reach, 0.005)) @ LUMA + _BLACK)
    light = blur(light, 0.7)
    up, down = light[3:-3] - light[:-6], light[3:-3] - light[6:]
    lines = np.maximum(np.minimum(up, down), np.minimum(-up, -down))
    edge, line = (
        np.percentile(cv2.dilate(own, np.ones((slack, 1), np.uint8)), 25, axis=1).max()
        for own, slack in ((np.abs(light[4:-2] - light[2:-4]), 3), (lines, 5))
    )
    is_line = max(np.interp(line, _WIRE, (0, 1)), np.interp(edge, _BAR, (0, 1)))
    return float(min(np.interp(edge, _BRIDGE, (0, 1)), is_line))


def behind_dark_lenses(level: LevelFace) -> bool:
    """Whether sunglasses hide the eyes. Skin in shade is dark too, but it keeps its warmth."""

    def warmth(colour: np.ndarray) -> float:
        return float((colour[0] - colour[2]) / (colour[0] + colour[2] + _BLACK))

    def hides(eye: Points) -> bool:
        low, high = eye.min(0), eye.max(0)
        under = patch(np.array([low[0], high[1] + 0.01]), high + np.array([0, 0.06]), 0.01)
        lens = np.percentile(level.colours(under), 35, (0, 1))  # Below any glare.
        passed = lens @ LUMA / level.skin_level
        grey = warmth(lens) < warmth(level.skin) / 2 - 0.01
        return bool(passed < (_GREY_LENS if grey else _ANY_LENS))

    return glasses(level) > 0.5 and any(hides(level.points[eye]) for eye in EYES)


def shut_eye(level: LevelFace, side: int, arch: float, palette: Palette) -> tuple[Sketch, Points]:
    """A lid with its lash line, and the six landmarks of the eye that it shuts."""
    eye = level.points[EYES[side]]
    left, right, width = eye[0], eye[3], eye[3, 0] - eye[0, 0]
    sketch = Sketch(level, eye, 0.09)
    middle = (left + right) / 2
    above, below = eye[1:3].mean(0), eye[4:].mean(0)
    lids = np.vstack([curve(left, above - (0, 0.004), right), curve(right, below, left)])
    seen = np.maximum(sketch.mask(lids), level.chance(parts.EYES[side], sketch.where))
    away = cv2.distanceTransform((seen < 0.5).astype(np.uint8), cv2.DIST_L2, 5) / sketch.detail
    away /= np.interp(glasses(level), (0, 1), _LASHES)
    clear = level.chance(parts.BROWS[side], sketch.where) + level.chance(parts.HAIR, sketch.where)
    clear = (1 - clear - level.chance(parts.BACKGROUND, sketch.where)).clip(0)
    cover = clear * blur((away < 1).astype(np.float32), 0.008 * sketch.detail)
    skin = _lid_skin(level, sketch, clear * (away > 0.8) * (away < 2.4))
    # The eyeball under the lid catches the light.
    ball = np.exp(-(((sketch.where - middle + (0, 0.008)) / (0.4 * width, 0.03)) ** 2).sum(2))
    sketch.paint(cover, skin * (0.95 + 0.12 * ball[..., None]), parts.SKIN)

    # Both ends are at one height, however the open eye slants.
    height = eye[:, 1].mean() + 0.6 * arch * width + 0.004
    ends = np.array([(left[0] - 0.008, height), (right[0] + 0.008, height)])
    line = curve(ends[0], np.array([middle[0], height - arch * width]), ends[1])
    outward = np.linspace(0, 1, len(line))[:: 1 if side else -1]
    widths = _LASH_LINE * (0.12 + np.sin(np.pi * outward**1.3).clip(0) ** 0.7)
    shadow = sketch.mask(stroke(line + np.array([0, 0.004]), 1.6 * widths), 0.008)
    sketch.shade(shadow, np.array([0.76, 0.69, 0.66]))
    crease = curve(left - (0, 0.012), above - (0, 0.02), right - (0, 0.012))
    sketch.shade(sketch.mask(stroke(crease, 0.6 * widths), 0.005), np.array([0.88, 0.85, 0.85]))
    sketch.paint(0.92 * sketch.mask(stroke(line, widths), 0.0024), palette.lash)
    gap = np.outer((0, -1, -1, 0, 1, 1), (0, _SHUT_GAP / 2))
    return sketch, line[[1, 8, 16, 23, 16, 8]] + gap


def _lid_skin(level: LevelFace, sketch: Sketch, ring: np.ndarray) -> np.ndarray:
    """The skin round an eye, spread over it. Frames, brows and hair are darker, and left out."""
    colours = level.colours(sketch.where)
    grey = colours @ LUMA
    usual = np.percentile(grey[ring >= ring.max() / 2], 60) + 1
    weight = ring * np.exp(-(((grey / usual - 1) / 0.28) ** 2))
    return blur_within(colours, weight, 0.028 * sketch.detail)
