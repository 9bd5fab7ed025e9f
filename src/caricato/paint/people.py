"""Painting the people: all in one pass, and again each head that is too small for that.

The scale follows the faces and not the picture's size, so a print has its preview's strokes.
"""

from __future__ import annotations

from dataclasses import replace
from functools import partial

import cv2
import numpy as np

from caricato.compose.framing import photo_edge
from caricato.compose.head import Head
from caricato.compose.rough import RoughScene
from caricato.compose.scene import Scene
from caricato.core import landmarks
from caricato.core.arrays import Points
from caricato.core.parallel import both, each
from caricato.geometry import affine
from caricato.geometry.blend import filled, grown, ramp
from caricato.geometry.view import View
from caricato.media.layers import rgb
from caricato.paint.contour import contour
from caricato.paint.layer import Layer
from caricato.paint.necks import shade_necks
from caricato.paint.painter import Look, Painter
from caricato.paint.parts import part_maps
from caricato.paint.skin import own_colours

_MOST_PIXELS = 1_200_000  # Of one pass.
_ANY_SIDE = 1000
_FACE = 1.15  # Faces are painted this much larger than the painter learned them.
_OWN_PASS = 1.4  # A head that wants this much more scale than the rest gets a pass of its own.
_FEATHER = 0.2  # Over this share of its face's size, such a head's paint fades into the rest.
_BROW_ROOM, _NECK, _SEAM = 0.1, 0.22, 0.1  # Round a face that is painted again, in its size.
_FRINGE = 2  # Within so many pixels of their matte's edge, people's colours may be mixed.
_LEVELS = np.linspace(0, 1, 256, dtype=np.float32)
_PURE, _SOLID = ramp(_LEVELS, 0.8, 1), ramp(_LEVELS, 0.1, 0.6)


def paint_people(
    painter: Painter, scene: Scene, view: View, look: Look, before: Layer | None = None
) -> list[Layer]:
    """Bottom layer first. `before` is the same lone head with another expression."""
    if not scene.heads:
        return []
    largest = max(scene.heads, key=lambda head: head.size)
    # Corners lie half a pixel in. A canvas that moved with the size would shift every stroke.
    corners = view.resized(_ANY_SIDE, _ANY_SIDE).corners()
    upright = View.around(corners, largest.face.frame.quarters, margin=1)
    shown = upright.window(scene.bounds())[0]
    most = np.sqrt(_MOST_PIXELS / (shown.width * shown.height))
    wanted = _FACE * painter.details["face"]
    scale = min(most, wanted / largest.size)
    rough, areas = RoughScene.of(scene, shown), [shown.scaled(scale)]
    if before:
        moved, width = _expressive(largest), _SEAM * largest.size
        patch = View.around(moved, largest.face.frame.quarters, width).scaled(scale)
        face, edge = _paint(painter, rough, view, look, patch), contour(rough)
        return [replace(layer, contour=edge) for layer in (before, face.feathered(moved, width))]
    apart = [head for head in rough.coarse if wanted / head.size > _OWN_PASS * scale]
    for head in apart:
        patch = View.around(head.outline, head.face.frame.quarters, 1.1 * _FEATHER * head.size)
        areas.append(patch.scaled(wanted / head.size))
    # The edge is drawn while the network paints.
    passes = partial(each, partial(_paint, painter, rough, view, look), areas)
    layers, edge = both(passes, partial(contour, rough))
    for index, head in enumerate(apart, 1):
        layers[index] = layers[index].feathered(head.outline, _FEATHER * head.size)
    return [replace(layer, contour=edge) for layer in layers]


def _expressive(head: Head) -> Points:
    """Points round all that an expression moves: brows, cheeks, and the neck under the jaw."""
    up = affine.apply(affine.turning(head.face.frame.angle), np.array([0, -head.size]))
    brows, chin = head.dense[17:27], head.dense[6:11]
    return np.vstack([head.dense[landmarks.JAW], brows + _BROW_ROOM * up, chin - _NECK * up])


def _paint(painter: Painter, scene: RoughScene, view: View, look: Look, area: View) -> Layer:
    canvas = painter.canvas(area)
    people = scene.render(canvas, ground=False)
    matte = cv2.extractChannel(people, 3)
    # The people's colours carry on past their edge, so that the paint has no fringe.
    colours = filled(rgb(people), grown(cv2.LUT(matte, _PURE), -_FRINGE))
    sized = [head for head in scene.heads if 1.8 * head.size * area.scale > painter.details["face"]]
    marks = np.array([canvas.locate(head.dense[landmarks.PUBLIC]) for head in sized])
    shape = cv2.LUT(matte, _SOLID)
    parts = part_maps(scene, canvas, shape) if "parts" in painter.details else None
    painted = painter.run(colours, marks.reshape(-1, 2), look, parts)
    if parts is not None:
        painted = own_colours(painted, colours, look.light, parts)
        painted = shade_necks(painted, parts, area.scale * max(head.size for head in scene.heads))
    layer = Layer(canvas, painted, fade=_fade(scene, view, canvas))
    return layer.fitted(painter.model, view.scale)


def _fade(scene: Scene, view: View, canvas: View) -> np.ndarray | None:
    """Bodies fade out at the photo's lower border, and heads stand out over it."""
    if (fade := photo_edge(scene, view, canvas, ground=False)) is not None:
        for seen in scene.heads_in(canvas):
            fade[seen.at] = np.maximum(fade[seen.at], cv2.blur(grown(seen.matte, 3), (3, 3)))
    return fade
