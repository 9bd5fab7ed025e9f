"""Transparency: what is kept of it, and what is gone for good."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from PIL import Image

from caricato.core.arrays import Pixels

_VISIBLE = 4  # The least alpha, of 255, that counts as there. Soft erasers leave a trace below it.
_SPREAD_SHARE, _LEAST_SPREAD = 1 / 256, 3
# Pillow scales a PNG's pixels to 8 bits, but not in every release its transparent colour.
_SCALED_KEY: dict[object, Callable[[Any], Any]] = {
    "L;2": lambda key: key % 4 * 85,
    "L;4": lambda key: key % 16 * 17,
    "RGB;16B": lambda key: tuple(value >> 8 for value in key),
}


def scale_colour_key(image: Image.Image) -> None:
    """Makes the transparent colour of a PNG, not yet loaded, match its pixels."""
    if image.format == "PNG" and "transparency" in image.info:
        for tile in getattr(image, "tile", [])[:1]:
            if scale := _SCALED_KEY.get(tile.args):
                image.info["transparency"] = scale(image.info["transparency"])


def alpha_of(image: Image.Image) -> np.ndarray | None:
    """From a channel, a palette or a transparent colour; None if all of it is opaque."""
    if not image.has_transparency_data:
        return None
    if image.mode.startswith("I"):
        alpha = (np.asarray(image) != image.info["transparency"]) * np.uint8(255)
    else:
        alpha = np.asarray(image.convert("RGBA").getchannel("A"))
    return None if alpha.min() == 255 else alpha


def with_alpha(colours: Pixels, alpha: np.ndarray) -> Pixels:
    """RGBA in which nothing is left of the colours that were erased.

    They are black, or near an edge the colour that shows beside them, so that resampling makes no
    dark fringe.
    """
    pixels, erased = np.dstack([colours, alpha]), alpha < _VISIBLE
    if erased.any():
        pixels[erased] = 0
        image = Image.fromarray(pixels)
        spread = max(_LEAST_SPREAD, round(max(image.size) * _SPREAD_SHARE))
        # Pillow weights colours by their alpha as it shrinks.
        small = image.resize(
            (image.width // spread + 1, image.height // spread + 1), Image.Resampling.BILINEAR
        )
        near = np.asarray(small.convert("RGB").resize(image.size, Image.Resampling.NEAREST))
        np.copyto(pixels[..., :3], near, where=erased[..., None])
        pixels[..., 3] = alpha
    return pixels


def blank_erased(pixels: Pixels) -> Pixels:
    """For a file: black under full transparency, where nothing may linger unseen."""
    return pixels * (pixels[..., 3:] > 0) if pixels.shape[2:] == (4,) else pixels
