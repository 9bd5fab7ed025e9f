"""Drawing what is between the lips: a dark mouth, one band of teeth and a tongue."""

from __future__ import annotations

import numpy as np

from caricato.core import parts
from caricato.expression.lips import ALONG, MIDDLE, Lips
from caricato.expression.palette import Palette
from caricato.expression.sketch import Sketch, curve, oval, stroke
from caricato.expression.table import Mouth
from caricato.faces.level import LevelFace

_LINE = 0.009  # The width of the line where lips meet.
_LIPSTICK = 0.75  # How far lips that are pushed out take one even colour.
_TEETH_SPAN = 0.78  # Of the mouth's width.
_TONGUE_WIDTH = 0.44  # Of the mouth's width, where it hangs out.
_DEEPER = np.array([0.8, 0.52, 0.52])  # A tongue inside the mouth is darker and redder.
_TONGUE_PART = parts.LIPS[1]  # Hanging out, it is too light to count as the inner mouth.
_SHADOW = np.array([0.62, 0.52, 0.52])


def hide_teeth(level: LevelFace, lips: Lips, palette: Palette) -> Sketch:
    """Covers the photo's own opening, so that whatever of it is left over passes for shadow."""
    sketch = Sketch(level, lips.opening, 0.03)
    if lips.gap > _LINE:
        sketch.paint(sketch.mask(lips.opening, 0.002), 0.7 * palette.lip)
    return sketch


def draw_mouth(level: LevelFace, lips: Lips, mouth: Mouth, palette: Palette) -> Sketch:
    sketch = Sketch(level, lips.opening, 0.05 + mouth.tongue + mouth.pucker)
    if mouth.pucker:  # Thin lips that are pushed out have too few pixels of their own.
        outline = np.vstack([lips.top, lips.bottom[::-1]])
        rounded = 0.6 + 0.45 * sketch.mask(outline, 0.014)[..., None]
        sketch.paint(_LIPSTICK * sketch.mask(outline, 0.004), rounded * palette.lip)
        # Left as inner mouth, the seam of shut lips would be painted with specks of teeth.
        halves = (lips.top, lips.upper), (lips.lower, lips.bottom)
        for part, (above, below) in zip(parts.LIPS, halves, strict=True):
            sketch.parts.append((part, sketch.mask(np.vstack([above, below[::-1]]))))
    edge = _LINE * (0.45 + 0.55 * np.sqrt(1 - ALONG**2))
    # Lips darken as they turn inward.
    sketch.shade(sketch.mask(lips.opening, 0.006), _SHADOW)
    if mouth.gap:
        inside = sketch.mask(lips.opening)
        sketch.paint(inside, palette.throat, parts.INNER_MOUTH)
        if not mouth.tongue:
            _tongue_inside(sketch, inside, lips, palette)
        if mouth.teeth:
            _teeth(sketch, inside, lips, mouth.teeth, palette)
        sketch.paint(0.5 * sketch.mask(stroke(lips.lower, edge / 2)), palette.throat)
    if mouth.tongue:
        _tongue_out(sketch, lips, mouth.tongue, palette)
    line = 0.6 * palette.throat + 0.2 * palette.lip
    sketch.paint(0.9 * sketch.mask(stroke(lips.upper, edge * (0.6 if mouth.teeth else 1))), line)
    return sketch


def _teeth(sketch: Sketch, inside: np.ndarray, lips: Lips, height: float, palette: Palette) -> None:
    """One band, which dims as it curves away toward the corners."""
    x, middle = lips.upper[:, 0], lips.upper[MIDDLE]
    depth = np.maximum(1 - (np.abs(ALONG) / _TEETH_SPAN) ** 6, 0) ** 0.5 * (1 - 0.3 * ALONG**2)
    biting = lips.upper + np.outer(height * depth, (0, 1))
    if lips.corners[:, 1].mean() > middle[1] + height:  # In a round mouth the band stays level.
        biting[:, 1] = middle[1] + height * (1 - 0.5 * ALONG**2)
    band = inside * sketch.mask(np.vstack([lips.upper - (0, 0.01), biting[::-1]]))
    aside = np.interp(sketch.where[0, :, 0], x, np.abs(ALONG))
    below = sketch.where[..., 1] - np.interp(sketch.where[0, :, 0], x, lips.upper[:, 1])
    light = (1 - 0.7 * aside**4) * (1 - 0.3 * np.exp(-below.clip(0) / 0.008))
    sketch.paint(band, palette.throat + light[..., None] * (palette.teeth - palette.throat))


def _tongue_inside(sketch: Sketch, inside: np.ndarray, lips: Lips, palette: Palette) -> None:
    root, height = lips.lower[MIDDLE], 0.8 * lips.gap
    mound = sketch.mask(oval(root, 0.62 * lips.width, height), 0.005)
    light = 1 - 0.6 * ((root[1] - sketch.where[..., 1:]) / height).clip(0)
    sketch.paint(inside * mound, light * palette.tongue * sketch.level.tinted(_DEEPER))
    groove = curve(root - (0, 0.5 * height), root - (0, 0.35 * height), root - (0, 0.15 * height))
    sketch.shade(0.5 * inside * sketch.mask(stroke(groove, 0.008), 0.005), _SHADOW)


def _tongue_out(sketch: Sketch, lips: Lips, length: float, palette: Palette) -> None:
    root, half = lips.upper[MIDDLE], _TONGUE_WIDTH * lips.width / 2
    x, drop = root[0] + half * ALONG, lips.gap + length
    top = np.interp(x, *lips.upper.T) + 0.008 + 0.02 * ALONG**8
    tip = top[MIDDLE] + drop * (0.3 + 0.7 * (1 - np.abs(ALONG) ** 2.4) ** 0.5)
    outline = np.vstack([np.stack([x, top], 1), np.stack([x, tip], 1)[::-1]])
    sketch.shade(sketch.mask(outline + np.array([0, 0.008]), 0.008), _SHADOW)
    tongue = sketch.mask(outline)
    down = ((sketch.where[..., 1] - root[1]) / drop).clip(0)
    light = (1 - 0.6 * np.exp(-down / 0.2)) * (0.5 + 0.55 * sketch.mask(outline, 0.012))
    sketch.paint(tongue, light[..., None] * palette.tongue, _TONGUE_PART)
    # With no line round it, it would pass for a swollen lip.
    sketch.paint(0.85 * sketch.mask(stroke(outline[len(x) - 1 :], 0.8 * _LINE)), palette.throat)
    groove = root + np.outer(np.linspace(0.05, 0.68, 12), (0, drop))
    sketch.shade(sketch.mask(stroke(groove, np.linspace(0.013, 0.003, 12))), _SHADOW**2)
