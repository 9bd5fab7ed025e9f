"""A cut-out that follows a jaw, so that a face with a new expression need not be cut out again."""

from __future__ import annotations

import cv2
import numpy as np

from caricato.core import landmarks
from caricato.core.arrays import Points
from caricato.faces.cutout import Cutout, Name, Whole
from caricato.faces.face import Face
from caricato.geometry import affine
from caricato.geometry.blend import ramp

_SETTLES = (0.4, 0.08)  # Below the chin, in sizes of the face: nothing moves, and all does.
_STARTS = (-0.6, -0.35)  # And above it.


class MovedCutout(Cutout):
    def __init__(self, cutout: Cutout, before: Face, after: Face) -> None:
        self.scanner, self._scans = cutout.scanner, cutout._scans
        self._cutout, self._upright = cutout, before.upright
        old, new = (affine.apply(self._upright, f.dense[landmarks.JAW]) for f in (before, after))
        order = old[:, 0].argsort()
        self._across, self._drops = old[order, 0], (new - old)[order, 1]
        self._down = affine.invert(self._upright)[:, 1].astype(np.float32)

    def at(self, name: Name, where: np.ndarray, fine: bool = False) -> np.ndarray:
        return self._cutout.at(name, where - self._shift(where), fine)

    def outline(self, name: Whole) -> Points:
        points = self._cutout.outline(name)
        return points + self._shift(points[None].astype(np.float32))[0] if len(points) else points

    def _shift(self, where: np.ndarray) -> np.ndarray:
        x, y = cv2.split(cv2.transform(where, self._upright))
        drop = np.interp(x, self._across, self._drops).astype(np.float32)
        drop *= ramp(y, *_STARTS) * ramp(y, *_SETTLES)
        return cv2.merge([drop * share for share in self._down])
