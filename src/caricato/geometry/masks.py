"""CariGAN's alignment, and its two pictures of the 17 landmarks."""

from __future__ import annotations

import numpy as np

from caricato.core.arrays import Affine, Points
from caricato.geometry import affine

# The paper puts the eyes 75 px apart and then crops "the primary facial part".
_EYE_DISTANCE, _CROP, _EYE_LEVEL = 75, 300, 0.44


def paper_alignment(points: Points, size: int, margin: float | None = None) -> Affine:
    """From a picture with these 17 landmarks to the paper's crop, `size` px wide, eyes level.

    The crop is the square around the landmarks, with `margin` times its side added at each edge.
    With no margin it is a fixed square about the eyes, which cuts off many caricatures' chins.
    A painter must draw with the margin that it learned with, which is in its model's details.
    """
    eyes = points[8:12].reshape(2, 2, 2).mean(1)
    half = _EYE_DISTANCE / _CROP / 2
    wanted = size * np.array([(0.5 - half, _EYE_LEVEL), (0.5 + half, _EYE_LEVEL)])
    level = affine.similarity(eyes, wanted)
    if margin is None:
        return level
    placed = affine.apply(level, points)
    low, high = placed.min(0), placed.max(0)
    zoom = (size - 1) / ((1 + 2 * margin) * (high - low).max())
    crop = zoom * level
    crop[:, 2] += (size - 1) / 2 - zoom * (low + high) / 2
    return crop


def block_mask(points: Points, width: int, height: int, block: int) -> np.ndarray:
    """The facial mask p: float32, ones in a square of side `block` on each point."""
    mask = np.zeros((height, width), np.float32)
    for left, top in points.round().astype(int) - block // 2:
        mask[max(top, 0) : max(top + block, 0), max(left, 0) : max(left + block, 0)] = 1
    return mask


def heatmap(points: Points, width: int, height: int, sigma: float) -> np.ndarray:
    """The heatmap m: float32, the highest of the Gaussians that reach 1 on each point."""

    def bells(centres: np.ndarray, length: int) -> np.ndarray:
        distance = ((np.arange(length) - centres[:, None]) / sigma).clip(-7, 7)
        return np.exp(-0.5 * distance**2).astype(np.float32)

    return (bells(points[:, 1], height)[:, :, None] * bells(points[:, 0], width)[:, None]).max(0)
