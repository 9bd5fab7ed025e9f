"""A key frame: paint, and a coarse map of which place in the shot each part of it shows."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from caricato.compose.layout import Layout
from caricato.compose.scene import Scene
from caricato.core.arrays import Pixels, Points
from caricato.core.cached import cached_property
from caricato.faces.face import Face
from caricato.faces.tracker import Track
from caricato.geometry.blend import grown
from caricato.geometry.view import View
from caricato.jobs.film.cells import cells_of
from caricato.jobs.film.ground import Ground
from caricato.jobs.film.motion import Shot

_RIM = 1  # So few cells from an outline, the motion is partly that of what lies behind.
_CLEAR = 5  # So many from people, it is the setting's own.


@dataclass(frozen=True, eq=False)
class Piece:
    """A body or a head, which moves as one."""

    cells: np.ndarray
    """True where it shows."""
    size: float
    """Of its face in the shot."""


@dataclass(frozen=True, eq=False)
class KeyHead(Piece):
    face: Face
    """As it is in the shot."""
    drawn: Points
    """Its landmarks in the scene."""
    growth: float


@dataclass(frozen=True, eq=False)
class Chart:
    """Its maps lie on the cells of its view."""

    view: View
    origins: np.ndarray
    """The place in the shot that each cell shows."""
    people: np.ndarray
    """True on anyone's head or body."""
    bodies: list[Piece]
    heads: dict[Track, KeyHead]

    @cached_property
    def clear(self) -> np.ndarray:
        """True in the cells that are well away from people."""
        return grown(self.people.view(np.uint8), _CLEAR) == 0

    @classmethod
    def of(cls, scene: Scene, view: View, tracks: dict[Face, Track]) -> Chart:
        cells = cells_of(view)
        origins, owner = cells.grid(), np.full((cells.height, cells.width), -1)
        for number, figure in enumerate(scene.people.values()):
            owner[figure.at("person", origins) > 0.5] = number
        numbers = {head: len(scene.people) + index for index, head in enumerate(scene.heads)}
        for seen in scene.heads_in(cells):
            on = seen.matte > 0.5
            origins[seen.at][on], owner[seen.at][on] = seen.origins[on], numbers[seen.head]
        bodies = [Piece(owner == n, face.frame.size) for n, face in enumerate(scene.people)]
        heads = {
            tracks[head.face]: KeyHead(
                owner == number, head.face.frame.size, head.face, head.dense, head.placement.growth
            )
            for head, number in numbers.items()
        }
        return cls(view, origins, owner >= 0, [body for body in bodies if body.cells.any()], heads)


@dataclass(frozen=True, eq=False)
class Key:
    shot: Shot
    chart: Chart
    people: Pixels
    """RGBA, with the colours multiplied by the alpha."""
    ground: Ground
    layout: Layout | None

    @cached_property
    def painted(self) -> np.ndarray:
        """Above 0 in the cells that have any of the people's paint, and in those beside them."""
        cells = cells_of(self.chart.view)
        alpha = cv2.extractChannel(self.people, 3)
        return grown(cells.taken(alpha, self.chart.view), 2)

    @cached_property
    def trusted(self) -> np.ndarray:
        """1 in the cells whose paint moves as the shot does at their origin, else 0."""
        pieces = [*self.chart.bodies, *self.chart.heads.values()]
        inner = [grown(piece.cells.view(np.uint8), -_RIM) for piece in pieces]
        return np.any([*inner, self.chart.clear & (self.painted > 0)], 0).astype(np.float32)
