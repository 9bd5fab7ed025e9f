"""Drawing one head, from its skin up."""

from __future__ import annotations

import cv2
import numpy as np

from caricato.core import parts
from caricato.core.arrays import Points
from caricato.expression.level import blur
from caricato.geometry.blend import grown, ramp
from caricato.vectors import skin
from caricato.vectors.beard import draw_beard, find_beard
from caricato.vectors.colours import INK
from caricato.vectors.ears import draw_ears
from caricato.vectors.eyes import draw_brows, draw_eyes
from caricato.vectors.glasses import draw_glasses, find_glasses
from caricato.vectors.hair import Hair
from caricato.vectors.marks import Group, Mark, Piece, Shape, outlined, tapered
from caricato.vectors.mouth import draw_mouth, lips_of, smile_lines
from caricato.vectors.nose import draw_nose, wings_of
from caricato.vectors.patches import area, draw_cloth, solid, swept
from caricato.vectors.sitter import FACE, Sitter

OUTLINE = 1.25
"""In widths of the pen."""
_SHOWS_CURLS = 80  # The least size of face, in the photo's pixels.
_LEAST_HAIR, _LEAST_HAT = 0.01, 0.07  # Areas, in squares of the face's size.


def draw_head(sitter: Sitter) -> Piece:
    pen, p, y = sitter.pen, sitter.points, sitter.grid[1]
    face = sitter.mask(np.vstack([sitter.jaw, p[[26, 24, 19, 17]]]))
    glasses = find_glasses(sitter.level)
    hair, hat = _covering(sitter)
    locks = hair.shaped() if hair else np.zeros_like(face)
    cover = np.maximum(locks, hat) * _clear(sitter)
    matte = blur(sitter.matte, 0.7 * pen)
    beard = find_beard(sitter, np.maximum(face, matte) * (1 - cover))
    # Below the temples the jaw is the face's edge, and only ears, hair and beard reach beyond it.
    x = sitter.grid[0]
    temples = np.interp(x[:1], p[[0, 16], 0], p[[0, 16], 1])
    skull = matte * ramp(y - temples, -0.08 * FACE, -0.2 * FACE) * (1 - hat)
    brow = sitter.mask(np.vstack([p[[0, 16]], p[[16, 0]] - (0, 0.3 * FACE)])) * grown(matte, pen)
    face = np.maximum(face, blur(np.maximum.reduce([face, skull, brow]), 1.5 * pen))
    ears, rims = draw_ears(sitter, matte * sitter.bare * (1 - beard))
    own = np.maximum.reduce([face, matte * beard, *map(sitter.mask, rims)])
    # What is left between face and hair is hair in shadow.
    between = np.minimum(
        grown(grown(np.maximum(own, cover), 1.6 * pen), -1.6 * pen), grown(matte, pen)
    )
    whole = blur(_joined(np.maximum.reduce([own, cover, between]), p[30]), 0.3 * pen)
    outline = area(whole, 0.6 * pen, 400)
    if hair:
        locks = np.maximum(locks, np.minimum(1 - own, grown(locks, 4 * pen))) * whole

    bare = np.minimum(face, 1 - cover)
    dark, side = skin.light_on(sitter, bare)
    lips, wings = lips_of(sitter), wings_of(sitter)
    tones = [Shape(outline, sitter.skin), ears, *skin.tones(sitter, bare, dark, side)]
    tones += [] if glasses else skin.wrinkles(sitter, bare * (1 - grown(beard, 2 * pen)))
    marks: list[Mark] = [
        Group("skin", tones, outline),
        Group("jaw", [tapered(sitter.jaw[2:-2], 1.1 * pen, INK)]),
        Group("smile", smile_lines(sitter, lips, wings), outline),
        draw_beard(sitter, np.minimum(beard, whole)),
        draw_nose(sitter, wings, side),
        draw_mouth(sitter, lips),
        *([] if glasses and glasses.dark else [draw_eyes(sitter)]),
        Group(None, [draw_brows(sitter, hair and hair.colour)], outline),
    ]
    if hair:
        rings = area(locks * _clear(sitter), 0.45 * pen, 150)
        marks.append(_edged("hair", [Shape(rings, hair.colour), *hair.marks()], rings, pen))
    if rings := swept(hat, pen):
        cloth = draw_cloth(sitter.lab, hat > 0.5, pen)
        marks.append(_edged("hat", cloth, rings, pen))
    marks.append(Group("outline", [outlined(ring, OUTLINE * pen, INK) for ring in outline]))
    marks += [draw_glasses(sitter, glasses)] if glasses else []
    return Piece(sitter.canvas, Group(None, marks), outline)


def _edged(name: str, marks: list[Mark], rings: list[Points], pen: float) -> Group:
    return Group(name, [Group(None, marks, rings), *(outlined(r, 0.75 * pen, INK) for r in rings)])


def _joined(level: np.ndarray, point: Points) -> np.ndarray:
    """The piece of a map that holds a point, without those that hang on by a thread."""
    _, pieces = cv2.connectedComponents(grown((level > 0.5).view(np.uint8), -3))
    x, y = point.astype(int)
    return level * grown((pieces == pieces[y, x]).view(np.uint8), 12)


def _clear(sitter: Sitter) -> np.ndarray:
    """0 over the eyes, nose and mouth, which nothing is drawn across."""
    return 1 - grown(sitter.mask(cv2.convexHull(sitter.points[36:68].astype("f4"))[:, 0], 2), 4)


def _covering(sitter: Sitter) -> tuple[Hair | None, np.ndarray]:
    """The hair, and a map of the hat: whatever on the head is neither hair nor skin."""
    pen = sitter.pen
    on_face = sitter.chance(*range(parts.SKIN, parts.HAIR))
    bare = sitter.bare * np.maximum(on_face, blur(sitter.skin_like(sitter.lab), pen))
    cover = blur(np.minimum(sitter.matte, np.maximum(1 - bare, sitter.hair)), 0.5 * pen) * _clear(
        sitter
    )
    other = solid(
        (cover > 0.5) & (sitter.hair < 0.5 * sitter.matte), 1.6 * pen, _LEAST_HAT * FACE**2
    )
    hat = np.minimum(blur(grown(other.view(np.uint8), 1) * np.float32(1), 0.7 * pen), cover)
    # Hair runs on a little way under the hat, so that no skin shows between them.
    own = solid((cover > 0.5) & ~other, 0.6 * pen, _LEAST_HAIR * FACE**2)
    level = np.minimum(cover, blur(grown(own.view(np.uint8), 2) * np.float32(1), 1))
    return (
        Hair(sitter.lab, level, pen, sitter.head.face.frame.size > _SHOWS_CURLS)
        if (level > 0.5).any()
        else None
    ), hat
