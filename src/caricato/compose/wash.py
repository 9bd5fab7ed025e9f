"""Thin colour brushed loosely on paper. Its marks belong to the picture, whatever its size."""

from __future__ import annotations

import cv2
import numpy as np

from caricato.compose.scene import Scene
from caricato.core.arrays import Pixels
from caricato.geometry import affine
from caricato.geometry.blend import ramp
from caricato.geometry.view import View

PAPER = (255, 255, 255)
SIDE = 640
"""The longer side of a wash, in its own pixels."""
_PIGMENTS = ((140, 196, 226), (168, 214, 204))  # They run into each other across the patch.
_REACH = 0.07  # The patch is the people, blurred over this share of the picture.
_RAGGED, _POOLING, _MOTTLE, _GRAIN = 0.09, 0.5, 0.13, 0.035


def clouds(width: int, height: int, cell: float, seed: int) -> np.ndarray:
    """Smooth noise with a deviation near 1, whose blobs are about `cell` pixels wide."""
    cells = (int(height / cell) + 2, int(width / cell) + 2)
    coarse = np.random.default_rng(seed).standard_normal(cells, np.float32)
    return cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)


def brushed(colours: Pixels, level: np.ndarray, wetness: float = 1) -> Pixels:
    """Paper with `colours` washed on wherever `level` is above one half, give or take the brush."""
    height, width = level.shape
    rough = sum(clouds(width, height, cell, cell) * cell / 70 for cell in (70, 22, 7))
    wet = ramp(level + wetness * _RAGGED * rough, 0.47, 0.53)
    # Pigment gathers where a wash ends, and settles unevenly within it.
    rim = wet - cv2.blur(wet, (9, 9))
    mottle = clouds(width, height, 90, 1) + 0.5 * clouds(width, height, 25, 2)
    uneven = _POOLING * rim + _MOTTLE * mottle + _GRAIN * clouds(width, height, 2, 3)
    density = wet * (1 + wetness * uneven)
    paper = np.array(PAPER, np.float32)
    return (paper + density[..., None] * (colours - paper)).clip(0, 255).astype(np.uint8)


def wash_behind(scene: Scene, view: View) -> Pixels:
    """A loose patch of colour behind the people of a view."""
    small = view.scaled(SIDE / 8 / max(view.width, view.height))
    people = scene.render(small, ground=False)[..., 3] / np.float32(255)
    near = cv2.GaussianBlur(people, (0, 0), _REACH * SIDE / 8)
    inside = ramp(
        affine.inset(people, affine.grid(small.width, small.height)), 0, _REACH * SIDE / 8
    )
    level = affine.rescale(np.minimum(np.sqrt(near) * 1.8, inside), 8)[0]
    blend = ramp(clouds(level.shape[1], level.shape[0], SIDE / 2, 4), -1.5, 1.5)[..., None]
    first, second = np.array(_PIGMENTS, np.float32)
    return brushed(first + blend * (second - first), level)
