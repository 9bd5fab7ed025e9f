"""Laying RGBA pictures over each other."""

from __future__ import annotations

import numpy as np
from PIL import Image

from caricato.core.arrays import Pixels

LAYERS = ("ground", "bodies", "heads")
"""What a picture comes apart into, bottom first."""
LETTERING = "lettering"
"""Over those, a print's caption and logo."""


def rgba(colours: Pixels, alpha: np.ndarray | float) -> Pixels:
    """RGBA from RGB and an alpha from 0 to 1."""
    result = np.empty((*colours.shape[:2], 4), np.uint8)
    result[..., :3], result[..., 3] = colours, 255 * alpha + 0.5
    return result


def with_alpha(picture: Pixels) -> Pixels:
    return picture if picture.shape[2] == 4 else rgba(picture, 1)


def over(below: Pixels, above: Pixels) -> Pixels:
    return np.array(Image.alpha_composite(Image.fromarray(below), Image.fromarray(above)))


def faded(first: Pixels, second: Pixels, share: float) -> Pixels:
    """A cross-fade, in which the colour of what is transparent does not count."""
    one, other = (Image.fromarray(picture).convert("RGBa") for picture in (first, second))
    return np.array(Image.blend(one, other, share).convert("RGBA"))
