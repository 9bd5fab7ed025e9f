"""The reader's view of a face: magnified in the middle, with hair and shoulders at the rim.

One small crop so gives fine lips and brows as well as the whole head's outline. Each axis of the
box's frame is squeezed by an arctangent, after Lin et al.'s tanh warping (CVPR 2019).
"""

from __future__ import annotations

import cv2
import numpy as np

from caricato.core.arrays import Pixels, Points
from caricato.geometry import affine
from caricato.geometry.box import Box

_BEND = 1.25  # The view reaches tan(1.25) = 3 half-boxes from its centre.
_CENTRE = np.array([0, -0.12])
FILL = 128


def to_picture(box: Box, view: Points) -> Points:
    """From the view, whose edges are at ±1, to pixels."""
    return affine.apply(box.matrix, np.tan(_BEND * view) + _CENTRE)


def to_view(box: Box, points: Points) -> Points:
    return np.arctan(affine.apply(affine.invert(box.matrix), points) - _CENTRE) / _BEND


def rays(box: Box, size: int) -> np.ndarray:
    """The picture position of each pixel of the view: float32, size × size × 2."""
    steps = np.tan(_BEND * ((2 * np.arange(size) + 1) / size - 1))
    x, y = np.meshgrid(*(steps + _CENTRE[:, None]).astype(np.float32))
    return cv2.transform(cv2.merge([x, y]), box.matrix)


def magnification(box: Box, size: int) -> float:
    """Pixels of the view per pixel of the picture, at the centre."""
    return size / (_BEND * box.size)


def look(image: Pixels, box: Box, size: int) -> Pixels:
    return affine.sample(image, rays(box, size), magnification(box, size), fill=FILL)


def to_cells(box: Box, where: np.ndarray, size: int) -> np.ndarray:
    """`to_view` for a float32 grid, counted in the cells of a map `size` wide."""
    inward = affine.chain(affine.invert(box.matrix), affine.shifting(*-_CENTRE))
    cells = np.arctan(cv2.transform(where, inward))
    cells *= size / (2 * _BEND)
    cells += (size - 1) / 2
    return cells


def reach(box: Box) -> Points:
    """The view's corners in the picture."""
    return to_picture(box, np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)], float))
