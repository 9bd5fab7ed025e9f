"""The lines that an expression puts in the skin, and those of a smile that it takes out."""

from __future__ import annotations

import numpy as np

from caricato.core import parts
from caricato.core.arrays import Points
from caricato.expression.lips import Lips
from caricato.expression.sketch import Sketch, curve, stroke
from caricato.faces.level import LevelFace
from caricato.geometry.blend import blur_within, ramp

_FOLD = np.array([0.78, 0.7, 0.64])  # What the bottom of a crease does to the skin's RGB.
_FULL_SMILE = 0.13  # The change in a mouth's width that makes or unmakes a whole smile.
_CHEEK = 0.32  # The width that is evened round a fold. A broad smile has dimples beyond it.
_TAPER = np.sin(np.linspace(0, np.pi, 25)).clip(0)


def smooth_smile(level: LevelFace, old: Lips, new: Lips) -> Sketch:
    """Evens out the folds beside a smile that is ending. Pores and stubble are finer, and stay."""
    p = level.points
    sketch = Sketch(level, np.vstack([p[[31, 35]], old.bottom]), _CHEEK, soft=True)
    if (ending := np.clip((old.width - new.width) / _FULL_SMILE, 0, 1) * _smiling(level, old)) == 0:
        return sketch
    folds = sum(
        sketch.mask(stroke(_fold(nostril, corner, out, 0.22), _CHEEK), 0.025)
        for nostril, corner, out in zip(p[[31, 35]], old.corners, (-1, 1), strict=True)
    )
    skin = ramp(level.chance(parts.SKIN, sketch.where), 0.3, 0.9)
    colours = level.colours(sketch.where) + 8
    fine, coarse = (blur_within(colours, skin, sigma * sketch.detail) for sigma in (0.0035, 0.06))
    sketch.shade(ending * np.minimum(folds, 1) * skin, (coarse / fine).clip(0.7, 1.9))
    return sketch


def draw_smile(level: LevelFace, p: Points, old: Lips, new: Lips) -> Sketch:
    """The folds beside a mouth that has widened. `p` are the landmarks after the change."""
    sketch = Sketch(level, np.vstack([p[[31, 35]], new.bottom]), 0.11, soft=True)
    if (depth := np.clip((new.width - old.width) / _FULL_SMILE, 0, 1)) == 0:
        return sketch
    for nostril, corner, out in zip(p[[31, 35]], new.corners, (-1, 1), strict=True):
        fold = stroke(_fold(nostril, corner, out), 0.024 * _TAPER)
        sketch.shade(depth * sketch.mask(fold, 0.01), _FOLD)
    return sketch


def draw_furrow(level: LevelFace, p: Points, depth: float) -> Sketch:
    """Two short lines between the brows."""
    middle = p[[21, 22]].mean(0)
    sketch = Sketch(level, middle[None], 0.11, soft=True)
    for out in (-1, 1):
        line = curve(
            *(middle + np.array([(0.034, -0.07), (0.022, -0.025), (0.026, 0.02)]) * (out, 1))
        )
        sketch.shade(depth * sketch.mask(stroke(line, 0.013 * _TAPER), 0.0055), _FOLD**1.4)
    return sketch


def _smiling(level: LevelFace, lips: Lips) -> float:
    return float(np.interp(lips.width / level.eye_distance, (0.85, 1), (0, 1)))


def _fold(nostril: Points, corner: Points, out: int, below: float = 0.06) -> Points:
    """From beside the nose, round the mouth's corner."""
    start, end = np.array([(0.035 * out, -0.025), (0.03 * out, below)]) + np.array(
        [nostril, corner]
    )
    return curve(start, corner + np.array([0.026 * out, -0.035]), end)
