"""The quiet ground: the photo's own setting as a pale wash, with the people left out."""

from __future__ import annotations

import cv2
import numpy as np

from caricato.compose import wash
from caricato.compose.scene import Scene
from caricato.core.arrays import Pixels
from caricato.geometry import affine
from caricato.geometry.blend import filled, grown, ramp
from caricato.geometry.view import View
from caricato.paint.layer import Layer
from caricato.paint.painter import Look, Painter
from caricato.paint.parts import NAMES

_COARSE = 2.5  # The setting is painted this many times smaller than the wash that it becomes.
_LIGHTEST, _DARKEST = 93, 60  # L* of what was white, and of what was black.
_RICHNESS, _MOST_CHROMA = 1.1, 28
_TINT = (-5, -13)  # The a* and b* of the blue that stands for grey and for darkness.
_MARGIN = 0.07  # Bare paper round the wash, as a share of the picture's shorter side, twice over.


def paint_ground(painter: Painter, scene: Scene, view: View, look: Look) -> Layer:
    sheet = view.scaled(wash.SIDE / max(view.width, view.height))
    canvas = painter.canvas(sheet.scaled(1 / _COARSE))
    seen = canvas.cut(scene.photo)
    known = (1 - grown(scene.map(canvas, "person"), 3)) * (
        affine.inset(scene.photo, canvas.grid()) > 0
    )
    known = known * _kept(scene, canvas) if seen.shape[2] == 4 else known
    plate = filled(np.ascontiguousarray(seen[..., :3]), known)
    for _ in range(2):
        plate = cv2.bilateralFilter(cv2.medianBlur(plate, 5), 7, 30, 4)
    parts = (
        np.zeros((*plate.shape[:2], len(NAMES)), np.float32) if "parts" in painter.details else None
    )
    painted = _pale(painter.run(plate, np.zeros((0, 2)), look, parts))
    size, into = (sheet.width, sheet.height), sheet.into(canvas)
    level = ramp(affine.inset(np.empty(size[::-1]), affine.grid(*size)), 0, _MARGIN * min(size))
    colours = wash.brushed(affine.transform(painted, into, size, cv2.INTER_CUBIC), level)
    return Layer(sheet, colours, fade=None if seen.shape[2] == 3 else _kept(scene, sheet))


def _pale(painted: Pixels) -> Pixels:
    light, *hue = cv2.split(cv2.cvtColor(painted / np.float32(255), cv2.COLOR_RGB2Lab))
    chroma = np.hypot(*hue) + 1e-3
    gain = _MOST_CHROMA * np.tanh(_RICHNESS * chroma / _MOST_CHROMA) / chroma
    tinted = ramp(chroma, 20, 0) * (chroma.max() > 2)
    hue = [gain * own + tinted * tint for own, tint in zip(hue, _TINT, strict=True)]
    light = _DARKEST + (_LIGHTEST - _DARKEST) * np.sqrt(light / 100)
    return cv2.convertScaleAbs(cv2.cvtColor(cv2.merge([light, *hue]), cv2.COLOR_Lab2RGB), alpha=255)


def _kept(scene: Scene, view: View) -> np.ndarray:
    """What was transparent in the photo stays so."""
    inside = affine.inset(scene.photo, view.grid()) > 0
    return inside * view.cut(scene.photo)[..., 3] / np.float32(255)
