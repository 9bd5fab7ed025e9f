"""The nose: its wings, its underside and one side of its bridge."""

from __future__ import annotations

import numpy as np

from caricato.core import parts
from caricato.core.arrays import Points
from caricato.expression.level import patch
from caricato.geometry import curves
from caricato.vectors.colours import INK, mixed, toned
from caricato.vectors.marks import Group, Mark, Shape, dab, tapered
from caricato.vectors.sitter import Sitter

_FLARE = (0.015, 0.055)  # How far a wing reaches past its landmark, in sizes of the face.
_TURNED = 0.22  # Past this turn, the bridge's far side is an outline.


def wings_of(sitter: Sitter) -> Points:
    """The widest place of each wing, on the canvas."""
    p, wings = sitter.level.points, []
    for base, way in ((p[31], -1), (p[35], 1)):
        where = patch(base - (0.08, 0.06), base + np.array([0.08, -0.01]), 0.004)
        beyond = way * (where[0, :, 0] - base[0]) > 0
        flare = 0.004 * sitter.level.chance(parts.NOSE, where)[:, beyond].sum(1).max()
        wings.append(base + np.array([way * np.clip(flare, *_FLARE), -0.035]))
    return sitter.drawn(np.array(wings))


def draw_nose(sitter: Sitter, wings: Points, dark_side: int) -> Group:
    """`dark_side` is -1 if the shadow falls on the left, and 1 if on the right."""
    p, pen = sitter.points, sitter.pen
    line = mixed(sitter.crease, INK, 0.55)
    half, tip = (wings[1, 0] - wings[0, 0]) / 2, p[30]
    way = int(np.sign(sitter.turn)) if abs(sitter.turn) > _TURNED else dark_side

    def beside(point: Points, across: float, down: float = 0) -> Points:
        return point + half * np.array([across, down])

    bridge = [
        beside(p[27], 0.42 * way, 0.1),
        beside(p[28], 0.33 * way),
        beside(p[29], 0.42 * way),
        beside(tip, 0.58 * way, -0.15),
    ]
    side = curves.spline(np.array(bridge))
    under = curves.spline(np.array([wings[0], p[31], beside(p[33], 0, 0.16), p[35], wings[1]]))
    over = curves.spline(
        np.array(
            [
                wings[1],
                beside(p[34], 0.1, -0.28),
                (tip + 1.4 * p[33]) / 2.4,
                beside(p[32], -0.1, -0.28),
                wings[0],
            ]
        )
    )
    marks: list[Mark] = [
        Shape([np.vstack([under, over[1:-1]])], sitter.shade),
        dab(beside(side, 0.1 * way), 0.3 * half, sitter.shade, 0.7),
        dab(
            curves.spline(
                np.array(
                    [
                        beside(p[29], -0.08 * way, -0.1),
                        beside((p[29] + tip) / 2, -0.08 * way, -0.1),
                        beside(tip, -0.08 * way, -0.05),
                    ]
                )
            ),
            0.2 * half,
            toned(sitter.skin, 6, 0.92),
            0.75,
        ),
    ]
    marks.append(
        tapered(side, 0.7 * pen, line, 0.7)
        if abs(sitter.turn) > _TURNED
        else tapered(side[5:-3], 0.45 * pen, None)
    )
    for wing, base, inner, way in ((wings[0], p[31], p[32], -1), (wings[1], p[35], p[34], 1)):
        arc = [
            beside(wing, -0.17 * way, -0.36),
            beside(wing, -0.02 * way, -0.1),
            beside(wing, -0.02 * way, 0.13),
            beside(base, 0.03 * way, 0.02),
        ]
        marks.append(tapered(curves.spline(np.array(arc)), 0.85 * pen, line, 0.6))
        nostril = [
            beside(base, -0.1 * way, -0.05),
            beside((base + inner) / 2, -0.1 * way, -0.13),
            beside(inner, -0.16 * way, -0.02),
        ]
        marks.append(tapered(curves.spline(np.array(nostril)), max(0.14 * half, pen), line, 0.35))
    base = [beside(p[32], 0.05, -0.05), beside(p[33], 0, 0.02), beside(p[34], -0.05, -0.05)]
    marks.append(tapered(curves.spline(np.array(base)), 0.7 * pen, line))
    return Group("nose", marks)
