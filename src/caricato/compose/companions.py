"""People in the foreground whose faces were not found, such as a child who is turned away."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from caricato.compose.figure import Figure
from caricato.core.arrays import Points
from caricato.faces.matte import Grid, Matte
from caricato.geometry import affine
from caricato.geometry.blend import blur, grown
from caricato.geometry.view import View

_CELLS = 12  # Across the largest face. The lengths below are in these cells.
_SLIVER, _MARGIN = 2, 5
# Half the width of a companion's trunk, and of one who seems to stand behind the others.
_LEAST_GIRTH = (6, 12)
_LEAST_AREA = 3  # In squares of that face's size.
_LEAST_CUT = 42  # The width of someone who runs off the side. Anyone narrower is passing by.
_SURE = 1.8  # The least mean logit of a companion.
_FEET = 10  # Someone seems to stand behind who ends this much higher than all the others.


@dataclass(frozen=True, eq=False)
class Companions:
    matte: Matte
    fine: bool

    @classmethod
    def of(cls, figures: Sequence[Figure]) -> Companions | None:
        """Whoever else is as near as the figures are; None if there is nobody."""
        if not figures:
            return None
        largest = max(figures, key=lambda figure: figure.face.frame.size)
        box, cutout = largest.face.frame, largest.cutout
        if not cutout.scanner.spotted:
            return None
        whole = View.around(View.whole(largest.photo).corners(), box.quarters)
        coarse, scan = whole.scaled(_CELLS / box.size), cutout.surroundings
        where = coarse.grid()
        anyone = cutout.scanner.anyone(scan, where)
        known = np.sum([figure.cutout.at("likely", where) for figure in figures], 0) > 0.5
        taken = [figure.face.frame for figure in figures]
        far = [(b.x, b.y) for b in cutout.scanner.others if b not in taken]
        if not (near := _near(anyone, known, coarse.locate(np.reshape(far, (-1, 2))))).any():
            return None
        points = affine.apply(coarse.matrix, np.argwhere(near)[:, ::-1])
        allowed = blur(grown(near.astype(np.float32), _MARGIN), 1)
        around = View.around(points, margin=_MARGIN / _CELLS * box.size).corners()
        grid = Grid(around, cutout.scanner.photo, box.size)
        where = grid.view.grid()
        limit = 12 * affine.sample(allowed, coarse.locate(where).astype(np.float32), fill=0) - 6
        logits = np.minimum(cutout.scanner.anyone(scan, where), limit)
        return cls(Matte(grid, logits, np.zeros_like(logits)), largest.fine)

    def points(self) -> Points:
        return self.matte.grid.view.corners()

    def over(self, view: View) -> np.ndarray:
        """How much of each pixel of a view is theirs."""
        return self.matte.at(view.grid(), self.fine)


def _near(anyone: np.ndarray, known: np.ndarray, bystanders: Points) -> np.ndarray:
    """The pieces of `anyone`, besides the `known` people, that are whole people near at hand."""
    rest = grown(grown(((anyone > 0) & ~known).view(np.uint8), -_SLIVER), _SLIVER)
    count, pieces, stats, _ = cv2.connectedComponentsWithStats(rest)
    # The photo's border is an edge too, so that a shoulder at the side is nobody.
    girth = cv2.distanceTransform(np.pad(rest, 1), cv2.DIST_L2, 3)[1:-1, 1:-1]
    cells = bystanders.round().astype(int).clip(0, np.array(rest.shape[::-1]) - 1)
    behind = pieces[cells[:, 1], cells[:, 0]]
    feet, near = np.flatnonzero(known.any(1)).max(initial=0), np.zeros_like(known)
    beside = grown(known.view(np.uint8), _MARGIN) > 0
    for number, (_, top, width, height, area) in enumerate(stats[1:count], 1):
        if area < _LEAST_AREA * _CELLS**2 or number in behind:
            continue
        piece = pieces == number
        passing = piece[:, [0, -1]].any(1).sum() > height / 2 and width < _LEAST_CUT
        # Someone who ends higher than the others stands behind, unless they hide the rest.
        higher, end = top + height < feet - _FEET, np.s_[top + height - 1]
        passing |= higher and not (piece[end] & beside[end]).any()
        least = _LEAST_GIRTH[int(higher)]
        if not passing and girth[piece].max() > least and anyone[piece].mean() > _SURE:
            near |= piece
    return near
