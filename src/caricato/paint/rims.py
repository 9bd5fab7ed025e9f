"""Finding glasses: the pair of smooth rims that best follows the photo's edges round the eyes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from caricato.core import parts
from caricato.core.arrays import Points
from caricato.core.lab import LUMA
from caricato.expression import eyes
from caricato.expression.sketch import curve
from caricato.faces.level import EYES, LevelFace, patch
from caricato.geometry import affine
from caricato.geometry.blend import blur, grown

_STEP = 0.006  # Of the grid that is searched, in sizes of the face.
_ROUND = np.linspace(0, 2 * np.pi, 48, endpoint=False)
# A rim's measures, in distances between the eyes: the usual value, and how far it may stray.
_MEASURES = {
    "inner": (0.38, 0.06),
    "outer": (0.46, 0.1),
    "top": (0.19, 0.1),
    "bottom": (0.35, 0.15),
    "squareness": (2.9, 0.9),
    "droop": (0.12, 0.2),
    "slant": (0, 0.12),
    "aside": (0, 0.14),
    "tilt": (0, 0.04),
}
_TRIES, _BEST, _ROUNDS = 400, 30, 6
_STRAYING = 0.035  # What it costs a rim to be unusual, beside a fit that runs from 0 to 1.
_LEAST_FIT = 0.1  # Wrinkles follow a rim too, and count against it.
_DARK_LENS, _PLAIN_FIT = 0.48, 0.45  # The share of light that passes, in a rim that fits this well.
_ARCH = 0.12
_EDGE = 0.05  # The change in the logarithm of light, over a step, that counts as a full edge.


class Glasses(NamedTuple):
    rims: np.ndarray
    """2 × count × 2, in the level face. Each starts at its outer side, and runs downward."""
    dark: bool
    plain: bool
    """Whether they lie on clear edges all round."""


def find_glasses(level: LevelFace) -> Glasses | None:
    if eyes.glasses(level) <= 0.5:
        return None
    centres = np.array([level.points[eye].mean(0) for eye in EYES])
    low = centres.min(0) - 0.35
    where = patch(low, centres.max(0) + 0.35, _STEP)
    light = blur(np.log(level.colours(where) @ LUMA + 25), 0.9)
    eye, brow = (
        grown(level.chance(left, where) + level.chance(right, where), reach)
        for (left, right), reach in ((parts.EYES, 4), (parts.BROWS, 2))
    )
    slopes = cv2.merge([cv2.Sobel(light, cv2.CV_32F, *order) / 8 for order in ((1, 0), (0, 1))])
    x, y = cv2.split(slopes / np.hypot(np.linalg.norm(slopes, axis=2), _EDGE)[..., None])
    weight = (1 - eye) * (1 - 0.6 * brow)
    edges = blur(cv2.merge([weight * (x * x - y * y), weight * 2 * x * y]), 1.3)

    usual_rim, stray = np.array(list(_MEASURES.values())).T
    rng, middle, spread = np.random.default_rng(0), np.zeros(len(stray)), 0.6
    for _ in range(_ROUNDS):
        tried = (middle + spread * rng.standard_normal((_TRIES, len(stray)))).clip(-1, 1)
        rims = _rims(level, usual_rim + stray * tried)
        along = (np.roll(rims, 1, 2) - np.roll(rims, -1, 2)) @ (1, 1j)
        across = -((along / np.abs(along)) ** 2).reshape(_TRIES, -1)
        found = affine.sample(edges, ((rims - low) / _STEP).reshape(_TRIES, -1, 2).astype("f4"))
        followed = found[..., 0] * across.real + found[..., 1] * across.imag
        best = np.argsort(_STRAYING * (tried**2).mean(1) - followed.mean(1))[:_BEST]
        middle, spread = tried[best].mean(0), 1.15 * tried[best].std(0)
    pair = rims[best[0]]

    def on_rims(values: np.ndarray, scale: float) -> np.ndarray:
        scaled = scale * pair + (1 - scale) * pair.mean(1, keepdims=True)
        return affine.sample(values, ((scaled - low) / _STEP).astype(np.float32))

    # Every face has edges along its brows, so the lower half of a rim is what tells.
    fit = followed[best[0]].reshape(2, -1)[:, 2:24].mean()
    if fit - np.median(on_rims(np.hypot(x, y), 1.45)[:, 6:16]) / 2 < _LEAST_FIT:
        return None
    through = np.exp(np.percentile(on_rims(light, 0.72), 60, axis=1)).mean() - 25
    passed = through / level.skin_level
    dark = eyes.behind_dark_lenses(level) or (passed < _DARK_LENS and fit > _PLAIN_FIT)
    return Glasses(pair, bool(dark), bool(fit > _PLAIN_FIT))


def bridge_of(rims: Sequence[Points] | np.ndarray) -> Points:
    """An arch from one rim to the other."""
    left, right = (rim[len(rim) * 9 // 16] for rim in rims)
    return curve(left, (left + right) / 2 + _ARCH * (right - left)[::-1] * (1, -1), right)


def _rims(level: LevelFace, measures: np.ndarray) -> np.ndarray:
    """count × 2 × points × 2: a rounded box round each eye, mirrored, the far one narrower."""
    inner, outer, top, bottom, squareness, droop, slant, aside, tilt = measures.T[..., None]
    cos, sin = np.cos(_ROUND), np.sin(_ROUND)
    radius = (np.abs(cos) ** squareness + np.abs(sin) ** squareness) ** (-1 / squareness)
    u, v = radius * cos, radius * sin
    # The lower half leans away from the nose.
    x = (outer - inner) / 2 + (outer + inner) / 2 * (
        u + droop * (v + 0.5).clip(0) ** 2 * (0.35 - u) / 2.25
    )
    y = (bottom - top) / 2 + (bottom + top) / 2 * v + slant * x
    widths = np.array([np.ptp(level.points[eye, 0]) for eye in EYES])
    rims = [
        level.points[eye].mean(0)
        + level.eye_distance * np.stack([way * x * share + aside, y + way * tilt], -1)
        for eye, way, share in zip(EYES, (-1, 1), widths / widths.mean(), strict=True)
    ]
    return np.stack(rims, 1)
