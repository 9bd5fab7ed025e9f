"""Putting warp, paint and background together, a tile at a time."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from caricato.compose.matte import Matte
from caricato.compose.warped import Warped
from caricato.core.arrays import Pixels
from caricato.geometry import affine
from caricato.geometry.view import View
from caricato.media.images import flatten
from caricato.paint.layer import Layer


@dataclass(frozen=True)
class Finish:
    """What is done to a picture after painting."""

    matte: Matte | None = None
    colour: tuple[int, ...] | None = None
    """The RGB behind the matte; None for transparent."""
    circle: bool = False


def compose(
    warped: Warped, view: View, layers: Sequence[Layer], strength: float, finish: Finish
) -> Pixels:
    bare = finish.matte is not None and finish.colour is None
    clear = bare or finish.circle or (warped.photo.shape[2] == 4 and finish.colour is None)
    result = np.empty((view.height, view.width, 4 if clear else 3), np.uint8)
    for tile, at in view.tiles():
        colours, alpha = _painted(warped, tile, layers, strength)
        if finish.matte:
            alpha = finish.matte.alpha(tile) * (1 if alpha is None else alpha)
        else:
            colours = _matted(colours, tile, warped.photo)
        if finish.colour and alpha is not None:
            colours, alpha = _over(colours, finish.colour, alpha), None
        if finish.circle:
            alpha = _disc(tile, view) * (1 if alpha is None else alpha)
        result[at][..., :3] = colours
        if clear:
            result[at][..., 3] = 255 if alpha is None else 255 * alpha + 0.5
    if clear and (finish.matte or finish.circle):
        result[result[..., 3] == 0] = 0  # What is cut away must not linger, unseen, in the file.
    return result


def _painted(
    warped: Warped, view: View, layers: Sequence[Layer], strength: float
) -> tuple[Pixels, np.ndarray | None]:
    """RGB, and the photo's own alpha from 0 to 1 if it has any."""
    opaque = warped.photo.shape[2] == 3
    hidden = opaque and strength == 1 and layers and layers[0].cover is None
    photo = np.zeros((view.height, view.width, 3), np.uint8) if hidden else warped.render(view)
    alpha = None if opaque else photo[..., 3] / np.float32(255)
    if not layers:
        return photo[..., :3], alpha
    photo = flatten(photo)
    canvas = photo.copy()
    for layer in layers:
        layer.lay_on(canvas, view)
    return (
        cv2.addWeighted(canvas, strength, photo, 1 - strength, 0) if strength < 1 else canvas
    ), alpha


def _over(colours: Pixels, ground: tuple[int, ...], alpha: np.ndarray) -> Pixels:
    plain = np.full(colours.shape, ground, np.uint8)
    return cv2.blendLinear(np.ascontiguousarray(colours), plain, alpha, 1 - alpha)


def _matted(colours: Pixels, view: View, photo: Pixels) -> Pixels:
    """Puts white where a square frame reaches past a narrow photo."""
    last = np.array(photo.shape[1::-1]) - 1
    if (view.corners() >= -1).all() and (view.corners() <= last + 1).all():
        return colours
    inside = (np.abs(view.grid() - last / 2) <= last / 2 + 0.5).all(2)
    return _over(colours, (255, 255, 255), inside.astype(np.float32))


def _disc(tile: View, view: View) -> np.ndarray:
    x, y = cv2.split(affine.grid(tile.width, tile.height, tile.into(view)) - (view.width - 1) / 2)
    return (view.width / 2 - np.hypot(x, y)).clip(0, 1)
