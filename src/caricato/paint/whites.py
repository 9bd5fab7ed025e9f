"""What is white on a person whoever they are: eyes, teeth, and perhaps their clothes."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from caricato.core import parts
from caricato.core.arrays import Pixels
from caricato.core.lab import LUMA
from caricato.faces.face import Face
from caricato.geometry import affine, head, lens
from caricato.geometry.view import View

_FEATURES_WIDTH, _FEWEST_PIXELS = 96, 20
_TEETH, _CLOTHES = 0.75, 0.45  # An eye's white is at least this share of these in the same light.
_OPEN_EYES = (0.015, 0.03)  # Their area, as a share of the square of the features' width.
_CLEAR_FACE = (40, 70)  # Pixels; in a smaller face, the whites run into the lids.
_CHEST = affine.grid(19, 10, np.array([(0.2, 0, -1.8), (0, 0.2, 1.1)]))  # In the face's box.


class Whites(NamedTuple):
    """Levels run from 0 to 1."""

    eyes: np.ndarray | None
    """RGB, if any white shows."""
    level: float
    """The best evidence of the light on the person, as the level of an eye's white."""
    trust: float
    """From 0 for shut eyes or a small face, to 1."""
    clothes: float
    """The level of their brightest colour."""
    skin: float
    """Its usual level."""


def whites_of(image: Pixels, face: Face) -> Whites:
    view = View.around(face.dense[36:68], margin=2)
    where = view.scaled(_FEATURES_WIDTH / max(view.width, view.height)).grid()
    shown, cells = affine.sample(image, where), lens.to_cells(face.view, where, len(face.maps))
    left, right, mouth = (face.maps[..., part] for part in (*parts.EYES, parts.INNER_MOUTH))
    in_eyes, in_mouth = (affine.sample(x, cells, fill=0) > 0.5 for x in (left + right, mouth))
    eyes, teeth = (palest(shown[within][:, :3] / 255) for within in (in_eyes, in_mouth))
    chest = cv2.transform(_CHEST, face.frame.matrix)
    worn = affine.sample(image, chest, fill=0)[..., :3].max(2) * (face.outline_at(chest) > 0.5)
    clothes = float(np.sort(worn, None)[-worn.size // 25]) / 255
    seen = ((eyes, 1), (teeth, _TEETH), (np.full(3, clothes), _CLOTHES))
    level = max(share * float(white @ LUMA) for white, share in seen if white is not None)
    trust = np.interp(in_eyes.sum() / _FEATURES_WIDTH**2, _OPEN_EYES, (0, 1))
    trust *= np.interp(face.frame.size, _CLEAR_FACE, (0, 1))
    return Whites(
        eyes, max(level, 0.01), float(trust), clothes, head.skin_level(image, face.dense) / 255
    )


def palest(colours: np.ndarray) -> np.ndarray | None:
    """The mean of the palest fifth of a list of RGB, less the few that may be glints."""
    if len(colours) < _FEWEST_PIXELS:
        return None
    order = np.argsort(np.minimum(np.minimum(colours[:, 0], colours[:, 1]), colours[:, 2]))
    return colours[order[int(0.8 * len(order)) : int(0.96 * len(order))]].mean(0)
