"""A photo with its heads reshaped, which can be rendered through any view."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from caricato.core import landmarks
from caricato.core.arrays import Pixels, Points
from caricato.faces.face import Face
from caricato.geometry import affine, head
from caricato.geometry.view import View
from caricato.geometry.warp import Warp, fit_warp
from caricato.shape import exaggerate

_PINNED = np.union1d(landmarks.PUBLIC, landmarks.CONTOUR[::2])


@dataclass(frozen=True)
class Change:
    """What is done to one head."""

    push: np.ndarray
    """An amount for each trait."""
    wanted: Points | None = None
    """Where its 17 landmarks must then go."""


@dataclass(frozen=True, eq=False)
class Warped:
    photo: Pixels
    warps: Sequence[Warp]
    heads: Mapping[Face, Points]
    """Where each face's rig is now."""

    @classmethod
    def of(cls, photo: Pixels, faces: Sequence[Face], changes: Mapping[Face, Change]) -> Warped:
        """Changes one head after another, each time holding the other `faces` still."""
        canvas = (photo.shape[1], photo.shape[0])
        heads, warps = {face: head.rig(face.dense) for face in faces}, []
        for face, change in changes.items():
            rig, size = heads[face], face.frame.size
            near = [
                other for other in faces if other is not face and other.frame.gap(face.frame) < 4
            ]
            others = [heads[other] for other in near]
            target = exaggerate.aim(rig, change.push, canvas, others)
            if change.wanted is not None:
                target = exaggerate.steer(target, change.wanted)
            if np.abs(target - rig).max() < 0.02:
                continue
            free = _free(rig, others, canvas, size) & _free(target, others, canvas, size)
            if not free.any():
                continue
            pins = [other[_PINNED] for other in others]
            warp = fit_warp(
                rig[free], target[free], size, canvas, np.vstack(pins) if pins else None
            )
            heads[face] = warp.forward(rig)
            warps.append(warp)
        return cls(photo, warps, heads)

    def origins(self, view: View) -> np.ndarray:
        """Where in the photo each pixel of a view comes from."""
        where = view.grid()
        for warp in reversed(self.warps):
            # Earlier warps have moved the positions, so a coarse look finds those in its extent.
            low, high = warp.extent()
            step = int(np.clip((high - low).min() * view.scale / 16, 1, 16))
            x, y = where[::step, ::step].transpose(2, 0, 1)
            inside = (x >= low[0]) & (x <= high[0]) & (y >= low[1]) & (y <= high[1])
            left, top, width, height = cv2.boundingRect(inside.astype(np.uint8))
            if width:
                rows = slice(max(top - 1, 0) * step, (top + height) * step)
                part = where[rows, max(left - 1, 0) * step : (left + width) * step]
                part += warp.shift_at(part)
        return where

    def forward(self, points: Points) -> Points:
        for warp in self.warps:
            low, high = warp.extent()
            moves = ((points >= low) & (points <= high)).all(1, keepdims=True)
            points = np.where(moves, warp.forward(points), points)
        return points

    def render(self, view: View) -> Pixels:
        # Enlarged features need more of the photo's detail than the view's own scale would keep.
        quality = cv2.INTER_CUBIC if view.scale > 0.9 else cv2.INTER_LINEAR
        return affine.sample(self.photo, self.origins(view), 1.3 * view.scale, quality)


def _free(rig: Points, others: list[Points], canvas: tuple[int, int], size: float) -> np.ndarray:
    """Which points may steer: none off the picture, and of the guessed ones none on a neighbour."""
    guessed = np.arange(len(rig)) >= landmarks.COUNT
    margin = np.where(guessed, 0.08 * size, 0)[:, None]
    free = ((rig > margin) & (rig < np.array(canvas) - 1 - margin)).all(1)
    for other in others:
        distance = np.linalg.norm(rig[:, None] - other[: landmarks.COUNT], axis=2).min(1)
        free &= ~guessed | (distance > 0.3 * size)
    return free
