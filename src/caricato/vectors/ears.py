"""Ears, drawn as far as skin shows beside the jaw."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from caricato.core.arrays import Points
from caricato.geometry import curves
from caricato.vectors.colours import INK, mixed
from caricato.vectors.marks import Group, Mark, dab, tapered
from caricato.vectors.sitter import FACE, Sitter

# In sizes of the face:
_WIDTH, _HEIGHT = (0.04, 0.16), (0.27, 0.38)  # A narrower ear is not drawn.
_LEAST_SHOWN = 0.11
# Outward from the jaw, and down, in the ear's width and height.
_RIM = np.array(
    [
        (-0.5, 0.25),
        (0.1, 0.07),
        (0.6, 0),
        (0.98, 0.18),
        (0.95, 0.5),
        (0.72, 0.8),
        (0.35, 1),
        (-0.5, 0.92),
    ]
)
_FOLD = np.array([(0.15, 0.27), (0.48, 0.17), (0.66, 0.3), (0.58, 0.52), (0.3, 0.72)])


class Ear(NamedTuple):
    rim: Points
    fold: Points
    width: float
    """Negative on the left."""


def find_ears(sitter: Sitter, beside: np.ndarray) -> list[Ear]:
    """`beside` is the skin outside the jaw."""
    (x, y), ears = sitter.grid, []
    for edge, way in ((sitter.jaw[:40], -1), (sitter.jaw[:-41:-1], 1)):
        out = way * (x - np.interp(y[:, :1], edge[:, 1], edge[:, 0]))
        level = (y > edge[0, 1] - 0.12 * FACE) & (y < edge[0, 1] + 0.36 * FACE)
        widths = ((beside > 0.5) & level & (out > 0) & (out < 1.3 * _WIDTH[1] * FACE)).sum(1)
        rows = np.flatnonzero(widths > _WIDTH[0] * FACE)
        if len(rows) < _LEAST_SHOWN * FACE:
            continue
        width = np.clip(1.1 * np.percentile(widths[rows], 80), 0.07 * FACE, _WIDTH[1] * FACE)
        height = np.clip(1.15 * np.ptp(rows), *np.multiply(_HEIGHT, FACE))
        top = min(rows[-1] + 0.03 * FACE - height, edge[0, 1] + 0.03 * FACE)
        rim, fold = (curves.spline(own) * (way * width, height) + (0, top) for own in (_RIM, _FOLD))
        for line in (rim, fold):
            line[:, 0] += curves.smoothed(np.interp(line[:, 1], edge[:, 1], edge[:, 0]), 3)
        ears.append(Ear(rim, fold, way * width))
    return ears


def draw_ears(sitter: Sitter, ears: list[Ear]) -> Group:
    """What lies within them. Their rims are part of the head's outline."""
    marks: list[Mark] = []
    for _, fold, width in ears:
        marks.append(dab(fold[4:] - (0.2 * width, 0), 0.4 * abs(width), sitter.shade))
        marks.append(tapered(fold, 0.65 * sitter.pen, mixed(sitter.crease, INK, 0.2), 0.3))
    return Group("ears", marks)
