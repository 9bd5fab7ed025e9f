"""Where a picture of people without their setting ends below.

Whoever sits behind a table or holds something large would look bitten, and float. So the picture
ends above that, as an artist's bust does.
"""

from __future__ import annotations

import cv2
import numpy as np

from caricato.compose.head import Head
from caricato.compose.scene import Scene
from caricato.geometry.view import View

_CELLS = 8  # Across the largest face.
# Lengths are in sizes of a face in the photo.
_KNEES = 4.2  # A figure that ends this far below its chin may well end at its feet.
_TRUNK, _ARMS = 1.05, 1.7  # Half the width of a body without and with them.
_LEAST = 0.2  # Half the width of the least thing in front.
_ABOVE = 0.25  # The picture ends this far above such a thing.
_SHOULDERS = (0.25, 0.6)  # The least and the usual least below a chin, in sizes of its drawn face.


def floor_of(scene: Scene) -> float:
    """In the photo's rows. It is the photo's lower border if nobody is hidden."""
    bottom, heads = len(scene.photo), scene.heads
    partly = [head for head in heads if not head.figure.full_length]
    if 2 * len(partly) <= len(heads) or any(head.face.frame.quarters for head in heads):
        return bottom
    cells = View.whole(scene.photo).scaled(_CELLS / max(head.face.frame.size for head in heads))
    people, where = scene.map(cells, "person") > 0.5, cells.grid()
    least, usual = (max(h.dense[8, 1] + room * h.size for h in heads) for room in _SHOULDERS)
    # Someone who is hidden higher than a neighbour's shoulders cannot be helped.
    levels = [level for head in partly if (level := _hidden_from(head, people, where)) > least]
    return min(max(min(levels, default=bottom), usual), bottom)


def _hidden_from(head: Head, people: np.ndarray, where: np.ndarray) -> float:
    """The level above any broad gap under a person's trunk. `people` is a mask on that grid."""
    box, chin, (x, y) = head.face.frame, head.face.dense[8, 1], cv2.split(where)
    aside, own = np.abs(x - box.x) / box.size, head.figure.at("person", where) > 0.5
    under = np.logical_or.accumulate(own & (y > chin)) & ~people & (aside < _ARMS)
    cell = (y[-1, 0] - y[0, 0]) / max(len(y) - 1, 1)
    broad = cv2.distanceTransform(under.view(np.uint8), cv2.DIST_L2, 3) * cell > _LEAST * box.size
    # Ground that is only seen under an arm hides nobody.
    pieces = cv2.connectedComponents(broad.view(np.uint8))[1]
    hiding = np.isin(pieces, pieces[broad & (aside < _TRUNK)])
    top = float(y[hiding].min(initial=np.inf))
    return top - _ABOVE * box.size if top < chin + _KNEES * box.size else np.inf
