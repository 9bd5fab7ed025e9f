"""Proposing boxes where faces may be."""

from __future__ import annotations

import itertools

import cv2
import numpy as np

from caricato.core.arrays import Pixels
from caricato.geometry import affine, lens
from caricato.geometry.box import Box
from caricato.geometry.view import View
from caricato.weights.model import Model

Proposal = tuple[float, Box]
"""A score from 0 to 1, and a box."""

LARGEST = 160
"""The size of the largest face that one pass finds, in pixels of the scaled picture."""
_CELL, _STRIDE = 8, 32
_TILE = 1280
_LEAST_SCORE = 0.2
_SECOND_SIDE, _SECOND_ZOOMS = 128, (0.7, 1.1)


def detect(model: Model, image: Pixels, scale: float) -> list[Proposal]:
    """One pass over an RGB picture at `scale`. Boxes are in the picture's own pixels."""
    scaled, matrix = affine.rescale(image, scale)
    back = affine.invert(matrix)
    starts = [range(0, max(side - LARGEST, 1), _TILE - LARGEST) for side in scaled.shape[:2]]
    return [
        (score, box.moved(affine.chain(affine.shifting(left, top), back)))
        for top, left in itertools.product(*starts)
        for score, box in _scan(model, scaled[top : top + _TILE, left : left + _TILE])
    ]


def second_look(model: Model, image: Pixels, box: Box) -> float:
    """The score of a box seen level and at sizes that suit the detector, and in a mirror."""
    views = [View.square(box, _SECOND_SIDE, zoom) for zoom in _SECOND_ZOOMS]
    pictures = np.stack([view.cut(image, lens.FILL) for view in views])
    scores = model.run("detector", pictures=np.vstack([pictures, pictures[:, :, ::-1]]))[0][:, 0]
    # A view has the face a little below its middle.
    near = np.s_[:, len(scores[0]) // 2 - 2 : len(scores[0]) // 2 + 3]
    return float(scores[near].transpose(0, 2, 1)[near].max((1, 2)).mean())


def distinct(proposals: list[Proposal]) -> list[Proposal]:
    """The best proposal for each place, best first."""
    kept: list[Proposal] = []
    for score, box in sorted(proposals, key=lambda proposal: -proposal[0]):
        if not any(box.same_place(other) for _, other in kept):
            kept.append((score, box))
    return kept


def _scan(model: Model, tile: Pixels) -> list[Proposal]:
    below, beside = (-side % _STRIDE for side in tile.shape[:2])
    fill = (lens.FILL,) * 3
    padded = cv2.copyMakeBorder(tile, 0, below, 0, beside, cv2.BORDER_CONSTANT, value=fill)
    cells = model.run("detector", pictures=padded[None])[0][0]
    scores = cells[0]
    peaks = (scores > _LEAST_SCORE) & (scores == cv2.dilate(scores, np.ones((3, 3), np.uint8)))
    found = []
    for row, column in np.argwhere(peaks).tolist():
        score, x, y, width, height, angle = cells[:, row, column].tolist()
        centre = ((column + 0.5) * _CELL + x, (row + 0.5) * _CELL + y)
        found.append((score, Box(*centre, width, height, angle)))
    return found
