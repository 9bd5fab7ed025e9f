"""Readying a caricature to stand as the real example for one photo."""

from __future__ import annotations

import cv2
import numpy as np

from caricato.core.arrays import Pixels
from caricato.datasets.pairs import Shown
from caricato.datasets.styles import GREY_STYLES
from caricato.geometry import head
from caricato.training.carigan import RICHNESS

# Each style's art is nudged further its own way: (smoothing, modelling of light and shade).
_FINISH = {
    "paint": (18, 0.2),
    "comic": (35, 0.0),
    "airbrush": (30, 0.25),
    "watercolour": (15, 0.0),
    "pencil": (0, 0.15),
    "ink": (30, 0.2),
}
_LEVELS = np.linspace(0, 1, 256)[:, None]


def toned(drawn: Shown, style: str, skin: np.ndarray) -> Shown:
    """The caricature with about the skin colour `skin`, and with black and white as they were."""
    image, (smoothing, modelling) = drawn.image, _FINISH[style]
    if smoothing:  # This also removes JPEG's ringing, which a painter would learn.
        image = cv2.bilateralFilter(image, 5, 2 * smoothing, 2)
    if modelling:
        image = cv2.addWeighted(image, 1 + modelling, cv2.blur(image, (25, 25)), -modelling, 0)
    if style in GREY_STYLES:
        return Shown(_grey(image, style, skin), drawn.points)
    if style == "watercolour":
        image = _washed(image)
    own, skin = head.skin_colour(image, drawn.points), skin.mean() + RICHNESS * (skin - skin.mean())
    saturation = min(_saturation(skin) / _saturation(own), 1.2)
    mix = saturation * np.eye(3) + (1 - saturation) / 3
    bend = _odds(mix @ own) / _odds(skin)
    overall = bend.prod() ** (1 / 3)
    bend = np.clip(overall, 0.4, 4.5) * (bend / overall).clip(0.85, 1.18)
    if style == "watercolour":
        bend = bend.clip(max=2)  # Or it would be as dark as paint again.
    return Shown(_bent(cv2.transform(image, mix), _LEVELS, bend), drawn.points)


def _washed(image: Pixels) -> Pixels:
    """Thin pigment: it never reaches black, lies in pools, and bleeds past the lines."""
    light, *colour = cv2.split(cv2.cvtColor(image, cv2.COLOR_RGB2YCrCb))
    pooled = cv2.addWeighted(light, 0.4, cv2.medianBlur(light, 5), 0.45, 45)
    bled = [cv2.blur(plane, (5, 5)) for plane in colour]
    return cv2.cvtColor(cv2.merge([pooled, *bled]), cv2.COLOR_YCrCb2RGB)


def _grey(image: Pixels, style: str, skin: np.ndarray) -> Pixels:
    """Paper stands for light skin; darker skin is shaded, but stays lighter than the lines."""
    grey = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
    black, white = np.percentile(grey[::3, ::3], (3, 90)) / 255
    black, white = (black + 0.1, white - 0.04) if style == "ink" else (black / 2, white + 0.02)
    levels = ((_LEVELS - black) / max(white - black, 0.3)).clip(0, 1)
    bend = np.full(3, np.clip(130 / (skin.mean() + 1), 1, 1.8))
    return _bent(cv2.merge([grey] * 3), levels, bend)


def _bent(image: Pixels, levels: np.ndarray, bend: np.ndarray) -> Pixels:
    """Divides the odds of each channel's level by its `bend`."""
    curve = 255 * levels / (levels + bend * (1 - levels))
    return cv2.LUT(image, curve[None].round().astype(np.uint8))


def _odds(colour: np.ndarray) -> np.ndarray:
    return colour.clip(10, 240) / (255 - colour.clip(10, 240))


def _saturation(colour: np.ndarray) -> float:
    return float(colour.std() / (colour.mean() + 20)) + 1e-3
