"""Keeping grey beards grey. The painter would give them the colour of the skin."""

from __future__ import annotations

from collections.abc import Iterable

import cv2
import numpy as np

from caricato.compose.figure import Figure
from caricato.core.arrays import Pixels
from caricato.core.lab import LUMA
from caricato.geometry.blend import mix, ramp
from caricato.geometry.view import View
from caricato.paint.beards import beard_of

_THICK = (0.3, 0.6)  # The levels of a beard at which it begins to count, and counts in full.
_WHITE = np.array([1.25, 1.2, 1.14], np.float32)  # It lies in the face's shade, and is paler.
_WHITENED = 0.75


def grey_beard_at(figure: Figure, where: np.ndarray) -> np.ndarray | None:
    """From 0 to 1 at a float32 grid of positions; None if there is no such beard."""
    beard = beard_of(figure)
    return ramp(beard.at(where), *_THICK) if beard and beard.grey else None


def whiten_beards(photo: Pixels, people: Iterable[Figure]) -> None:
    """In place."""
    for figure in people:
        if not ((beard := beard_of(figure)) and beard.grey):
            continue
        window, at = View.whole(photo).window(beard.view.corners())
        share = window.taken(_WHITENED * ramp(beard.level, *_THICK), beard.view)
        white = photo[at].copy()
        white[..., :3] = cv2.transform(white[..., :3], np.outer(_WHITE, LUMA))
        photo[at] = mix(photo[at], white, share)
