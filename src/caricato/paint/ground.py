"""The quiet ground: the photo's own setting as a pale wash, with the people left out."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from caricato.compose import wash
from caricato.compose.scene import Scene
from caricato.core.arrays import Pixels
from caricato.core.lab import to_lab
from caricato.geometry import affine
from caricato.geometry.blend import filled, grown, ramp
from caricato.geometry.view import View
from caricato.paint.layer import Layer
from caricato.paint.painter import Look, Painter
from caricato.paint.parts import NAMES

_COARSE = 2.5  # The setting is painted this many times smaller than the wash that it becomes.
_RICHNESS = 1.1
_COLOURFUL = 20  # The chroma from which a colour keeps its own hue, and takes no tint.


@dataclass(frozen=True, kw_only=True)
class Ground:
    """How a style treats the setting."""

    light: tuple[float, float] = (60, 93)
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
    "pencil": Ground(light=(78, 98), chroma=1, tint=(0, 0), margin=0.07, wetness=1.4),
    "ink": Ground(light=(86, 100), chroma=1, tint=(0, 0), margin=0.05),
}


def paint_ground(painter: Painter, scene: Scene, view: View, look: Look) -> Layer:
    ground = _GROUNDS.get(look.style, Ground())
    sheet = view.scaled(wash.SIDE / max(view.width, view.height))
    canvas = painter.canvas(sheet.scaled(1 / _COARSE))
    people = scene.map(canvas, "person")
    plate = _plate(scene, canvas, people)
    told = "parts" in painter.details
    parts = np.zeros((*people.shape, len(NAMES)), np.float32) if told else None
    painted = _pale(painter.run(plate, np.zeros((0, 2)), look, parts), ground)
    size, into = (sheet.width, sheet.height), sheet.into(canvas)
    standing = affine.transform(people, into, size)[-1].max() > 0.5
    level = _within_margin(*size, ground.margin, standing)
    colours = affine.transform(painted, into, size, cv2.INTER_CUBIC)
    fade = None if scene.photo.shape[2] == 3 else _kept(scene, sheet)
    return Layer(sheet, wash.brushed(colours, level, ground.wetness), fade=fade)


def _plate(scene: Scene, canvas: View, people: np.ndarray) -> Pixels:
    """The setting in broad shapes, carried on behind the people and beyond the photo."""
    known = (1 - grown(people, 3)) * _kept(scene, canvas)
    plate = filled(np.ascontiguousarray(canvas.cut(scene.photo)[..., :3]), known)
    for _ in range(2):
        plate = cv2.bilateralFilter(cv2.medianBlur(plate, 5), 7, 30, 4)
    return plate


def _pale(painted: Pixels, ground: Ground) -> Pixels:
    light, *hue = cv2.split(to_lab(painted))
    chroma = np.hypot(*hue) + 1e-3
    gain = ground.chroma * np.tanh(_RICHNESS * chroma / ground.chroma) / chroma
    tinted = ramp(chroma, _COLOURFUL, 0)
    hue = [gain * own + tinted * tint for own, tint in zip(hue, ground.tint, strict=True)]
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
