"""Letting a body dissolve into the ground where it is unclear what belongs to it.

A hard edge there would bite an arm off, or pin a piece of the room to it. Artists lose such edges.
Companions, who have no matte of their own, are painted in the same way.
"""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from caricato.compose.scene import Scene
from caricato.compose.wash import clouds
from caricato.geometry import affine
from caricato.geometry.blend import grown, ramp
from caricato.geometry.view import View

_CELLS = 24  # Across a face as it is photographed. The lengths below are in these cells.
_DOUBTFUL = (0.08, 0.85)  # The chances of a person between which the cutter is in doubt.
_NARROWEST = 2  # Doubt that reaches less far to each side is only the width of an edge.
_SPREAD, _SOFTNESS = 3, 1.2
_DRY_BRUSH, _BRISTLE = (
    0.3,
    9,
)  # How much the paint breaks up as it ends, in marks of so many pixels.
_SHOWN = (0.07, 0.5)  # The chances at which paint begins to show, and covers the ground.


class LostEdges(NamedTuple):
    zone: np.ndarray
    """1 where edges are lost, and 0 where they are drawn."""
    cover: np.ndarray
    """How much of the paint shows there."""

    def widened(self, shape: np.ndarray) -> np.ndarray:
        """A silhouette that takes in the whole zone."""
        return np.maximum(shape, ramp(self.zone, 0.1, 0.3))

    def fade(self, shape: np.ndarray) -> np.ndarray:
        """How much of the widened silhouette shows."""
        shown = shape + self.zone * (self.cover - shape)
        return 1 + ramp(self.zone, 0, 0.1) * (shown - 1)


def lost_edges(scene: Scene, canvas: View) -> LostEdges | None:
    """None if every edge is clear."""
    face = max(face.frame.size for face in scene.people)
    coarse = canvas.scaled(min(_CELLS / face / canvas.scale, 1))
    chance = scene.map(coarse, "likely")
    doubt = ((chance > _DOUBTFUL[0]) & (chance < _DOUBTFUL[1])).astype(np.float32)
    if scene.companions:
        others = scene.companions.over(coarse)
        doubt = np.maximum(doubt, (others > _DOUBTFUL[0]) & (chance < _DOUBTFUL[1]))
        chance = np.maximum(chance, others)
    where = coarse.grid()
    for head in scene.heads:
        doubt *= 1 - head.lifted_at(where) * grown(head.matte_at(where), 3 * _SPREAD)
    if not (doubt := grown(doubt, -_NARROWEST)).any():
        return None
    zone = cv2.GaussianBlur(grown(doubt, _NARROWEST + _SPREAD), (0, 0), _SPREAD / 2)
    cover = cv2.GaussianBlur(ramp(chance, *_SHOWN), (0, 0), _SOFTNESS)
    size = canvas.width, canvas.height
    zone, cover = (affine.resize(values, *size).clip(0, 1) for values in (zone, cover))
    dry = cover + _DRY_BRUSH * cover * (1 - cover) * clouds(
        canvas.width, canvas.height, _BRISTLE, 5
    )
    for seen in scene.heads_in(canvas):
        zone[seen.at] = zone[seen.at] * (1 - cv2.blur(grown(seen.matte, 4), (5, 5)))
    return LostEdges(zone, ramp(dry, 0.1, 0.8))
