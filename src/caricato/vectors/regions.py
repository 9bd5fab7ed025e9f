"""Where a head's face, ears, beard, hair and hat are."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from caricato.core import parts
from caricato.expression.sketch import oval
from caricato.geometry import curves
from caricato.geometry.blend import blur, filled, grown, ramp
from caricato.vectors.marks import DOWN
from caricato.vectors.sitter import FACE, Sitter
from caricato.vectors.tracing import by_colour, softened, solid

# Lengths are in sizes of the face, and areas in its squares.
_LEAST_HAIR, _LEAST_HAT, _SHORTEST_EAR = 0.02, 0.07, 0.17
_LEAST_GAP = 0.03  # Less skin than this within hair is closed.
_HAIRY_CROWN = 0.3  # With this share of hair where the photo's top cuts a head, it is not bald.
_UNSURE = 0.04  # How far the cut-out's hairline may be off.
_BEHIND = (0.1, 0.55)  # The width and height of a gap in the hair that may be an ear's.
_CROWN = 0.1  # The hair on top of a head passes over bumps this small.
_EAR, _EAR_ROOM = (0.4 * FACE, 0.55 * FACE), 0.34  # The oval in which one is looked for.
_PALER = 24  # In L*: skin must be this much paler than hair to be told from it so.
_SCRAP, _UNLIKE = (0.025, 0.15), 28  # The areas under which a piece is one, and may be; in Lab.
_THREAD = 0.02  # What joins the head by less than twice this is no part of it.


class Regions(NamedTuple):
    """Maps that are above one half within each. Hair and hat run on beyond the whole."""

    whole: np.ndarray
    bare: np.ndarray
    ears: np.ndarray
    beard: np.ndarray
    hair: np.ndarray
    hat: np.ndarray


def find_regions(sitter: Sitter) -> Regions:
    pen, p, matte = sitter.pen, sitter.points, sitter.matte
    features = cv2.convexHull(p[36:68].astype(np.float32))[:, 0]
    covering = _covering(sitter) * (1 - grown(sitter.mask(features, 2), 4))
    hair, hat = _hair_and_hat(sitter, covering)
    temples = p[[16, 0]] - FACE * np.array([(0.02, 0.15), (-0.02, 0.15)])
    cover, face = np.maximum(hair, hat), sitter.mask(np.vstack([sitter.jaw, temples]))
    beard = sitter.beard * (1 - cover)
    # Below the temples the jaw is the face's edge, and no sliver of skin shows beyond it.
    low = sitter.grid[1] > np.interp(sitter.grid[0][:1], *p[[0, 16]].T) - 0.12 * FACE
    beside = (matte > 0.5) & (face < 0.5) & (np.maximum(cover, covering) < 0.5) & low
    ears = solid(beside & (sitter.grid[1] < p[[33, 51], 1].mean()), pen)
    _, pieces, stats, _ = cv2.connectedComponentsWithStats(ears.view(np.uint8))
    ears &= (stats[:, cv2.CC_STAT_HEIGHT] > _SHORTEST_EAR * FACE)[pieces.astype(int)]
    kept = np.maximum.reduce([~low, softened(ears, pen), blur(beard.clip(0, 0.9), pen)])
    whole = np.maximum.reduce([face, matte * kept, cover])
    closed = grown(matte, pen) * ramp(blur(whole, _CROWN * FACE), 0.5, 0.65)
    whole = _joined(sitter, np.maximum(whole, closed))
    smooth, known = blur(whole, _CROWN * FACE), ramp(grown(whole, -pen), 0.5, 0.9)
    crown = ramp(blur(hair, _CROWN * FACE) / (smooth + 1e-3), 0.3, 0.6)
    crown *= ramp(sitter.grid[1], p[27, 1], p[27, 1] - 0.3 * FACE)
    whole = whole + crown * (ramp(smooth, 0.42, 0.52) - whole)
    hair, hat = cv2.split(filled(cv2.merge([hair, hat]), known.astype(np.float32)))
    bare = _joined(sitter, whole * (1 - np.maximum(hair, hat)))
    # What is cut off from the face by hair is no skin.
    bare = np.maximum(bare, ears)
    hair = np.maximum(hair, (grown(bare, 2 * pen) < 0.5) * grown(hair, 4 * pen))
    return Regions(*(own.astype(np.float32) for own in (whole, bare, ears, beard, hair, hat)))


def _covering(sitter: Sitter) -> np.ndarray:
    """What of the head is not skin. Skin has the face's colour, and is in one piece with it."""
    on_face, inside = sitter.chance(*range(parts.SKIN, parts.HAIR)), sitter.matte > 0.5
    bare = sitter.map("skin") * np.maximum(on_face, blur(sitter.skin_like(sitter.lab), sitter.pen))
    bare = _joined(sitter, np.maximum(bare, on_face * (1 - sitter.hair)))
    cover = by_colour(sitter.lab, np.maximum(1 - bare, sitter.hair), inside, _UNSURE * FACE)
    cover *= 1 - _pale_ears(sitter, cover * inside > 0.5)
    crown = sitter.above_photo & inside
    if crown.any() and cover[crown].mean() > _HAIRY_CROWN:
        cover = np.maximum(cover, crown)
    return blur(np.minimum(sitter.matte, cover), 0.5 * sitter.pen)


def _pale_ears(sitter: Sitter, covered: np.ndarray) -> np.ndarray:
    """Where ears stand out from dark hair that the cut-out has drawn over them."""
    light, roots = sitter.lab[..., 0], sitter.points[[1, 15]]
    skin, hair = sitter.skin_lab[0], np.median(light[covered]) if covered.any() else 100
    out, places = FACE * np.array([(-1, 0), (1, 0)]), np.zeros_like(light)
    # In hair that hangs well beyond or below it, a pale place is no ear.
    beyond = (roots + _EAR_ROOM * out, roots + 0.04 * out + _EAR[1] * DOWN)
    clear = np.max([curves.values_at(sitter.matte, own) for own in beyond], 0) < 0.5
    for centre in (roots + 0.08 * out)[clear & (skin - hair > _PALER)]:
        places += sitter.mask(oval(centre, *_EAR))
    pale = sitter.skin_like(sitter.lab) * ramp((light - hair) / max(skin - hair, 1), 0.3, 0.5)
    return places * ramp(blur(pale, sitter.pen), 0.3, 0.6)


def _hair_and_hat(sitter: Sitter, cover: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A hat is whatever covers the head and is not hair."""
    pen, covered = sitter.pen, ~solid(cover <= 0.5, 0, _LEAST_GAP * FACE**2)
    made_up = sitter.above_photo & (sitter.map("skin") > 0.5)
    hat = covered & (sitter.hair < 0.5 * sitter.matte) & ~made_up
    hat = solid(hat, 1.6 * pen, _LEAST_HAT * FACE**2)
    hair = solid(covered & ~hat, 0.6 * pen, _LEAST_HAIR * FACE**2)
    hair, hat = hair & (kept := _without_scraps(sitter, hair | hat)), hat & kept
    gap = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, [int(FACE * side) | 1 for side in _BEHIND])
    closed = cv2.morphologyEx(hair.view(np.uint8), cv2.MORPH_CLOSE, gap, borderValue=(0,))
    hair |= (closed > 0) & (sitter.matte < 0.5)
    # Hair runs on a little way under a hat, so that no skin shows between them.
    hair |= (softened(hair, 2 * pen) > 0.5) & hat
    return softened(hair, 0, 0.5 * pen), softened(hat, 0, 0.5 * pen)


def _without_scraps(sitter: Sitter, cover: np.ndarray) -> np.ndarray:
    """A small piece beside the cheek is only the ground, unless it has the colour of the rest."""
    cores = solid(cover, 1.2 * sitter.pen).view(np.uint8)
    _, pieces, stats, centres = cv2.connectedComponentsWithStats(cores)
    areas, kept = stats[:, cv2.CC_STAT_AREA] / FACE**2, np.ones_like(cover)
    for at in np.flatnonzero((areas < _SCRAP[1]) & (centres[:, 1] > sitter.points[19, 1])):
        own, rest = pieces == at, cover & (pieces != at) & (sitter.hair > 0.5)
        colours = [np.median(sitter.lab[mask], 0) for mask in (own, rest) if mask.any()]
        unlike = len(colours) < 2 or np.linalg.norm(np.subtract(*colours)) > _UNLIKE
        if unlike or areas[at] < _SCRAP[0] or sitter.hair[own].mean() < 0.3:
            kept &= softened(own, 2.5 * sitter.pen) < 0.5
    return kept


def _joined(sitter: Sitter, level: np.ndarray) -> np.ndarray:
    """The piece of a map that holds the nose, without those that hang on by a thread."""
    (x, y), thread = sitter.points[30].astype(int).tolist(), _THREAD * FACE
    core = cv2.circle(grown((level > 0.5).view(np.uint8), -thread), (x, y), FACE // 5, (1,), -1)
    _, pieces = cv2.connectedComponents(core)
    return level * grown((pieces == pieces[y, x]).view(np.uint8), 4 * thread)
