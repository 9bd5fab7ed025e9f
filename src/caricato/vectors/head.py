"""Drawing one head, from its skin up."""

from __future__ import annotations

from caricato.geometry.blend import grown
from caricato.vectors import skin
from caricato.vectors.beard import draw_beard
from caricato.vectors.brows import draw_brows
from caricato.vectors.cloth import draw_cloth
from caricato.vectors.colours import INK
from caricato.vectors.ears import draw_ears
from caricato.vectors.eyes import draw_eyes
from caricato.vectors.glasses import draw_glasses
from caricato.vectors.marks import Group, Mark, Piece, Shape, contour, edged, tapered
from caricato.vectors.mouth import draw_mouth, lips_of, smile_lines
from caricato.vectors.nose import draw_nose, wings_of
from caricato.vectors.regions import find_regions
from caricato.vectors.rims import find_glasses
from caricato.vectors.sitter import Sitter
from caricato.vectors.tracing import area, swept


def draw_head(sitter: Sitter) -> Piece:
    pen, lips, wings = sitter.pen, lips_of(sitter), wings_of(sitter)
    regions, glasses = find_regions(sitter, lips), find_glasses(sitter.level)
    outline, hair = area(regions.whole, 0.6 * pen, 400), regions.hair
    dark, side = skin.light_on(sitter, regions.bare)
    tones: list[Mark] = [Shape(outline, sitter.skin), draw_ears(sitter, regions.ears)]
    tones += skin.tones(sitter, regions.bare, dark, side)
    if not glasses:  # Their rims would pass for wrinkles.
        tones += skin.wrinkles(sitter, regions.bare * (1 - grown(regions.beard, 2 * pen)))
    marks: list[Mark] = [
        Group("skin", [*tones, *smile_lines(sitter, lips, wings)], outline),
        Group("jaw", [tapered(sitter.jaw[2:-2], 1.1 * pen, INK)]),
        draw_beard(sitter, regions.beard),
        draw_nose(sitter, wings, side),
        draw_mouth(sitter, lips),
        *([] if glasses and glasses.dark else [draw_eyes(sitter)]),
        Group(None, [draw_brows(sitter, hair.colour if hair else None)], outline),
    ]
    if hair:
        rings = area(regions.locks, 0.45 * pen, 150)
        marks.append(edged("hair", [Shape(rings, hair.colour), *hair.marks()], rings, pen, INK))
    if rings := swept(regions.hat, pen):
        marks.append(edged("hat", draw_cloth(sitter.lab, regions.hat > 0.5, pen), rings, pen, INK))
    marks.append(contour(outline, pen, INK))
    marks += [draw_glasses(sitter, glasses)] if glasses else []
    return Piece(sitter.canvas, Group(None, marks), outline)
