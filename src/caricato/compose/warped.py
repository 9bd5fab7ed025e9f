"""A photo with its heads reshaped, which can be rendered through any view."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from caricato.core.arrays import Pixels, Points
from caricato.faces.face import Face
from caricato.geometry import affine, head
from caricato.geometry.view import View
from caricato.geometry.warp import Warp
from caricato.shape.reshape import reshape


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
        """Changes one head after another."""
        heads, warps = {face: head.rig(face.dense) for face in faces}, []
        for face, change in changes.items():
            warp = reshape(face, change.push, change.wanted)
            if warp.shift.any():
                heads[face] = warp.forward(heads[face])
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
