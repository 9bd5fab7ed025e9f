"""Drawing glasses and sunglasses."""

from __future__ import annotations

import numpy as np

from caricato.core.arrays import Points
from caricato.faces.level import EYES, patch
from caricato.geometry import affine
from caricato.paint.rims import Glasses, bridge_of
from caricato.vectors.colours import INK, WHITE, Colour, mixed, to_rgb, usual
from caricato.vectors.marks import Group, Mark, Shape, Stroke, dabs, tapered
from caricato.vectors.sitter import FACE, Sitter

_STEP = 0.006
_THICKNESS = (0.7, 1.9)  # In widths of the pen.
_ROOM = 0.045  # Between a drawn eye and its rim, in sizes of the face.
_GLEAMS = ((0, 0.13), (1, 0.05))  # Which streak, and its share of the lens's width.
_LENS = np.array([40, 42, 54])


def draw_glasses(sitter: Sitter, glasses: Glasses) -> Group:
    pen, p = sitter.pen, sitter.points
    room = -_ROOM if glasses.dark else _ROOM
    rims = [_roomy(sitter, rim, eye, room) for rim, eye in zip(glasses.rims, EYES, strict=True)]
    colour, width = (INK, 1.3 * pen) if glasses.dark else _frame(sitter, glasses.rims)
    marks: list[Mark] = [tapered(bridge_of(rims), width, colour, ends=1)]
    for rim, ear, way in zip(rims, p[[0, 16]], (-1, 1), strict=True):
        hinge = rim[len(rim) * 15 // 16]
        if way * (ear[0] - hinge[0]) > pen:
            arm = np.linspace(hinge, (ear[0], (ear[1] + hinge[1]) / 2), 6)
            marks.append(tapered(arm, 1.1 * width, colour, 0.1, 0.7))
        low, span = rim.min(0), np.ptp(rim, axis=0)
        streaks = [low + span * np.linspace((x + 0.25, 0.15), (x, 0.85), 9) for x in (0.15, 0.36)]
        if glasses.dark:
            marks.append(Shape([rim], _LENS, inked=True))
            gleam = mixed(_LENS, WHITE, 0.3)
            marks += [dabs([streaks[at]], wide * span[0], gleam) for at, wide in _GLEAMS]
        else:
            marks.append(Shape([rim], WHITE, 0.06))
        line = np.vstack([rim, rim[:2]])
        heavier = 1 + 0.25 * (0.5 - (line[:, 1] - low[1]) / span[1])
        marks.append(Stroke(line, width * heavier, colour))
    return Group("glasses", marks)


def _roomy(sitter: Sitter, rim: Points, eye: np.ndarray, room: float) -> Points:
    """A rim on the canvas. It keeps its own form, and makes room for an eye that has grown."""
    drawn = sitter.drawn(rim)
    own = np.column_stack([rim, np.ones(len(rim))])
    drawn = own @ np.linalg.lstsq(own, drawn)[0]
    low, high, lids = drawn.min(0), drawn.max(0), sitter.points[eye]
    around = FACE * room * np.array([0.5, 1])
    start, end = np.minimum(low, lids.min(0) - around), np.maximum(high, lids.max(0) + around)
    return start + (drawn - low) * (end - start) / (high - low)


def _frame(sitter: Sitter, rims: np.ndarray) -> tuple[Colour, float]:
    """Its colour and width. The more a rim darkens the face, the thicker it is drawn."""
    scales = np.linspace(0.85, 1.25, 17)[:, None, None, None]
    where = mixed(rims.mean(1, keepdims=True), rims, scales).reshape(len(scales), -1, 2)
    around = patch(where.min((0, 1)), where.max((0, 1)), _STEP)
    lab = affine.sample(sitter.lab_at(around), ((where - around[0, 0]) / _STEP).astype(np.float32))
    darkest = lab[lab[..., 0].argmin(0), np.arange(lab.shape[1])]
    light, a, b = usual(darkest, 10, 60)
    depth = 1 - np.median(darkest[:, 0]) / max(sitter.skin_lab[0], 1)
    colour = to_rgb((min(0.8 * light + 4, 32), 0.8 * a, 0.7 * b))
    return colour, float(sitter.pen * np.interp(depth, (0.35, 0.8), _THICKNESS))
