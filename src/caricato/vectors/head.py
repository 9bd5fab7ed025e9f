"""Drawing one head, from its skin up."""

from __future__ import annotations

import numpy as np

from caricato.core.arrays import Points
from caricato.core.lab import to_lab
from caricato.geometry import curves
from caricato.geometry.blend import blur, grown, ramp
from caricato.paint.glasses import glasses_of
from caricato.paint.silhouette import outward
from caricato.paint.strands import strands
from caricato.vectors import skin
from caricato.vectors.beard import draw_beard
from caricato.vectors.brows import draw_brows
from caricato.vectors.cloth import draw_cloth
from caricato.vectors.colours import INK, mixed
from caricato.vectors.eyes import draw_eyes
from caricato.vectors.glasses import draw_glasses
from caricato.vectors.hair import CURL, Hair
from caricato.vectors.marks import Group, Mark, Piece, Shape, contour, edged, tapered
from caricato.vectors.mouth import draw_mouth, lips_of, smile_lines
from caricato.vectors.nose import draw_nose, wings_of
from caricato.vectors.regions import Regions, find_regions
from caricato.vectors.sitter import FACE, Sitter
from caricato.vectors.tracing import contrasts, swept

_SHOWS_CURLS = 80  # The least size of face, in the photo's pixels.
_JAW, _HAIRLINE = 0.9, 0.7  # The width of their lines, in pens.
_EDGE = (26, 16)  # A contrast that is an edge, and one that is none.
_UNLIKE_SKIN = (18, 40)  # In Lab: hair that gets no hairline, and a full one.
_BEARDED = 0.6  # No line is drawn on a jaw under this much beard.


def draw_head(sitter: Sitter) -> Piece:
    pen, lips, wings = sitter.pen, lips_of(sitter), wings_of(sitter)
    regions, glasses = find_regions(sitter), glasses_of(sitter.head.figure)
    sharp = ~sitter.above_photo & (sitter.head.face.frame.size > _SHOWS_CURLS)
    sharp &= grown(sitter.matte, -3 * pen) > 0.5
    on_hair = (np.minimum(regions.hair, regions.whole) * sitter.matte > 0.5) & (regions.hat < 0.5)
    hair = Hair(sitter.lab, on_hair, pen, sharp) if on_hair.any() else None
    outline = swept(regions.whole, FACE, regions.hair, regions.bare)
    if hair and hair.curly:
        outline = [_scalloped(ring, regions.hair, pen) for ring in outline]
    tones = [Shape(outline, sitter.skin), *skin.face(sitter, regions.bare, bool(glasses))]
    runs = curves.runs(curves.values_at(regions.beard, sitter.jaw) < _BEARDED)
    jaw = [sitter.jaw[run] for run in runs if run.stop - run.start > 8]
    marks: list[Mark] = [
        Group("skin", [*tones, *smile_lines(sitter, lips, wings)]),
        Group("ears", skin.limbs(sitter, sitter.lab, regions.ears > 0.5, 0.7 * pen)),
        Group("jaw", [tapered(line, _JAW * pen, INK) for line in jaw]),
        draw_beard(sitter, regions.beard),
        draw_nose(sitter, wings),
        draw_mouth(sitter, lips),
        *([] if glasses and glasses.dark else [draw_eyes(sitter)]),
        draw_brows(sitter, hair.colour if hair else None),
        *([_draw_hair(sitter, hair, regions)] if hair else []),
        _draw_hat(sitter, regions),
    ]
    marks = [Group(None, marks, outline), contour(outline, pen, _edges(sitter, regions))]
    if hair and outline:
        free = 1 - np.maximum(regions.hat, sitter.grid[1] > sitter.points[8, 1])
        ring = max(outline, key=len)
        loose = strands(ring, regions.hair, free, sitter.points[27], FACE, hair.curly)
        marks.insert(0, Group("strands", [Shape(list(loose), hair.ink, inked=True)]))
    marks += [draw_glasses(sitter, glasses)] if glasses else []
    return Piece(sitter.canvas, Group(None, marks), outline)


def _edges(sitter: Sitter, regions: Regions) -> np.ndarray:
    """0 where long hair or an arm goes on in the body, so that no line cuts it off."""
    within = grown(sitter.map("person"), -2 * sitter.pen) * (
        grown(regions.bare, 2 * sitter.pen) < 0.5
    )
    alike = ramp(blur(contrasts(blur(sitter.lab, sitter.pen), sitter.pen), 2 * sitter.pen), *_EDGE)
    return 1 - within * alike


def _draw_hair(sitter: Sitter, hair: Hair, regions: Regions) -> Group:
    rings = curves.rings(regions.hair, 1.5 * sitter.pen, 0.01 * FACE**2)
    if hair.curly:
        rings = [_scalloped(ring, regions.whole, 0.8 * sitter.pen) for ring in rings]
    marks = [Shape(rings, hair.colour), *hair.marks(sitter.coloured)]
    # A firm line round a baby's down, or round stubble, would make a wig of it.
    firm = np.interp(
        np.linalg.norm(to_lab(hair.colour) - to_lab(sitter.skin)), _UNLIKE_SKIN, (0, 1)
    )
    return edged("hair", marks, rings, _HAIRLINE * sitter.pen, mixed(hair.colour, hair.ink, firm))


def _draw_hat(sitter: Sitter, regions: Regions) -> Group:
    if not (inside := (regions.hat > 0.5) & (regions.whole > 0.5)).any():
        return Group("hat", [])
    pen, rings = sitter.pen, swept(regions.hat, 0.6 * FACE)
    marks = draw_cloth(sitter.lab, inside, 0.8 * pen, sitter.coloured)
    # A raised hand can pass for a hat.
    hand = inside & (sitter.map("skin") * sitter.skin_like(sitter.lab, 1.5) > 0.4)
    if own := swept(hand, FACE, skin=1):
        marks += [Shape(own, sitter.skin), *skin.limbs(sitter, sitter.lab, hand, 0.7 * pen)]
    return edged("hat", marks, rings, pen, INK)


def _scalloped(ring: Points, where: np.ndarray, pen: float) -> Points:
    """A ring that bulges in curls where a map is 1."""
    ring = curves.resampled(np.vstack([ring, ring[:1]]), 2 * len(ring))[:-1]
    turns = curves.distances(ring) / (2 * CURL * pen)
    bulge = np.abs(np.sin(np.pi * turns + 0.8 * np.sin(1.3 * turns))) - 0.5
    height = 0.55 * CURL * pen * bulge * curves.values_at(where, ring)
    return ring + height[:, None] * outward(ring)
