"""The hair behind the neck. Without it, the ground would show where grown hair has moved aside."""

from __future__ import annotations

import numpy as np

from caricato.geometry import affine, curves
from caricato.geometry.view import View
from caricato.vectors.colours import Colour, hair_colour, toned, usual
from caricato.vectors.marks import Mark, Shape
from caricato.vectors.sitter import FACE, Sitter
from caricato.vectors.tracing import softened

_LEAST = 0.03  # Of hair below the mouth, in squares of the face's size.
_INSET, _SHADE = 0.04, -6  # In its sizes, and in L*.


def draw_nape(sitter: Sitter, canvas: View) -> list[Mark]:
    """On the body's canvas."""
    if (colour := _colour(sitter)) is None:
        return []
    head = (sitter.matte > 0.5) & (sitter.grid[1] > sitter.points[30, 1])
    between = np.maximum.accumulate(head, 1) & np.maximum.accumulate(head[:, ::-1], 1)[:, ::-1]
    rings = curves.rings(softened(between, -_INSET * FACE, _INSET * FACE), sitter.pen, 1)
    return [Shape([affine.apply(sitter.canvas.into(canvas), ring) for ring in rings], colour)]


def old_hair(sitter: Sitter, hair: np.ndarray) -> list[Mark]:
    """What is left of it on the body lies in the shade of the grown head, and is no cloth."""
    if (colour := _colour(sitter)) is None:
        return []
    return [Shape(curves.rings(softened(hair > 0.5, 1), 2, 20), colour)]


def _colour(sitter: Sitter) -> Colour | None:
    """None if the hair is short."""
    hanging = (sitter.hair > 0.5) & (sitter.grid[1] > sitter.points[57, 1])
    if not sitter.coloured or hanging.sum() < _LEAST * FACE**2:
        return None
    return toned(hair_colour(usual(sitter.lab[hanging], 20, 70)), _SHADE)
