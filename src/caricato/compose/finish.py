"""Putting background, scene and paint together, a tile at a time."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import cv2
import numpy as np

from caricato.compose.background import Background, backdrop
from caricato.compose.framing import photo_edge
from caricato.compose.outline import DETAIL, Outline
from caricato.compose.scene import Scene
from caricato.core.arrays import Pixels
from caricato.core.cancel import stop_if_cancelled
from caricato.core.frames import Frame
from caricato.core.parallel import each
from caricato.geometry import affine
from caricato.geometry.view import View
from caricato.media.layers import faded, is_opaque, over, rgb
from caricato.media.transparency import blank_erased


class Paint(Protocol):
    """A layer of paint that can be shown at any size."""

    def lay_on(self, canvas: Pixels, view: View) -> None:
        """Paints over an RGBA `canvas`, which shows `view`."""


@dataclass(frozen=True, eq=False)
class Unpainted:
    """The scene as it is photographed, in the place of paint."""

    scene: Scene
    view: View

    def lay_on(self, canvas: Pixels, view: View) -> None:
        edge = photo_edge(self.scene, self.view, view, self.scene.ground)
        canvas[:] = self.scene.finely_cut.render(view, self.scene.ground, edge)


def compose(
    scene: Scene,
    view: View,
    layers: Sequence[Paint],
    strength: float,
    background: Background,
    frame: Frame,
    outline: str | None = None,
    without: Sequence[Paint] = (),
) -> Pixels:
    """The layers over the background, or below a `strength` of 1 partly the scene unpainted.

    The layers of `without` are left out, and their border is not.
    """
    behind = backdrop(background, scene, view)
    border = border_round(scene, layers, view, outline) if outline else None
    clear = frame.round or behind is None
    result = np.empty((view.height, view.width, 4 if clear else 3), np.uint8)

    def fill(place: tuple[View, tuple[slice, slice]]) -> None:
        tile, at = place
        stop_if_cancelled()
        picture = laid([layer for layer in layers if layer not in without], tile)
        if 0 < strength < 1:
            Unpainted(scene, view).lay_on(bare := np.empty_like(picture), tile)
            picture = faded(bare, picture, strength)
        if border:
            picture = over(border.render(tile), picture)
        if behind and not is_opaque(picture):
            picture = over(behind(tile), picture)
        if frame.round:
            picture[..., 3] = picture[..., 3] * _disc(tile, view) + 0.5
        result[at] = blank_erased(picture) if clear else rgb(picture)

    each(fill, view.tiles())
    return result


def laid(layers: Sequence[Paint], view: View) -> Pixels:
    """RGBA of the layers alone."""
    picture = np.zeros((view.height, view.width, 4), np.uint8)
    for layer in layers:
        layer.lay_on(picture, view)
    return picture


def border_round(scene: Scene, layers: Sequence[Paint], view: View, colour: str) -> Outline:
    view = view.scaled(DETAIL / max(view.width, view.height))
    face = max((head.size for head in scene.heads), default=np.inf)
    return Outline.around(laid(layers, view)[..., 3], view, colour, face)


def _disc(tile: View, view: View) -> np.ndarray:
    x, y = cv2.split(affine.grid(tile.width, tile.height, tile.into(view)) - (view.width - 1) / 2)
    return (view.width / 2 - np.hypot(x, y)).clip(0, 1)
