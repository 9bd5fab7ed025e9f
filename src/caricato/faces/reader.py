"""Reading the face in a box."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np

from caricato.core import parts
from caricato.core.arrays import Pixels
from caricato.faces.face import Face
from caricato.geometry import head, lens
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
        return Face(lens.to_picture(box, points[0].astype(float)), float(score[0]), box, maps[0])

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
