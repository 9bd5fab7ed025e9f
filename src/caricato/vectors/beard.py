"""Drawing beards and moustaches."""

from __future__ import annotations

import numpy as np

from caricato.core import parts
from caricato.core.lab import to_lab
from caricato.geometry import curves
from caricato.geometry.blend import blur
from caricato.paint.beards import THINNEST, is_grey
from caricato.vectors import shading, strokes
from caricato.vectors.colours import Colour, lightness, mixed, to_rgb, toned, usual
from caricato.vectors.marks import Group, Mark, Shape, tapered
from caricato.vectors.shading import Tone
from caricato.vectors.sitter import Sitter

# Each coat begins a share of the way from the thinnest to the thickest, with an opacity:
_COATS = ((0, 0.4), (0.45, 0.55), (0.9, 0.7))
_FULL = ((25, 45), (0.5, 1))  # How far its colour is from the skin's, and how well it then covers.
_DARK = 40  # Where all is line, the thick of a full beard of less L* is filled.


def draw_beard(sitter: Sitter, level: np.ndarray) -> Group:
    """Thin coats of its colour, more where it is thicker, and short hairs over them."""
    pen, (x, y), light = sitter.pen, sitter.grid, sitter.lab[..., 0]
    hairs = (level > 0.5) & (sitter.chance(*parts.LIPS, parts.INNER_MOUTH) < 0.5)
    if not hairs.any():
        return Group("beard", [])
    falling = np.arctan2(y - sitter.points[27, 1], 0.8 * (x - sitter.points[33, 0]))
    texture = strokes.combed(blur(light, 1.2 * pen) - blur(light, 0.3 * pen), falling, 3 * pen)
    texture /= texture[hairs].std() + 1e-3
    seen, cheeks = to_lab(sitter.unlit), sitter.mask(sitter.points[[1, 28, 15, 30]]) >= 0.5
    colour, cover = _colour(sitter, usual(seen[hairs], 5, 70) - usual(seen[cheeks]))
    thick = np.percentile(level[hairs], 70)
    coats = [Tone(mixed(THINNEST, thick, at), colour, cover * share) for at, share in _COATS]
    ragged = level * (1 + 0.05 * texture.clip(-2, 2))
    marks: list[Mark] = [*shading.toning(ragged, np.ones_like(level), coats, 0.6 * pen)]
    if not sitter.coloured and cover > 0.8 and lightness(colour) < _DARK:
        thickest = ragged / (1.8 * coats[1].beyond) * (texture > -0.9)
        marks.append(Shape(curves.rings(thickest, 1, 20), colour, inked=True))
    spacing = strokes.Spacing(apart=0.8, shortest=0, longest=2.2 + 3 * cover)
    for hair in strokes.follow((level > 0.6) * (10 + texture), falling, (9.8, 1), spacing, pen):
        marks.append(tapered(hair, 0.36 * pen, toned(colour, -0.3 * lightness(colour))))
    return Group("beard", marks)


def _colour(sitter: Sitter, change: np.ndarray) -> tuple[Colour, float]:
    """From how the beard's Lab differs from the skin's; and how well it covers, up to 1."""
    if is_grey(change, sitter.skin_lab):
        # Grey hair lies in the face's shade, and is paler than it looks.
        warmth = sitter.level.colourful * np.array([2, 7])
        return to_rgb((min(lightness(sitter.skin) + 18, 90), *warmth)), 1
    light, a, b = to_lab(sitter.skin) + change
    colour = to_rgb((max(light - 6, 12), 0.7 * max(a, 0), 0.8 * max(b, 0)))
    return colour, float(np.interp(np.linalg.norm(change * (1, 2, 1)), *_FULL))
