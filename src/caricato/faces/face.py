"""One face as the reader saw it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

import cv2
import numpy as np

from caricato.core import landmarks, parts
from caricato.core.arrays import Affine, Points
from caricato.core.cached import cached_property
from caricato.geometry import affine, head, lens
from caricato.geometry.box import Box


@dataclass(frozen=True, eq=False)
class Face:
    dense: Points = field(repr=False)
    """All 73 landmarks."""
    score: float
    """How sure the reader is that this is a face, from 0 to 1."""
    view: Box = field(repr=False)
    """The box that the reader looked through."""
    maps: np.ndarray = field(repr=False)
    """Over that view, the chance of each part and then of the person's outline."""
    focus: float = field(default=1, repr=False)
    """Its fine detail against its broad forms. Only the faces of one photo can be compared."""

    @property
    def landmarks(self) -> Points:
        """The papers' 17 landmarks, as (x, y) pixels of the upright picture."""
        return self.dense[landmarks.PUBLIC]

    @property
    def box(self) -> tuple[float, float, float, float]:
        """Left, top, right and bottom of the face from hairline to chin, in pixels."""
        left, top = self.dense.min(0).tolist()
        right, bottom = self.dense.max(0).tolist()
        return left, top, right, bottom

    @cached_property
    def frame(self) -> Box:
        return Box.around(self.dense)

    @cached_property
    def upright(self) -> Affine:
        """To a frame with level eyes whose origin is the chin, in sizes of the face."""
        frame = head.face_frame(self.dense)
        return affine.chain(frame, affine.shifting(*-affine.apply(frame, self.dense[8])))

    @property
    def in_profile(self) -> bool:
        """Whether the far eye is out of sight, so that half the landmarks are guesses."""
        turn, eyes = abs(head.turn(self.dense)), self.maps[..., 4:6].sum((0, 1))
        # A full profile is a face to the detector, but one that the reader can make little of.
        if self.score < (0.7 if turn > 0.5 else 0.3):
            return True
        return turn > 0.9 or bool(turn > 0.75 and eyes.min() < 0.09 * eyes.max())

    def parts_at(self, where: np.ndarray) -> np.ndarray:
        """The class id at each of a float32 grid of positions; background beyond the view."""
        cells = lens.to_cells(self.view, where, len(self.maps))
        return likeliest(self.maps[..., : len(parts.PARTS)], cells)

    def chance_at(self, ids: Iterable[int], where: np.ndarray) -> np.ndarray:
        """The chance of any of some parts at each position; 0 beyond the view."""
        return self._at(where, np.asarray(sum(self.maps[..., part] for part in ids)))

    def sureness_at(self, where: np.ndarray) -> np.ndarray:
        """The chance of the likeliest part at each position; 0 beyond the view."""
        return self._at(where, self.maps[..., : len(parts.PARTS)].max(2))

    def face_at(self, where: np.ndarray) -> np.ndarray:
        """The chance that each position is on this face."""
        return self._at(where, 1 - self.maps[..., 0] - self.maps[..., parts.HAIR])

    def head_at(self, where: np.ndarray) -> np.ndarray:
        """The chance that each position is on this face or its hair."""
        return self._at(where, 1 - self.maps[..., 0])

    def outline_at(self, where: np.ndarray) -> np.ndarray:
        """The chance that each position is on a person."""
        return self._at(where, np.maximum(self.maps[..., -1], 1 - self.maps[..., 0]))

    def _at(self, where: np.ndarray, layer: np.ndarray) -> np.ndarray:
        return affine.sample(layer, lens.to_cells(self.view, where, len(layer)), fill=0)


def likeliest(chances: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """The likeliest class of a map (height × width × class) at a float32 grid of its positions."""
    coarse = chances.argmax(2).astype(np.uint8)
    ids = affine.sample(coarse, cells, interpolation=cv2.INTER_NEAREST, fill=0)
    # Only where classes meet do the chances need interpolating, which is a few pixels in ten.
    border = cv2.morphologyEx(coarse, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    near = np.flatnonzero(affine.sample(border, cells, interpolation=cv2.INTER_NEAREST, fill=0))
    if len(near):
        rows = np.resize(cells.reshape(-1, 2).take(near, 0), (-(-len(near) // 512), 512, 2))
        groups = [chances[..., first : first + 4].copy() for first in range(0, chances.shape[2], 4)]
        fine = np.dstack([affine.sample(group, rows) for group in groups]).argmax(2)
        ids.put(near, fine.ravel()[: len(near)])
    return ids
