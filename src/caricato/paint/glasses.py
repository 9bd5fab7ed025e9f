"""Inking the rims of glasses into the photo before it is painted.

Wire glints and vanishes by turns, and the painter would draw only the pieces that show.
"""

from __future__ import annotations

from collections.abc import Iterable
from weakref import WeakKeyDictionary

import cv2
import numpy as np

from caricato.compose.figure import Figure
from caricato.core.arrays import Pixels
from caricato.faces.cutout import Cutout
from caricato.faces.level import LevelFace
from caricato.geometry import affine
from caricato.geometry.blend import mix
from caricato.geometry.view import View
from caricato.paint.rims import Glasses, bridge_of, find_glasses

_FACE, _WIRE = 300, 3  # In the pixels that rims are drawn in: a face's size, and their width.
_INK, _ON_WIRE, _ON_LENS = (34, 26, 28), 0.75, 0.6
_BITS = 4

_found: WeakKeyDictionary[Cutout, Glasses | None] = WeakKeyDictionary()


def glasses_of(figure: Figure) -> Glasses | None:
    """They are kept as long as the cut-out is, which is as long as its photo."""
    if figure.cutout not in _found:
        level = LevelFace(figure.photo, figure.face)
        _found[figure.cutout] = None if figure.face.in_profile else find_glasses(level)
    return _found[figure.cutout]


def ink_rims(photo: Pixels, people: Iterable[Figure]) -> None:
    """In place. Dark lenses are evened too, or what they mirror would be painted as an eye."""
    for figure in people:
        face, glasses = figure.face, glasses_of(figure)
        if not glasses or (glasses.dark and not glasses.plain):
            continue
        rims = affine.apply(LevelFace(photo, face).to_photo, glasses.rims)
        around = View.around(rims.reshape(-1, 2), margin=0.1 * face.frame.size)
        window, at = View.whole(photo).window(around.corners())
        sheet = window.scaled(_FACE / face.frame.size)
        *rings, bridge = (
            (sheet.locate(x) * 2**_BITS).astype(np.int32) for x in (*rims, bridge_of(rims))
        )
        ink = np.zeros((sheet.height, sheet.width), np.uint8)
        cv2.fillPoly(ink, rings, (255 * _ON_LENS * glasses.dark,), cv2.LINE_AA, _BITS)
        for lines, closed in ((rings, True), ([bridge], False)):
            cv2.polylines(ink, lines, closed, (255 * _ON_WIRE,), _WIRE, cv2.LINE_AA, _BITS)
        share = affine.resize(ink, window.width, window.height) / np.float32(255)
        inked = photo[at].copy()
        inked[..., :3] = _INK
        photo[at] = mix(photo[at], inked, share)
