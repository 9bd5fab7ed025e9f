"""Readying a caricature to stand as the real example for one photo."""

from __future__ import annotations

import cv2
import numpy as np

from caricato.core.arrays import Pixels
from caricato.datasets.pairs import Shown
from caricato.datasets.styles import GREY_STYLES
from caricato.geometry import head
from caricato.training.painter_recipes import MEDIA

_LEVELS = np.linspace(0, 1, 256)[:, None]


def toned(drawn: Shown, style: str, manner: np.ndarray, skin: np.ndarray) -> Shown:
    """The caricature with about the skin colour `skin`, and with black and white as they were."""
    image = _finished(drawn.image, style, manner)
    if style in GREY_STYLES:
        return Shown(_grey(image, style, skin), drawn.points)
    own, medium = head.skin_colour(image, drawn.points), MEDIA[style]
    skin = skin.mean() + medium.richness * (skin - skin.mean()) + 255 * medium.paleness
    saturation = min(_saturation(skin) / _saturation(own), 1.2)
    mix = saturation * np.eye(3) + (1 - saturation) / 3
    bend = _odds(mix @ own) / _odds(skin)
    overall = bend.prod() ** (1 / 3)
    bend = np.clip(overall, 0.4, 4.5) * (bend / overall).clip(0.85, 1.18)
    if style == "watercolour":
        bend = bend.clip(max=2)  # Or it would be as dark as paint again.
    return Shown(_bent(cv2.transform(image, mix), _LEVELS, bend), drawn.points)


def _finished(image: Pixels, style: str, manner: np.ndarray) -> Pixels:
    """Nudges a work further the way of its style, and of its manner within the style."""
    medium, (line, grain, contrast, _) = MEDIA[style], manner.tolist()
    # Smoothing also removes JPEG's ringing, which a painter would learn.
    for _ in range(medium.coats):
        image = cv2.bilateralFilter(image, 5, medium.smoothing * np.exp(-0.5 * grain), 2)
    for reach, amount in ((3, 0.3 * line), (25, medium.modelling + 0.12 * contrast)):
        image = cv2.addWeighted(image, 1 + amount, cv2.blur(image, (reach, reach)), -amount, 0)
    return _washed(image) if style == "watercolour" else image


def _washed(image: Pixels) -> Pixels:
    """Thin pigment: it lies in pools with dark rims, is never black, and bleeds past pen lines."""
    light, *colour = cv2.split(cv2.cvtColor(image, cv2.COLOR_RGB2YCrCb))
    flat = cv2.medianBlur(light, 7).astype(np.float32)
    pools = flat + 5 * np.sin(flat * (2 * np.pi / 52))
    rims = np.abs(pools - cv2.blur(pools, (3, 3))).clip(max=7)
    lines = (flat - light - 5).clip(0)
    wash = 58 + 0.82 * pools - 1.5 * rims - 1.5 * lines
    bled = [cv2.blur(plane, (7, 7)) for plane in colour]
    return cv2.cvtColor(cv2.merge([wash.clip(0, 255).astype("u1"), *bled]), cv2.COLOR_YCrCb2RGB)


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
