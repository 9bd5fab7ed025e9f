"""A scene whose mattes are worked out once, coarsely, and enlarged for any view.

Paint gets a drawn edge, so it has no use for single hairs, which take long to find.
"""

from __future__ import annotations

from dataclasses import dataclass, field, fields

import numpy as np

from caricato.compose.halo import without_halo
from caricato.compose.head import Head
from caricato.compose.scene import HeadInView, Scene
from caricato.core.arrays import Pixels
from caricato.faces.cutout import Name
from caricato.geometry.view import View

_CELLS = 64  # Across a drawn face.
_MOST_CELLS = 400_000  # In the bodies' grid. A crowd's is coarser.
_RIM = 4  # The grids reach this far beyond what is shown.


@dataclass(frozen=True, eq=False)
class _EnlargedHead(HeadInView):
    coarse: HeadInView

    def _origins(self) -> np.ndarray:
        return self.window.taken(self.coarse.origins, self.coarse.window)

    def _matte(self) -> np.ndarray:
        return self.window.taken(self.coarse.matte, self.coarse.window)

    def map(self, name: Name) -> np.ndarray:
        return self.window.taken(self.coarse.map(name), self.coarse.window)


@dataclass(frozen=True, eq=False, kw_only=True)
class RoughScene(Scene):
    grid: View
    """What the bodies' maps cover."""
    coarse: dict[Head, HeadInView]
    """Each head that is shown, on a grid of its own."""
    _maps: dict[str, np.ndarray] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, scene: Scene, shown: View) -> RoughScene:
        """Of a scene with heads. Beyond `shown`, its maps only repeat their rims."""
        most = np.sqrt(_MOST_CELLS / (shown.width * shown.height))
        grid = shown.scaled(min(_CELLS / max(h.size for h in scene.heads) / shown.scale, most))
        grid = grid.part(-_RIM, -_RIM, grid.width + 2 * _RIM, grid.height + 2 * _RIM)
        coarse = {
            seen.head: HeadInView(
                seen.head, seen.window.scaled(_CELLS / seen.head.size / grid.scale), seen.at
            )
            for seen in scene.heads_in(grid)
        }
        given = {own.name: getattr(scene, own.name) for own in fields(scene) if own.init}
        rough = cls(**given, grid=grid, coarse=coarse)
        vars(rough).update(vars(scene) | {"_in_view": rough._in_view})  # What it has worked out.
        return rough

    def map(self, view: View, name: Name) -> np.ndarray:
        if name not in self._maps:
            self._maps[name] = super().map(self.grid, name)
        return view.taken(self._maps[name], self.grid)

    def body_matte(self, view: View) -> np.ndarray:
        if "body" not in self._maps:
            self._maps["body"] = super().body_matte(self.grid)
        return view.taken(self._maps["body"], self.grid)

    def _reached(self, view: View) -> list[HeadInView]:
        return [
            _EnlargedHead(head, *view.window(seen.window.corners()), seen)
            for head, seen in self.coarse.items()
            if view.meets(seen.window.corners())
        ]

    def _head_colours(self, seen: HeadInView) -> tuple[Pixels, np.ndarray]:
        colours, alpha = super()._head_colours(seen)
        return without_halo(colours, seen.window, self.coarse[seen.head]), alpha

    def _unmixed(self, colours: Pixels, matte: np.ndarray) -> Pixels:
        return colours
