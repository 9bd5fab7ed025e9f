"""Cutting one person out of a photo."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

import numpy as np

from caricato.core.arrays import Pixels, Points
from caricato.core.cached import cached_property
from caricato.faces.face import Face
from caricato.faces.matte import Grid, Matte
from caricato.faces.scans import Scan, Scanner
from caricato.faces.spotter import Spotted
from caricato.faces.weighing import weighed
from caricato.weights.model import Model

Whole = Literal["person", "head"]
Name = Literal[Whole, "hair", "skin", "likely"]

_DOUBTED = -1  # The cutter's least logit of what may still prove to be the person.


def cut_out(
    model: Model,
    photo: Pixels,
    face: Face,
    others: Sequence[Face],
    body: bool = True,
    spotted: Spotted | None = None,
) -> Cutout:
    """The person of one face in an RGB photo, told apart from the people of `others`.

    Without `body`, the maps end a little beyond the head. What was `spotted` makes them surer.
    """
    boxes = [other.frame for other in others if other is not face]
    return Cutout(Scanner(model, photo, face.frame, boxes, spotted), face, body)


class Cutout:
    """Soft maps of one person, which can be read at any resolution.

    `person` has clothes and carried things. `head` has hair, ears, hat and glasses, but no neck or
    hands. `skin` is the person's bare skin, with the whole face.
    `likely` is the chance of `person`, before any edge is decided.
    """

    def __init__(self, scanner: Scanner, face: Face, body: bool) -> None:
        self.scanner, self._scans = scanner, scanner.person(body)
        found = [scan.points_on("person", scanner.photo, _DOUBTED) for scan in self._scans]
        self._grid = Grid(np.vstack([face.frame.corners(), *found]), scanner.photo, face.frame.size)
        self._maps = weighed(scanner, self._scans, face, self._grid.view)
        self._mattes = {
            name: Matte(self._grid, logits, self._maps.hair)
            for name, logits in (("person", self._maps.person), ("head", self._maps.head))
        }

    @cached_property
    def surroundings(self) -> Scan:
        """A scan of the whole photo, as far as anyone of this person's company may be."""
        return self.scanner.surroundings(self._scans[0])

    def at(self, name: Name, where: np.ndarray, fine: bool = False) -> np.ndarray:
        """float32 from 0 to 1, at a float32 grid (height × width × 2) of the photo's positions.

        It is 0 beyond what was scanned. Hair lies within the head, and head and skin within the
        person. A `fine` edge has single hairs; see `Matte`.
        """
        if name == "person":
            return self._mattes[name].at(where, fine)
        if name == "head":
            return np.minimum(self._mattes[name].at(where, fine), self.at("person", where, fine))
        own = self._grid.read(getattr(self._maps, name), where)
        if name == "likely":
            return own
        return np.minimum(own, self.at("head" if name == "hair" else "person", where, fine))

    def outline(self, name: Whole) -> Points:
        return self._mattes[name].outline()
