"""Beards and moustaches, which are darker, greyer or rougher than the cheeks."""

from __future__ import annotations

import numpy as np

from caricato.core import parts
from caricato.expression.level import LUMA, blur
from caricato.geometry import curves
from caricato.geometry.blend import grown
from caricato.vectors import strokes
from caricato.vectors.colours import INK, mixed, to_lab, to_rgb, toned, usual
from caricato.vectors.marks import Group, Mark, Shape, outlined, tapered
from caricato.vectors.patches import area, evened
from caricato.vectors.sitter import FACE, Sitter

# Each sign is a logarithm of a ratio to the cheeks: its weight, and the most that it counts.
_WEIGHTS, _MOST = np.array([1, 7, 1], np.float32), np.array([1, 0.2, 1.2], np.float32)
_SURE = 1.5  # What the signs must add up to, over the lip or the chin. Shadows give less.
_EDGE = 1.0  # Where a beard then ends.
_STUBBLE, _FULL = 14, 30  # How far its colour is from the skin's, in Lab.


def find_beard(sitter: Sitter, face: np.ndarray) -> np.ndarray:
    """A map that is above one half on facial hair. `face` is where there can be any."""
    p, lips = sitter.points, sitter.chance(*parts.LIPS, parts.INNER_MOUTH, parts.NOSE)
    skin = (face > 0.5) & (grown(lips, 1) < 0.4)

    def zone(*corners: np.ndarray) -> np.ndarray:
        return (sitter.mask(np.array(corners)) > 0.5) & skin

    drop = np.array([0, 0.06 * FACE])
    cheeks = zone(p[41] + drop, p[31], (p[2] + p[31]) / 2) | zone(
        p[46] + drop, p[35], (p[14] + p[35]) / 2
    )
    lip = [zone(*p[[31, 32, 50, 48]]), zone(*p[[35, 34, 52, 54]])]
    chin = [zone((p[57] + p[8]) / 2, p[8], p[a], (p[a] + p[b]) / 2) for a, b in ((7, 58), (9, 56))]
    found = np.zeros_like(face)
    if not cheeks.any():
        return found
    levels = sitter.pixels + np.float32(12)
    light = np.log(levels @ LUMA)
    rough = np.log(np.abs(blur(light, 0.5) - blur(light, 1.4)) + 0.004)
    signs = np.dstack([-light, np.log(levels[..., 1] / levels[..., 0]) - 0.02, rough])
    signs -= np.median(signs[cheeks], 0) + np.float32([0, 0.02, 0])

    def strength(halves: list[np.ndarray]) -> float:
        if not all(half.any() for half in halves):
            return 0
        sides = [np.median(signs[half], 0).clip(0, _MOST) @ _WEIGHTS for half in halves]
        return float(0.65 * min(sides) + 0.35 * max(sides))

    on_lip, on_chin = strength(lip), strength(chin)
    if max(on_lip, on_chin) < _SURE:
        return found
    hairy = np.dstack([evened(sign, skin, 0.022 * FACE) for sign in signs.transpose(2, 0, 1)])
    hairy = hairy.clip(0, _MOST) @ _WEIGHTS
    if on_lip > _EDGE:
        out = np.array([0.04 * FACE, 0.02 * FACE])
        top = curves.spline(
            np.array(
                [
                    p[48] + out * (-1, 1),
                    p[31] + out * (-1.2, 0.8),
                    p[33],
                    p[35] + out * (1.2, 0.8),
                    p[54] + out,
                ]
            )
        )
        found = sitter.mask(np.vstack([top, p[[64, 62, 60]]]), 2) * (
            0.5 + hairy - 0.45 * on_lip
        ).clip(0, 1)
    if on_chin > _EDGE + 0.2 * (on_chin < _SURE):
        cheek = [p[1], (2 * p[3] + p[48]) / 3, p[48], p[66], p[54], (2 * p[13] + p[54]) / 3, p[15]]
        below = p[15:0:-1] + 0.6 * (p[15:0:-1] - p[30])
        reach = sitter.mask(np.vstack([curves.spline(np.array(cheek)), below]), 2)
        found = np.maximum(found, reach * (0.5 + hairy - max(0.6 * on_chin, _EDGE)).clip(0, 1))
    return blur(found.astype(np.float32), 0.012 * FACE)


def draw_beard(sitter: Sitter, level: np.ndarray) -> Group:
    """Stubble is a tint with short ticks; a full beard has its own colour and an edge."""
    pen, inside = sitter.pen, level > 0.5
    rings = area(level, pen, 25)
    if not rings:
        return Group("beard", [])
    seen = sitter.lab[
        inside & (sitter.chance(*parts.LIPS, parts.INNER_MOUTH) < 0.5) | (level == level.max())
    ]
    change = usual(seen, 15, 75) - sitter.skin_lab
    full = np.linalg.norm(change * (1, 2, 1)) > _FULL
    light, a, b = to_lab(sitter.skin) + change
    colour = to_rgb((max(light, 14), 0.75 * max(a, 0), 0.8 * max(b, 0)))
    if change[0] > -22 and change[1] < -0.45 * sitter.skin_lab[1]:  # Grey hair in the face's shade.
        colour = to_rgb(
            (min(to_lab(sitter.skin)[0] + 12, 88), 2 * sitter.colourful, 7 * sitter.colourful)
        )
    x, y = sitter.grid
    angle = np.arctan2(y - sitter.points[27, 1], x - sitter.points[33, 0])
    texture = blur(sitter.lab[..., 0], 3) - blur(sitter.lab[..., 0], 1)
    within = grown(inside.view(np.uint8), -0.5 * pen) * (10 + texture.clip(-5, 5))
    ticks = strokes.follow(
        within,
        angle,
        start=10,
        stop=1,
        apart=2.6 * pen,
        shortest=0,
        longest=(5 if full else 2.8) * pen,
        pull=0,
    )
    marks: list[Mark] = [Shape(rings, colour, 1 if full else 0.7)]
    marks += [tapered(tick, 0.5 * pen, mixed(toned(colour, -16), INK, 0.15)) for tick in ticks]
    if full:
        marks += [outlined(ring, 0.45 * pen, None) for ring in rings]
    return Group("beard", marks)
