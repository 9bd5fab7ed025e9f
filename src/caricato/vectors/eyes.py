"""Eyes: a white, an iris that looks where the person looks, and a tapered lid."""

from __future__ import annotations

import numpy as np

from caricato.core.arrays import Points
from caricato.expression.level import EYES, patch
from caricato.expression.sketch import curve, oval
from caricato.geometry import curves
from caricato.vectors.colours import INK, WHITE, mixed, to_rgb, usual
from caricato.vectors.marks import DOWN, Colour, Group, Mark, Shape, outlined, tapered
from caricato.vectors.sitter import Sitter

_SHUT = 0.11  # An eye with less height than this, beside its width, is shut.
_OPENING = ((0.11, 0.3, 0.5), (0.23, 0.37, 0.52))  # Such heights in the photo, and as drawn.
_IRIS, _PUPIL, _CATCHLIGHT = 0.275, 0.54, 0.27  # Radii: in eye widths, and then in the iris's.
_MOST_GAZE = 0.24  # In eye widths.
_STEADY, _OWN_GAZE = 0.035, 0.9  # A gaze this little off the middle is drawn straight.
_LARGER = ((3, 1.06), (5, 1.22))  # The heavier the pen, the larger the eye that it needs.
_BROWN = np.array([24, 11, 15])  # The Lab of an iris that is too small or too dark to tell.
_CLEAR_FACE = (60, 130)  # The size in pixels at which a face begins to show its iris, and does.
_SCLERA, _LID_SHADOW = np.array([253, 251, 248]), 0.16
_LID = 1.6  # In widths of the pen.


def draw_eyes(sitter: Sitter) -> Group:
    gaze, iris = _gaze(sitter)
    return Group("eyes", [mark for side in (0, 1) for mark in _eye(sitter, side, gaze, iris)])


def _openness(eye: Points) -> float:
    return float((eye[4:, 1].mean() - eye[1:3, 1].mean()) / max(eye[3, 0] - eye[0, 0], 1e-3))


def _eye(sitter: Sitter, side: int, gaze: float, iris: Colour) -> list[Mark]:
    eye, pen = sitter.points[EYES[side]].copy(), sitter.pen
    eye = mixed(eye.mean(0), eye, larger := np.interp(pen, *zip(*_LARGER, strict=True)))
    width = float(np.linalg.norm(eye[3] - eye[0]))
    outward = slice(None, None, 1 if side else -1)
    if _openness(sitter.level.points[EYES[side]]) < _SHUT:
        line = curve(eye[0], eye[[1, 2, 4, 5]].mean(0), eye[3])[outward]
        return [tapered(line, 1.2 * _LID * pen, INK, 0.6, 0.2)]
    more = (np.interp(_openness(eye), *_OPENING) - _openness(eye)) * width
    eye[1:3, 1] -= 0.8 * more
    eye[4:, 1] += 0.2 * more
    upper, lower = _lid(eye[[0, 1, 2, 3]]), _lid(eye[[0, 5, 4, 3]])
    opening = np.vstack([upper, lower[-2:0:-1]])

    # A turned head's far eye is narrower, and its iris is no smaller.
    radius = _IRIS * larger * np.mean([np.ptp(sitter.points[own, 0]) for own in EYES])
    x = eye[[0, 3], 0].mean() + gaze * width
    top, bottom = (np.interp(x, *lid.T) for lid in (upper, lower))
    radius = max(radius, 0.56 * (bottom - top))
    centre = np.array([x, min((top + bottom) / 2 - 0.05 * radius, bottom - 0.78 * radius)])

    def disc(share: float, shift: tuple[float, float] = (0, 0)) -> Points:
        return oval(centre + radius * np.array(shift), 2 * share * radius, 2 * share * radius)

    glint = (-0.34, max(-0.3, (top - centre[1]) / radius + 0.42))
    ball = [
        Shape([disc(1)], iris),
        outlined(disc(0.97), 0.14 * radius, mixed(iris, INK, 0.75)),
        Shape([disc(_PUPIL)], INK * 0.5, inked=True),
        Shape([np.vstack([upper - (0, 2), upper[::-1] + 0.07 * width * DOWN])], INK, _LID_SHADOW),
        Shape([disc(_CATCHLIGHT, glint)], WHITE),
    ]
    upper, lower = upper[outward], lower[outward]
    flick = upper[-1] + np.array([0.09 if side else -0.09, 0.01]) * width
    lash = curves.smoothed(np.vstack([upper, flick]), 1) - (0, 0.3 * pen)
    room = upper[:, 1].min() - sitter.points[17:27, 1][5 * side : 5 * side + 5].mean()
    fold = upper[3:-2] - (0, min(0.14 * width + 0.4 * pen, 0.42 * room))
    return [
        tapered(fold, 0.5 * pen, sitter.crease),
        Shape([opening], _SCLERA),
        Group(None, ball, [opening]),
        tapered(lower, 0.55 * pen, mixed(sitter.crease, INK, 0.4), 0.75, 0.35),
        tapered(lash, _LID * pen, INK, 0.68, 0.15),
    ]


def _lid(points: Points) -> Points:
    """The cubic through four points."""
    along = np.array([0, 0.33, 0.67, 1])
    t = np.linspace(0, 1, 25)
    lid = np.vander(t, 4) @ np.linalg.solve(np.vander(along, 4), points)
    # Fuller towards the corners, so that the eye is round and not a lozenge.
    chord = points[0] + np.outer(t, points[3] - points[0])
    return chord + (lid - chord) * (4 * t * (1 - t)).clip(0.1)[:, None] ** -0.22


def _gaze(sitter: Sitter) -> tuple[float, Colour]:
    """How far both irises are from the middle, in eye widths, and their colour.

    One answer serves both eyes, so that nobody is given a squint.
    """
    level, tried = sitter.level, np.linspace(-_MOST_GAZE, _MOST_GAZE, 25)
    darkness, rings = np.zeros(len(tried)), []
    for indices in EYES:
        eye = level.points[indices]
        if _openness(eye) < _SHUT:
            continue
        width = eye[3, 0] - eye[0, 0]
        middle = np.array([eye[[0, 3], 0].mean(), eye[[1, 2, 4, 5], 1].mean()])
        where = patch(
            middle - width * np.array([0.5, 0.05]),
            middle + width * np.array([0.5, 0.1]),
            width / 40,
        )
        lab, x = sitter.lab_at(where), (where[0, :, 0] - middle[0]) / width
        off = np.abs(x - tried[:, None])
        weights = (off < 0.19) / 0.38 - (off >= 0.19) * (off < 0.32) / 0.26
        weights -= weights.mean(1, keepdims=True)
        darkness -= width * (weights @ lab[..., 0].mean(0))
        rings.append((lab, off))
    if not rings:
        return 0, INK
    best = int((darkness - 0.25 * np.ptp(darkness) * (tried / _MOST_GAZE) ** 2).argmax())
    colours = [lab[:, (off[best] > 0.06) & (off[best] < 0.16)].reshape(-1, 3) for lab, off in rings]
    clear = np.interp(level.face.frame.size, _CLEAR_FACE, (0.4, 1))
    light, a, b = usual(np.vstack(colours), 25, 70)
    # Skin and lashes bleed into a small iris, and warm it.
    seen = np.array([np.clip(1.15 * light + 6, 20, 58), 1.6 * (a - 2), 1.7 * (b - 2)])
    told = np.interp(light, (8, 22), (0, 1)) * np.interp(clear, (0.4, 0.7), (0.6, 1))
    iris = mixed(_BROWN, seen.clip((0, -14, -26), (100, 15, 26)), told) * (
        1,
        sitter.colourful,
        sitter.colourful,
    )
    return float(
        _OWN_GAZE * clear * np.sign(tried[best]) * max(abs(tried[best]) - _STEADY, 0)
    ), to_rgb(iris)
