"""The edge of the people and the line along it, as shapes that are crisp at any size."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from caricato.compose.rough import RoughScene
from caricato.compose.scene import HeadInView, Scene
from caricato.core.arrays import Points
from caricato.geometry import affine, curves
from caricato.geometry.blend import grown, ramp
from caricato.geometry.view import View
from caricato.paint.bodies import cut_off, tidy_bodies
from caricato.paint.silhouette import STEP, Arc, outward, silhouette
from caricato.paint.strands import curliness, strands

# Lengths are in sizes of the drawn face.
_WIDTH = 0.017
_STRAND = 130  # How dark loose hair is, where the line is 255.
_ON_HAIR = 0.25  # The line's share of that width round hair.
_LIGHT, _SHADED = np.array([-0.6, -0.8]), 0.45  # It is this much wider on the side away from it.
_TAPER, _TIP = 0.18, 0.3  # Over this length, it thins to this share at the end of an arc.
_LONGEST_SIDE = 0.06
_FINER, _BITS = 2, 4  # Shapes are filled on a finer grid, at fractions of its pixels,
_FINE_ENOUGH = 36  # unless their longest side is this many pixels.


@dataclass(frozen=True, eq=False)
class Piece:
    """The bodies, or one head, in the photo's pixels."""

    rings: list[Points]
    strokes: list[Points]
    strands: np.ndarray
    bounds: Points


@dataclass(frozen=True, eq=False)
class Contour:
    pieces: Sequence[Piece]
    """From back to front."""
    step: float
    """The longest side of any of their shapes."""

    def masks(self, view: View) -> tuple[np.ndarray, np.ndarray]:
        """uint8 over a view: the people, and their line."""
        # OpenCV bends the sides that it clips, so those lie beyond the view.
        rim = round(self.step * view.scale) + 1
        wide = view.part(-rim, -rim, view.width + 2 * rim, view.height + 2 * rim)
        finer = _FINER if rim < _FINE_ENOUGH else 1
        fine = wide.resized(finer * wide.width, finer * wide.height)
        shape, line = np.zeros((2, fine.height, fine.width), np.uint8)
        fixing = affine.invert(fine.matrix) * 2**_BITS

        def fixed(shapes: Points) -> np.ndarray:
            return np.rint(affine.apply(fixing, shapes)).astype(np.int32)

        def fill(mask: np.ndarray, rings: list[np.ndarray], level: int) -> None:
            cv2.fillPoly(mask, rings, (level,), cv2.LINE_AA, _BITS)

        for piece in (piece for piece in self.pieces if wide.meets(piece.bounds)):
            rings = list(map(fixed, piece.rings))
            fill(shape, rings, 255)
            fill(line, rings, 0)
            for strand in fixed(piece.strands):
                fill(shape, [strand], 255)
                fill(line, [strand], _STRAND)
            for stroke in piece.strokes:
                fill(line, [fixed(stroke)], 255)
        size, inner = (wide.width, wide.height), np.s_[rim:-rim, rim:-rim]
        return affine.resize(shape, *size)[inner], affine.resize(line, *size)[inner]


def contour(scene: RoughScene) -> Contour:
    """Round the bodies, and round each head over them."""
    grid, face = scene.grid, max(head.size for head in scene.heads)
    floor, matte = cut_off(scene, grid, grid.grid()), tidy_bodies(scene, face * grid.scale)
    maps = matte, scene.map(grid, "hair"), scene.map(grid, "skin")
    pieces = [_piece(silhouette(*maps, face * grid.scale, floor), grid, face, 1 - floor)]
    for head, seen in scene.coarse.items():
        if head.moves or not scene.bodies:
            pieces.append(_head(scene, seen, grown(seen.window.taken(matte, grid), -1)))
    return Contour(pieces, _LONGEST_SIDE * face)


def _head(scene: Scene, seen: HeadInView, body: np.ndarray) -> Piece:
    head, where, window, hair = seen.head, seen.origins, seen.window, seen.map("hair")
    face, floor = head.size * window.scale, cut_off(scene, window, where)
    matte = _main_piece(seen.matte)
    rings = silhouette(matte, hair, seen.map("skin"), face, floor)
    # Hair that hangs down goes on in the body, and so does the neck. The painter draws the jaw.
    drawn = (1 - body * head.below_ears_at(where)) * (1 - floor)
    piece = _piece(rings, window, head.size, drawn)
    if not rings:
        return piece
    ring, middle = max(map(_joined, rings), key=len), window.locate(head.dense[27])
    loose = strands(ring, hair, drawn, middle, face, curliness(head.figure, head.hull))
    return replace(piece, strands=affine.apply(window.matrix, loose))


def _main_piece(matte: np.ndarray) -> np.ndarray:
    """Whatever has come loose from a head would float beside it."""
    count, pieces, stats, _ = cv2.connectedComponentsWithStats((matte > 0.3).view(np.uint8))
    if count <= 2:
        return matte
    return matte * ((pieces == 0) | (pieces == 1 + stats[1:, cv2.CC_STAT_AREA].argmax()))


def _joined(ring: list[Arc]) -> Points:
    return np.vstack([arc.points for arc in ring])


def _piece(rings: list[list[Arc]], view: View, face: float, drawn: np.ndarray) -> Piece:
    """`drawn` is how much of the line there is at each pixel of the view."""
    strokes = []
    for arc in (arc for ring in rings for arc in ring if len(arc.points) > 3):
        share = curves.values_at(drawn, arc.points)
        for run in curves.runs(share > 0.5):
            if run.stop - run.start > 3:
                strokes.append(_stroke(arc.points[run], arc.hair[run], face * view.scale))
    return Piece(
        [affine.apply(view.matrix, _joined(ring)) for ring in rings],
        [affine.apply(view.matrix, stroke) for stroke in strokes],
        np.zeros((0, 0, 2)),
        view.corners(),
    )


def _stroke(line: Points, hair: np.ndarray, face: float) -> Points:
    """The outline of a line that runs just within an edge."""
    out, steps = outward(line), np.arange(len(line))
    pressure = _TIP + (1 - _TIP) * ramp(np.minimum(steps, steps[::-1]) * STEP, 0, _TAPER)
    width = _WIDTH * face * pressure * (1 - _SHADED * out @ _LIGHT) * (1 - (1 - _ON_HAIR) * hair)
    return np.vstack([line, (line - width[:, None] * out)[::-1]])
