"""What the enlarger copies: paint at twice its size, with each stroke smoothed and given an edge.

It is a shock filter across the flow and a blur along it (Kyprianidis and Kang, 2011).
"""

from __future__ import annotations

import cv2
import numpy as np

from caricato.core.arrays import Pixels
from caricato.core.lab import LUMA
from caricato.geometry.blend import ramp
from caricato.training.painter.studies.filters import Flow, blur, gradient, mix

# Lengths are in pixels of the result.
_PASSES, _REACH, _SIDES = 2, 1.1, 2.0
_STROKE = 2.0  # Levels by which a place must differ from its two sides to be pushed in full.
_THINNING = 0.12  # Without it, a thin dark line would grow.
_ONE_WAY = (0.25, 0.6)  # How far edges agree in direction. A dot or a glint is not smeared.


def crisply_doubled(paint: Pixels) -> Pixels:
    colours = cv2.resize(paint, None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC).astype(np.float32)
    for _ in range(_PASSES):
        grey = blur(_grey(colours), 1.2)
        flow = Flow(grey, sigma=3.5, steps=3, stride=1.6)
        colours = _shocked(mix(blur(colours, 0.6), flow.combed(colours), _agreement(grey)), flow)
    smoothed = Flow(blur(_grey(colours), 1), sigma=1.5, steps=2, stride=0.9).combed(colours)
    return cv2.convertScaleAbs(smoothed.clip(0))


def _shocked(colours: np.ndarray, flow: Flow) -> np.ndarray:
    """Valleys take their darker side's colour, and ridges their lighter side's."""
    depth = flow.valleys(blur(_grey(colours), 0.5), _SIDES)
    depth -= _THINNING * cv2.dilate(depth.clip(0), np.ones((5, 5), np.uint8))
    near = np.stack([colours, *flow.sides(colours, _REACH)])
    greys = _grey(near)[..., None]
    dark, light = (
        np.take_along_axis(near, at[None], 0)[0] for at in (greys.argmin(0), greys.argmax(0))
    )
    return mix(mix(colours, dark, ramp(depth, 0, _STROKE)), light, ramp(depth, 0, -_STROKE))


def _agreement(grey: np.ndarray) -> np.ndarray:
    x, y = cv2.split(gradient(grey))
    one, other, energy = (blur(part, 2.5) for part in (x * x - y * y, 2 * x * y, x * x + y * y))
    # Faint grain is combed whichever way it runs.
    return ramp((np.hypot(one, other) + 4) / (energy + 4), *_ONE_WAY)


def _grey(colours: np.ndarray) -> np.ndarray:
    return (colours @ LUMA).astype(np.float32)
