"""One person on a poster: a head of the common size, rising out of a round patch of colour."""

from __future__ import annotations

import numpy as np

from caricato.compose.scene import Scene
from caricato.compose.wash import SIDE, brushed
from caricato.core.arrays import Pixels, Points
from caricato.geometry import affine
from caricato.geometry.box import Box
from caricato.geometry.view import View
from caricato.media import svg
from caricato.media.layers import over, rgba
from caricato.media.page import Area, Colour, Placed

# Lengths are in widths of a bust's area.
HEIGHT = 1.0
_CENTRE, _RADIUS = (0.5, 0.62), 0.47  # Of the patch, which is cut level where the body ends.
_BASE = 0.985
_WOBBLE = 0.012  # How far its edge strays from a circle.
_FACE = 0.46  # The size of a face with an ordinary head of hair.
_HEAD_IN_FACES = 1.55  # The size of such a head.
_CHIN = 0.8
_LOWEST_CHIN = 0.92  # A person whose photo ends soon below the chin sinks to meet the base.
_RULE, _RULE_REACH, _RULE_SHADE = 0.022, 0.4, 0.8  # The stroke that a bust stands on.
_RIM = 0.025  # Of the radius. It stays clear of the body, so that a white shirt has an edge.
_BLEED = 0.008  # The wash reaches this much further, and the exact edge cuts it cleanly.
_TILT = 0.12  # In radians.
_CLEAR = 0.02  # Between the largest head and the area's edge.
# An odd number of them, so that they make no stripes in a grid.
_COLOURS = (
    (150, 203, 230),
    (250, 215, 130),
    (172, 217, 178),
    (246, 178, 166),
    (197, 183, 228),
    (146, 213, 208),
    (247, 196, 146),
)


def bust_view(scene: Scene, area: Area) -> View:
    """The view that sets a scene's one head in an area, at the size of every head.

    Someone who leans far, as people do in a group, is set straighter if the photo has room for it.
    """
    box = scene.heads[0].face.frame
    upright = box.quarters * np.pi / 2
    straighter = _turned_view(scene, area, box.angle - np.clip(box.angle - upright, -_TILT, _TILT))
    base = straighter.corners()[None, 2:].astype(np.float32)
    fits = not scene.bodies or affine.falls_on(scene.photo, base).all()
    return straighter if fits else _turned_view(scene, area, upright)


def _turned_view(scene: Scene, area: Area, angle: float) -> View:
    [head], level = scene.heads, View(affine.turning(angle), 1, 1)
    outline, face = level.locate(head.outline), level.locate(head.dense)
    (left, top), (right, _), chin = outline.min(0), outline.max(0), face[:, 1].max()
    # The eye goes by the face and by the whole head, so both count.
    whole = np.sqrt((right - left) * (chin - top)) / _HEAD_IN_FACES
    size = np.sqrt(Box.around(head.dense).size * whole)
    width = max(size / _FACE, (right - left) / (1 - 2 * _CLEAR), (chin - top) / (_CHIN - _CLEAR))
    floor = level.locate(View.whole(scene.photo).corners())[:, 1].max()
    sunk = np.clip(HEIGHT - (floor - chin) / width, _CHIN, _LOWEST_CHIN) if scene.bodies else _CHIN
    step = width / area.width
    start = (left + right - width) / 2, chin - sunk * width
    inward = affine.chain(affine.scaling(step, step), affine.shifting(*start))
    return View(affine.chain(inward, level.matrix), area.width, area.height)


def mounted(image: Pixels, vectors: str | None, area: Area, index: int, wash: bool) -> Placed:
    """A cut-out whose body ends at the patch's edge. Each `index` has a patch of its own."""
    edge, colour, name = _edge(index), _COLOURS[index % len(_COLOURS)], f"person-{index + 1}"
    # The edge starts at the right and runs down, so its first half is the lower.
    lower = _edge(index, 1 - _RIM * wash)[: len(edge) // 2]
    kept = np.vstack([lower, [(0, _CENTRE[1]), (0, 0), (1, 0), (1, _CENTRE[1])]])
    image = rgba(image[..., :3], image[..., 3] / 255 * _mask(kept, area.width, area.height))
    shade, rule = tuple(round(_RULE_SHADE * level) for level in colour), _rule()
    if vectors is not None:
        vectors = svg.clipped(vectors, _shape(kept, area.width))
        if wash:
            vectors = _shape(edge, area.width, colour) + vectors + _shape(rule, area.width, shade)
    if wash:
        paint = colour if vectors else _washed(colour, area, index)
        image = over(over(_painted(edge, area, paint), image), _painted(rule, area, shade))
    return Placed(image, area, vectors, name)


def _rule() -> Points:
    """A level stroke that tapers at both ends."""
    angles = np.linspace(0, 2 * np.pi, 80, endpoint=False)
    return np.stack([0.5 + _RULE_REACH * np.cos(angles), _BASE + _RULE / 2 * np.sin(angles)], 1)


def _edge(index: int, scale: float = 1) -> Points:
    """A circle as a hand would brush it."""
    angles, waves = np.linspace(0, 2 * np.pi, 240, endpoint=False), np.arange(2, 24)[:, None]
    phases = np.random.default_rng(index).uniform(0, 2 * np.pi, waves.shape)
    radii = _RADIUS + _WOBBLE * (np.sin(waves * angles + phases) / waves**1.2).sum(0)
    edge = _CENTRE + scale * radii[:, None] * np.stack([np.cos(angles), np.sin(angles)], 1)
    edge[:, 1] = np.minimum(edge[:, 1], _BASE)
    return edge


def _mask(outline: Points, width: int, height: int) -> np.ndarray:
    return svg.render(_shape(outline, width), width, height)[..., 3] / np.float32(255)


def _washed(colour: Colour, area: Area, index: int) -> Pixels:
    """The brush's marks are mirrored from one patch to the next, so that they do not repeat."""
    mirror = np.s_[:: (-1) ** index, :: (-1) ** (index // 2)]
    level = _mask(_edge(index, 1 + _BLEED), SIDE, round(SIDE * area.height / area.width))
    wash = brushed(np.full((*level.shape, 3), colour, np.uint8), level[mirror])[mirror]
    return affine.resize(np.ascontiguousarray(wash), area.width, area.height)


def _painted(outline: Points, area: Area, paint: Pixels | Colour) -> Pixels:
    inside = _mask(outline, area.width, area.height)
    return rgba(np.broadcast_to(paint, (*inside.shape, 3)), inside)


def _shape(outline: Points, width: int, colour: Colour = (0, 0, 0)) -> str:
    corners = "L".join(f"{x:.1f} {y:.1f}" for x, y in outline * width)
    return f'<path d="M{corners}Z" fill="{svg.colour(colour)}"/>'
