"""Reading the face in a box."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np

from caricato.core import parts
from caricato.core.arrays import Pixels
from caricato.faces.face import Face
from caricato.geometry import affine, head, lens
from caricato.geometry.box import Box
from caricato.weights.model import Model

_LOOKS = 3
_HOPELESS = 0.02


class Reader:
    def __init__(self, model: Model) -> None:
        self.model = model

    def read(self, image: Pixels, box: Box) -> Face:
        """One look at an RGB picture through `box`."""
        view = lens.look(image, box, self.model.details("reader")["size"])
        maps, points, score = self.model.run("reader", views=view[None])
        dense = lens.to_picture(box, points[0].astype(float))
        return Face(dense, float(score[0]), box, maps[0], _focus(view))

    def reflect(self, image: Pixels, face: Face) -> Face:
        """A surer reading: the mean of this one and one of its mirror image."""
        view = face.view
        box = replace(view, x=image.shape[1] - 1 - view.x, angle=-view.angle)
        other = self.read(cv2.flip(image, 1), box)
        dense = head.mirrored(other.dense, image.shape[1])
        maps = other.maps[:, ::-1, [*parts.MIRRORED, len(parts.PARTS)]]
        return replace(face, dense=(face.dense + dense) / 2, maps=(face.maps + maps) / 2)

    def settle(self, image: Pixels, box: Box) -> Face:
        """Looks again, through the box of the landmarks found, while that is another box."""
        face = self.read(image, box)
        for _ in range(_LOOKS - 1):
            drift = np.linalg.norm(face.frame.corners() - face.view.corners(), axis=1).mean()
            if drift < 0.11 * face.view.size or face.score < _HOPELESS:
                break
            face = self.read(image, face.frame)
        return face


def _focus(view: Pixels) -> float:
    rim = round(0.28 * len(view))
    grey = affine.resize(view[rim:-rim, rim:-rim, 1], 56, 56).astype(np.float32)
    fine, middle, broad = (cv2.GaussianBlur(grey, (0, 0), sigma) for sigma in (0.5, 1.5, 4.5))
    return float((np.abs(fine - middle).mean() + 0.01) / (np.abs(middle - broad).mean() + 0.01))
