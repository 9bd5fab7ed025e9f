"""Flat colours, and their tones. Lab has L* from 0 to 100."""

from __future__ import annotations

from typing import Any, TypeAlias

import cv2
import numpy as np

from caricato.core.lab import to_lab

Colour: TypeAlias = np.ndarray
"""RGB, from 0 to 255."""

INK = np.array([38, 24, 26])
WHITE = np.array([255, 255, 255])
_DARKEST_HAIR, _RICHER_HAIR, _WARMER_HAIR = 2, 1.35, 4
_REDDEST, _GREEN, _DYED = 35, 125, 16  # Hues in degrees; and the chroma past which hair is dyed.
_YELLOWEST = ((25, 65), (58, 80))  # By its L*. Dark yellow is olive.


def to_rgb(lab: np.ndarray | tuple[float, ...]) -> Colour:
    return 255 * cv2.cvtColor(np.array([[lab]], np.float32), cv2.COLOR_Lab2RGB)[0, 0]


def toned(colour: Colour, lighter: float = 0, richer: float = 1, redder: float = 0) -> Colour:
    """With more L*, with chroma times `richer`, and with more a*."""
    light, a, b = to_lab(colour)
    return to_rgb((np.clip(light + lighter, 0, 100), richer * a + redder, richer * b))


def mixed(first: Any, second: Any, share: float | np.ndarray) -> Any:
    """Of two colours, points or numbers."""
    return first + share * (second - first)


def lightness(colour: Colour) -> float:
    return float(to_lab(colour)[0])


def usual(lab: np.ndarray, low: float = 35, high: float = 80) -> np.ndarray:
    """The mean of the Lab colours (count × 3) whose lightness is between two percentiles."""
    least, most = np.percentile(lab[:, 0], (low, high), method="nearest")
    return lab[(lab[:, 0] >= least) & (lab[:, 0] <= most)].mean(0)


def hair_colour(lab: np.ndarray) -> Colour:
    """Richer than it was seen, and without the cast that makes brown hair green or violet."""
    light, hue, seen = lab[0], complex(*lab[1:]), np.degrees(np.arctan2(lab[2], lab[1]))
    hues = _REDDEST, np.interp(light, *_YELLOWEST)
    if 0.5 < abs(hue) < _DYED or hues[1] < seen < _GREEN:
        natural = np.exp(1j * np.radians(np.clip(seen if seen > -120 else 180, *hues)))
        hue = natural * (max((hue / natural).real, 0) + _WARMER_HAIR * np.clip(light / 30, 0, 1))
    light = np.clip(_DARKEST_HAIR + 1.08 * light, 2, 95)
    return to_rgb((light, _RICHER_HAIR * hue.real, _RICHER_HAIR * hue.imag))
