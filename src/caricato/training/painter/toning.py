"""Readying a caricature to stand as the real example for one photo."""

from __future__ import annotations

import cv2
import numpy as np

from caricato.core.arrays import Pixels
from caricato.datasets.pairs import Shown
from caricato.geometry import head
from caricato.training.painter.styles import Grey, Style

_LEVELS = np.linspace(0, 1, 256)[:, None]


def toned(drawn: Shown, style: Style, manner: np.ndarray, skin: np.ndarray) -> Shown:
    """The caricature with about the skin colour `skin`, and with black and white as they were."""
    image = _finished(drawn.image, style, manner)
    own = head.skin_colour(image, drawn.points)
    if style.grey:
        return Shown(_grey(image, style.grey, own, skin), drawn.points)
    skin = skin.mean() + style.richness * (skin - skin.mean()) + 255 * style.paleness
    saturation = min(_saturation(skin) / _saturation(own), 1.2)
    mix = saturation * np.eye(3) + (1 - saturation) / 3
    bend = _odds(mix @ own) / _odds(skin)
    overall = bend.prod() ** (1 / 3)
    bend = np.clip(overall, 0.4, 4.5) * (bend / overall).clip(0.85, 1.18)
    image = _bent(cv2.transform(image, mix), _LEVELS, bend)
    return Shown(_thinned(image) if style.thinned else image, drawn.points)


def redone(drawn: Shown, style: Style) -> Shown:
    """A painting as it might look in another medium: with flatter light, and its lines drawn."""
    image = drawn.image.astype(np.float32) + 12
    grey = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
    lit = cv2.GaussianBlur(cv2.morphologyEx(grey, cv2.MORPH_CLOSE, np.ones((7, 7))), (0, 0), 1)
    skin = head.skin_colour(drawn.image, drawn.points).mean() + 12
    lift = (skin / lit) ** (style.evening * (2.2 * lit / skin).clip(style.evening_darks, 1))
    ridge = 1 - cv2.GaussianBlur(grey, (0, 0), 0.6) / cv2.GaussianBlur(grey, (0, 0), 1.8)
    shade = lift * (1 - style.lines * np.tanh(9 * (ridge - 0.035).clip(0)))
    return Shown((image * shade[..., None] - 12).clip(0, 255).astype(np.uint8), drawn.points)


def _finished(image: Pixels, style: Style, manner: np.ndarray) -> Pixels:
    """Nudges a work further the way of its style, and of its manner within the style."""
    line, grain, contrast, _ = manner.tolist()
    for _ in range(style.coats):
        image = cv2.bilateralFilter(image, 5, style.smoothing * np.exp(-0.5 * grain), 2)
    for reach, amount in ((3, 0.2 * line), (25, style.modelling + 0.12 * contrast)):
        image = cv2.addWeighted(image, 1 + amount, cv2.blur(image, (reach, reach)), -amount, 0)
    return image


def _thinned(image: Pixels) -> Pixels:
    """Thin pigment: it lies in pools, bleeds past pen lines, and leaves the highlights bare."""
    light, *colour = cv2.split(cv2.cvtColor(image, cv2.COLOR_RGB2YCrCb))
    flat = cv2.medianBlur(light, 7).astype(np.float32)
    pools = 5 * np.sin(flat / 8)
    rims = np.abs(pools - cv2.blur(pools, (3, 3)))
    wash = light + pools - 2 * rims + np.interp(flat, (0, 130, 175, 220), (42, 0, 0, 34))
    bled = [cv2.blur(plane, (5, 5)) for plane in colour]
    return cv2.cvtColor(cv2.merge([wash.clip(0, 255).astype("u1"), *bled]), cv2.COLOR_YCrCb2RGB)


def _grey(image: Pixels, style: Grey, own: np.ndarray, skin: np.ndarray) -> Pixels:
    """Light skin is nearly bare paper; darker skin is shaded, but stays lighter than the lines."""
    grey = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
    black, white = np.percentile(grey[::3, ::3], (3, 92)) / 255
    black, white = black + style.black, white + style.white
    levels = ((_LEVELS - black) / max(white - black, 0.3)).clip(0, 1)
    shown = 255 * levels[int(own @ (0.3, 0.59, 0.11))]
    wanted = np.interp(skin.mean(), (50, 170), (style.dark_skin, style.light_skin))
    bend = (_odds(shown) / _odds(np.array(wanted))).clip(0.25, 3)
    return _bent(cv2.merge([grey] * 3), levels, bend.repeat(3))


def _bent(image: Pixels, levels: np.ndarray, bend: np.ndarray) -> Pixels:
    """Divides the odds of each channel's level by its `bend`."""
    curve = 255 * levels / (levels + bend * (1 - levels))
    return cv2.LUT(image, curve[None].round().astype(np.uint8))


def _odds(colour: np.ndarray) -> np.ndarray:
    return colour.clip(10, 240) / (255 - colour.clip(10, 240))


def _saturation(colour: np.ndarray) -> float:
    return float(colour.std() / (colour.mean() + 20)) + 1e-3
