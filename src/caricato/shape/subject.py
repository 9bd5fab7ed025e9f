"""What the choice of a shape sees of a person."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from caricato.core import parts
from caricato.core.arrays import Pixels, Points
from caricato.faces.face import Face
from caricato.geometry import affine, head
from caricato.geometry.pose import Pose
from caricato.shape.shapes import complexion

# Hair is counted at these places around the middle of the ears, in face sizes.
_STEP = 0.05
_ABOVE_THE_MOUTH = _STEP * np.dstack(np.meshgrid(np.arange(-26, 27), np.arange(-34, 3)))


@dataclass(frozen=True, eq=False)
class Subject:
    points: Points
    """The dense landmarks."""
    tone: float
    """The complexion, which decides whom the face is compared with."""
    hair: float = 0
    """The area of hair above the mouth, in squared face sizes."""
    ears: float = 1
    """The share of the ears that hair leaves free."""

    @classmethod
    def of(cls, image: Pixels, face: Face) -> Subject:
        def hair_at(where: np.ndarray) -> np.ndarray:
            return face.parts_at(where.astype(np.float32)) == parts.HAIR

        pose = Pose.of(face.dense)
        around = affine.apply(affine.turning(face.frame.angle) * pose.size, _ABOVE_THE_MOUTH)
        return cls(
            face.dense,
            complexion(head.skin_colour(image, face.dense)),
            hair=float(hair_at(pose.origin + around).sum() * _STEP**2),
            ears=1 - float(hair_at(head.rig(face.dense)[None, head.EARS]).mean()),
        )
