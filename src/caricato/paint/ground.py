"""The quiet ground: a pale wash in the broad colours of the photo's setting."""

from __future__ import annotations

from dataclasses import dataclass, replace

import cv2
import numpy as np

from caricato.compose import wash
from caricato.compose.scene import Scene
from caricato.core.arrays import Pixels
from caricato.core.lab import to_lab
from caricato.geometry import affine
from caricato.geometry.blend import blur, filled, grown, mix, ramp
from caricato.geometry.view import View
from caricato.paint.layer import Layer
from caricato.paint.light import Light, mend_light
from caricato.paint.painter import Look, Painter
from caricato.paint.parts import CELL, NAMES
from caricato.paint.shadows import shadows

_CELLS = 48  # Along the picture's longer side. In these cells:
_MASS, _BLEED = 11, 2.4  # The least mass of colour that is kept, and how far masses run together.
_FACE = 0.75  # It is painted at this share of the scale that the painter learned,
_SIDES = (224, 480)  # and with between so many pixels along its longer side.
_MARKS = 0.45  # The share of the painter's marks.
_SHARPEST = 2  # The most that the enlarger doubles it by.
_RICHNESS = 1.4
_COLOURFUL = (14, 6)  # Between these chromas a colour loses its own hue, and takes the tint.
_DULLEST = 0.55  # The least share of a style's chroma; a grey ground makes a picture sad.
_HUE_NOISE = 0.6  # Radians by which a seed's noise turns the hues.


@dataclass(frozen=True, kw_only=True)
class Ground:
    """How a style treats the setting."""

    light: tuple[float, float] = (79, 90)
    """The L* of what was black, and of what was white."""
    chroma: float = 28
    """The most that the photo's own colours keep."""
    tint: tuple[float, float] = (-5, -13)
    """The a* and b* that stand for grey and for darkness."""
    margin: float = 0.035
    """Bare paper round it, as a share of the picture's shorter side."""
    wetness: float = 1
    """How ragged and mottled it is."""


_GROUNDS = {
    "comic": Ground(light=(76, 92), chroma=40, tint=(0, 55), margin=0.02, wetness=0),
    "airbrush": Ground(light=(38, 78), chroma=22, tint=(22, -30), margin=0, wetness=0),
    "watercolour": Ground(light=(72, 96), chroma=24, tint=(-14, 3), margin=0.07, wetness=1.8),
    "pencil": Ground(light=(78, 98), chroma=0, tint=(0, 0), margin=0.07, wetness=1.4),
    "ink": Ground(light=(86, 100), chroma=0, tint=(0, 0), margin=0.05),
}


def paint_ground(painter: Painter, scene: Scene, view: View, look: Look) -> Layer:
    ground, longer = _GROUNDS.get(look.style, Ground()), max(view.width, view.height)
    face = max((head.size for head in scene.heads), default=1) * view.scale / longer
    side = np.clip(_FACE * painter.details["face"] / face, *_SIDES)
    canvas = painter.canvas(view.scaled(side / longer))
    cells = canvas.scaled(_CELLS / max(canvas.width, canvas.height))
    people, kept = scene.map(cells, "likely"), _kept(scene, cells)
    setting = mend_light(np.ascontiguousarray(cells.cut(scene.photo)[..., :3]), look.light)
    plate = filled(setting, (1 - grown(people, 1)) * kept)
    colours = blur(_pale(cv2.medianBlur(plate, _MASS), ground, look.noise[3]), _BLEED)
    colours = affine.resize(colours, canvas.width, canvas.height)
    colours = mix(colours, colours // 3, shadows(scene, canvas))
    nobody = np.zeros((canvas.height // CELL, canvas.width // CELL, len(NAMES)), np.uint8)
    painted = painter.run(colours, np.zeros((0, 2)), replace(look, light=Light()), nobody)
    painted = cv2.addWeighted(colours, 1 - _MARKS, painted, _MARKS, 0)
    sheet = view.scaled(wash.SIDE / longer)
    size = sheet.width, sheet.height
    foot = scene.map(view.part(0, view.height - 3, view.width, 1).resized(_CELLS, 1), "likely")
    level = _within_margin(*size, ground.margin, open_below=foot.max() > 0.5)
    painted = affine.transform(painted, sheet.into(canvas), size, cv2.INTER_CUBIC)
    fade = None if scene.photo.shape[2] == 3 else _kept(scene, sheet)
    layer = Layer(sheet, wash.brushed(painted, level, ground.wetness), fade=fade)
    return layer.fitted(painter.model, min(view.scale, _SHARPEST * canvas.scale))


def _pale(plate: Pixels, ground: Ground, noise: float) -> Pixels:
    light, *hue = cv2.split(to_lab(plate))
    chroma = np.hypot(*hue) + 1e-3
    tinted, own = ramp(chroma, *_COLOURFUL), hue[0] + 1j * hue[1]
    wanted = own + tinted * (complex(*ground.tint) - own)
    rich = np.tanh(_RICHNESS * np.abs(wanted) / max(ground.chroma, 1)).clip(_DULLEST)
    wanted *= np.exp(1j * _HUE_NOISE * noise) * ground.chroma * rich / (np.abs(wanted) + 1e-3)
    hue = [wanted.real, wanted.imag]
    darkest, lightest = ground.light
    light = darkest + (lightest - darkest) * np.sqrt(light / 100)
    return cv2.convertScaleAbs(cv2.cvtColor(cv2.merge([light, *hue]), cv2.COLOR_Lab2RGB), alpha=255)


def _within_margin(width: int, height: int, margin: float, open_below: bool) -> np.ndarray:
    """Above one half inside the margin. Where bodies run off the bottom, so does the ground."""
    x, y = cv2.split(affine.grid(width, height))
    down = y if open_below else np.minimum(y, height - 1 - y)
    inset = np.minimum(np.minimum(x, width - 1 - x), down) + 1
    return ramp(inset, 0, max(2 * margin * min(width, height), 1))


def _kept(scene: Scene, view: View) -> np.ndarray:
    """From 0 to 1: where the photo has pixels that are not transparent."""
    inside = (affine.inset(scene.photo, view.grid()) > 0).astype(np.float32)
    return inside if scene.photo.shape[2] == 3 else inside * view.cut(scene.photo)[..., 3] / 255
