"""Drawing one person's body: clothes, bare skin and whatever they hold."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np

from caricato.core.lab import to_lab
from caricato.geometry import affine
from caricato.geometry.blend import blur, filled, grown, mix, ramp
from caricato.geometry.view import View
from caricato.vectors import skin
from caricato.vectors.cloth import draw_cloth
from caricato.vectors.colours import INK, hair_colour, toned, usual
from caricato.vectors.marks import DOWN, Group, Mark, Piece, Shape, contour, edged
from caricato.vectors.nape import draw_nape, old_hair
from caricato.vectors.sitter import FACE, Sitter
from caricato.vectors.tracing import by_colour, contrasts, softened, solid, swept

_PEN = 2.2  # The width of a line on a body's canvas, in pixels.
_FINER = ((1, 2), (0.85, 0.6))  # The more the head grows, the finer the pen for its small body.
_LEEWAY = 1.5  # Arms differ from the face in colour more than its own parts do.
_WHITE_CLOTH, _RED_CLOTH = (0.55, 0.35), (1.9, 2.4)  # Chroma, beside the face's.
_LEAST_EDGE, _MOST_UNCLEAR = 14, 0.35  # The contrast round skin, and the share that may have less.
_SURE_SKIN = 0.66  # The cut-out's least mean chance of a piece of it.
_DIM_SKIN = 0.5  # Its least L*, beside the face's.
_BARE_NECK = 0.7  # The least share of it that is skin.
_LEAST_PIECE = 0.12  # Of the body's area.
_FOOT = 0.65  # A bust that is narrower at the photo's edge, beside its widest, does not stand.
# In sizes of the face, and its squares:
_COLLAR, _THIN = 0.08, 0.08
_SIMPLE, _BITE = 0.24, 1.2  # A bust's outline passes over bumps this small, and bites this high.
_CHIN_SHADOW = 0.11  # How far down the neck it falls.
_NECK = 0.8  # Skin this near the chin has no lines.
_CHEST, _BUST = 1.0, 5.2  # Below the chin: where the chest is, and the most that a bust reaches.
_LEAST_HOLE = 0.12
_NAPE = (0.5, 0.2, -0.35)  # From the chin: its half width, its bottom and its top.
_WIDE_GAP, _LEAST_CLOTH, _LEAST_SKIN = 0.35, 0.03, 0.06


def draw_body(sitter: Sitter, upright: View) -> Piece:
    """On the part of a view that the person reaches."""
    head, figure = sitter.head, sitter.head.figure
    if not sitter.scene.bodies:
        return _draw_neckline(sitter, upright)
    finer = float(np.interp(head.placement.growth, *_FINER))
    heavy = _PEN / finer**0.7  # Its edges keep nearly the weight of the head's.
    reached = np.vstack([figure.outline("person"), *([head.reach] * figure.touched)])
    around = View.around(reached, margin=0.4 * head.size)
    canvas = upright.window(around.corners())[0].scaled(_PEN / (finer * sitter.pen_width))
    face, (where, matte) = head.face.frame.size * canvas.scale, _body(sitter, canvas)
    person, lab = figure.at("person", where), sitter.seen(where, canvas.scale)
    # Each part is carried on a little past the person's edge.
    cover = blur(person, 0.7 * _PEN) + 1e-3
    bare, hair = (blur(figure.at(name, where), 0.7 * _PEN) / cover for name in ("skin", "hair"))
    neck, lifted = head.neck_at(where), head.lifted_at(where)
    matte *= softened(solid(matte > 0.5, _THIN * face, _LEAST_PIECE * (matte > 0.5).sum()), 3)
    whole, box, chin = matte, head.face.frame, float(head.face.dense[8, 1])
    if not box.quarters and len(sitter.scene.photo) - chin < _BUST * box.size:
        matte = np.maximum(matte, _lacking(sitter, canvas, matte > 0.5))
        # Below the chest, the clothes of a bust are one simple shape.
        low = ramp((where[..., 1] - chin) / float(box.size), 0.5 * _CHEST, _CHEST)
        low *= ramp(blur(bare * person, 0.1 * face), 0.3, 0.05)
        closed = cv2.morphologyEx(matte, cv2.MORPH_CLOSE, np.ones((int(_BITE * face) | 1, 1)))
        whole = mix(matte, ramp(blur(closed, _SIMPLE * face), 0.36, 0.52), low)
        lab = filled(lab, ramp(matte, 0.3, 0.7))
    whole = np.maximum(whole, softened(~solid(whole < 0.5, 0, _LEAST_HOLE * face**2), 0))
    if not (outline := swept(whole, 0.8 * face, skin=bare.clip(0, 1))):
        return Piece(canvas, Group(None, []), [])
    inside = whole > 0.5
    bare = _skin(sitter, bare, person, lab, neck)
    bare |= ~solid(~bare, 0, _LEAST_CLOTH * face**2) | (neck * lifted * (1 - hair) > 0.5)
    # The head brings its own hair, so old hair over a bare neck is skin.
    shown = (neck > 0.5) & (lifted < 0.5) & (hair < 0.5)
    bare |= (neck > 0.5) & ((bare & shown).sum() > _BARE_NECK * shown.sum())
    bare = solid(bare, 0, _LEAST_SKIN * face**2)
    bare &= ~_runs_on(bare, lab, inside & (lifted < 0.1) & (hair < 0.3))
    cloth = grown((inside & ~bare).view(np.uint8), -1) > 0
    clothes = Group("clothes", draw_cloth(lab, cloth, _PEN, sitter.coloured))
    marks: list[Mark] = [Shape(outline, sitter.skin), clothes, *old_hair(sitter, hair * person)]
    # Skin runs on past the outline, so that no line is drawn twice.
    beyond = (softened(inside, -_PEN) < 0.5) & (softened(bare & inside, 3 * _PEN) > 0.5)
    if rings := swept(bare | beyond, face, skin=0.35):
        lined = np.linalg.norm(where - head.face.dense[8], axis=2) > _NECK * head.face.frame.size
        tones = skin.limbs(sitter, lab, softened(bare & inside, -1) > 0.5, _PEN, lined)
        marks.append(edged("skin", [Shape(rings, sitter.skin), *tones], rings, heavy, INK))
    piece = _outlined(sitter, canvas, marks, outline, heavy)
    return replace(piece, group=Group(None, [*draw_nape(sitter, canvas), *piece.group.marks]))


def _body(sitter: Sitter, canvas: View) -> tuple[np.ndarray, np.ndarray]:
    """The place in the photo that each pixel shows, and how much of it is the headless body."""
    head, where = sitter.head, sitter.past_floor(canvas.grid())
    person, lifted = head.figure.at("person", where), head.lifted_at(where)
    gone = np.minimum(4 * grown(head.matte_at(where), 2), 1) * lifted * (1 - head.neck_at(where))
    reach = _COLLAR * head.face.frame.size * canvas.scale
    # The head brings its own hair. Only at the nape is the old hair kept, so that no ground shows.
    (x, y), hair = head.upright_at(where), softened(head.figure.at("hair", where) > 0.5, _PEN)
    old = (np.abs(x) > _NAPE[0]) & (y < _NAPE[1]) | (y < _NAPE[2])
    old |= ~solid(hair > 0.5, 2 * reach)
    gone = mix(gone, old.astype(np.float32), hair)
    # The collar may stand a little off the neck, and no ground shows between them.
    matte = person * grown(grown(person * (1 - gone), reach), -reach)
    if not head.figure.touched:
        return where, matte
    # The hand has moved with the head, and its arm bends to follow.
    origins = head.origins(where)
    carried = head.matte_at(origins)
    hand = solid(carried - head.figure.at("head", origins) > 0.5, _PEN)
    carried = np.minimum(carried, softened(hand, 4 * _PEN))
    return np.where(carried[..., None] > 0.5, origins, where), np.maximum(matte, carried)


def _lacking(sitter: Sitter, canvas: View, body: np.ndarray) -> np.ndarray:
    """What a bust needs to stand on the picture's lower edge: its lap, or what it holds."""
    scene, box, chin = sitter.scene, sitter.head.face.frame, sitter.head.face.dense[8, 1]
    where, face = canvas.grid(), box.size * canvas.scale
    under = np.maximum.accumulate(body & (where[..., 1] > chin + _CHEST * box.size), 0)
    under &= ~body & (scene.map(canvas, "person") < 0.5)
    # A narrow gap is only the ground beside an arm.
    depth = cv2.distanceTransform(under.view(np.uint8), cv2.DIST_L2, 3)
    away = cv2.distanceTransform((depth < _WIDE_GAP * face).view(np.uint8), cv2.DIST_L2, 3)
    foot = body[np.abs(where[:, 0, 1] - len(scene.photo) + 0.15 * box.size).argmin()].sum()
    floating = foot < _FOOT * body.sum(1).max()
    return softened(under & floating & (away < 2 * _WIDE_GAP * face), 2)


def _draw_neckline(sitter: Sitter, upright: View) -> Piece:
    line = sitter.scene.necklines[sitter.head]
    canvas = upright.window(line.view.corners())[0].scaled(_PEN / sitter.pen_width)
    where, face = canvas.grid(), sitter.head.size * canvas.scale
    if not (outline := swept(line.at("person", where), face, skin=1)):
        return Piece(canvas, Group(None, []), [])
    marks: list[Mark] = []
    if (nape := line.at("hair", where) > 0.5).any():
        marks.append(Shape(outline, hair_colour(usual(to_lab(line.render(where)[nape, :3])))))
    if rings := swept(line.at("skin", where), face, skin=1):
        marks.append(edged("skin", [Shape(rings, sitter.skin)], rings, _PEN, INK))
    return _outlined(sitter, canvas, marks, outline, _PEN)


def _outlined(sitter: Sitter, canvas: View, marks: list[Mark], outline: list, pen: float) -> Piece:
    """With the chin's shadow on it."""
    p, lowered = sitter.points, sitter.jaw + _CHIN_SHADOW * FACE * DOWN
    ring = affine.apply(sitter.canvas.into(canvas), np.vstack([p[0], lowered, p[16]]))
    within = Group(None, [*marks, Shape([ring], toned(sitter.crease, -10), 0.28)], outline)
    return Piece(canvas, Group(None, [within, contour(outline, pen)]), outline)


def _skin(
    sitter: Sitter, seen: np.ndarray, person: np.ndarray, lab: np.ndarray, neck: np.ndarray
) -> np.ndarray:
    """A mask of bare skin from the cut-out's map, less what has not the colour of the face."""
    bare = by_colour(lab, seen, person > 0.5, 2.5 * _PEN) * (person > 0.3)
    likeness = np.maximum(sitter.skin_like(lab, _LEEWAY), neck)
    # Where the cut-out is in doubt, colour decides.
    bare = bare + 0.6 * ramp(bare, 0.1, 0.3) * (blur(likeness, 1.5 * _PEN) - 0.5)
    if sitter.level.colourful:  # Shade may darken skin beyond knowing, but no light turns it white.
        chroma = blur(np.hypot(lab[..., 1], lab[..., 2]), _PEN) / np.hypot(*sitter.skin_lab[1:])
        white = ramp(chroma, *_WHITE_CLOTH) * ramp(lab[..., 0] - sitter.skin_lab[0], 2, 16)
        bare *= (1 - white) * (1 - ramp(chroma, *_RED_CLOTH))
    count, pieces = cv2.connectedComponents((bare > 0.5).view(np.uint8))
    lit = np.maximum(lab[..., 0] / sitter.skin_lab[0], neck)
    alike, sure, lit, sizes = (
        np.bincount(pieces.ravel(), own, count)
        for own in (likeness.ravel(), seen.ravel(), lit.ravel(), None)
    )
    # A doubtful piece is a pattern on cloth. As cloth, even a hand keeps its colour.
    kept = (alike >= 0.5 * sizes) & (sure >= _SURE_SKIN * sizes) & (lit >= _DIM_SKIN * sizes)
    return kept.take(np.asarray(pieces, int)) & (pieces > 0)


def _runs_on(bare: np.ndarray, lab: np.ndarray, inside: np.ndarray) -> np.ndarray:
    """The pieces of skin that meet cloth with no edge. They are safer traced as cloth."""
    count, pieces = cv2.connectedComponents(bare.view(np.uint8))
    rim = bare & (softened(bare, -1) < 0.5) & (softened(inside, -2 * _PEN) > 0.5)
    faint = contrasts(blur(lab, 0.6 * _PEN), 2.5 * _PEN)[rim] < _LEAST_EDGE
    unclear, lengths = (np.bincount(pieces[rim], own, count) for own in (faint, None))
    return (unclear > _MOST_UNCLEAR * lengths + 5 * _PEN).take(np.asarray(pieces, int))
