"""One head, measured for drawing."""

from __future__ import annotations

from dataclasses import dataclass, replace

import cv2
import numpy as np

from caricato.compose.figure import rim_sources
from caricato.compose.halo import without_halo
from caricato.compose.head import Head
from caricato.compose.scene import HeadInView, Scene
from caricato.core import landmarks, parts
from caricato.core.arrays import Pixels, Points
from caricato.core.cached import cached_property
from caricato.core.lab import to_lab
from caricato.faces.cutout import Name
from caricato.faces.level import LevelFace
from caricato.geometry import affine, curves
from caricato.geometry.blend import blur, ramp
from caricato.geometry.head import face_frame, turn
from caricato.geometry.view import View
from caricato.media.images import flatten
from caricato.paint.beards import beard_of
from caricato.paint.light import Light, mend_light
from caricato.vectors.colours import INK, Colour, mixed, to_rgb, toned, usual

FACE = 160
"""The face's size on a head's canvas, in pixels."""

_SKIN_DEPTH = (0.8, 1.5)
_OFF_SKIN = (0.07, 0.16)  # In a* and b* over lightness: still this skin, and no longer.
# Percentiles of the skin's light: for its flat colour, and for chroma that no gleam has paled.
_LIT = ((45, 80), (20, 55))
_LIGHTER, _PALEST = 1.8, 87  # In L*.
# Flat colour shows a cast more than a photo does, so it is held to these ranges.
_RICHER, _CHROMA, _HUES = 1.1, (21, 30), (42, 55)
_MARGIN = 0.22  # Round the head, in sizes of the face.
_RIM_SCALE = 0.4  # Of the canvas on which the hair's rim is mended.
_RUN_ON = 0.3  # How far people run on below the photo, in sizes of the face.


@dataclass(frozen=True, eq=False)
class Sitter:
    """Features are read in the frame of the photo's `level` face, and drawn on the `canvas`."""

    scene: Scene
    head: Head
    light: Light
    pen_width: float
    """In the photo's pixels."""
    coloured: bool
    """False where all is line."""

    @cached_property
    def canvas(self) -> View:
        """Round the head as it is drawn, with level eyes."""
        head, upright = self.head, affine.chain(face_frame(self.head.dense), np.eye(2, 3) * FACE)
        # Long hair returns to where it was.
        points = np.vstack([affine.apply(head.matrix, head.reshaped), head.hull])
        around = View.around(affine.apply(upright, points), margin=_MARGIN * FACE)
        return replace(around, matrix=affine.chain(around.matrix, affine.invert(upright)))

    @cached_property
    def pen(self) -> float:
        """The width of an ordinary line on the canvas."""
        return self.pen_width * self.canvas.scale

    @cached_property
    def points(self) -> Points:
        """The dense landmarks on the canvas."""
        return self.canvas.locate(self.head.dense)

    @cached_property
    def turn(self) -> float:
        return turn(self.head.face.dense)

    @cached_property
    def level(self) -> LevelFace:
        return LevelFace(self.scene.photo, self.head.face)

    def drawn(self, points: Points) -> Points:
        """Where points of the level face are on the canvas."""
        reshaped = self.head.warp.forward(affine.apply(self.level.to_photo, points))
        return self.canvas.locate(affine.apply(self.head.matrix, reshaped))

    def lab_at(self, where: np.ndarray) -> np.ndarray:
        """The well-lit photo at a grid of the level face's positions."""
        return to_lab(mend_light(self.level.colours(where).astype(np.uint8), self.light))

    @cached_property
    def lab(self) -> np.ndarray:
        """The reshaped, well-lit photo on the canvas."""
        colours = _sampled(self.scene.photo, self._origins, FACE / self.head.face.frame.size)
        coarse = HeadInView(self.head, self.canvas.scaled(_RIM_SCALE), np.s_[:, :])
        return to_lab(mend_light(without_halo(colours, self.canvas, coarse), self.light))

    @cached_property
    def unlit(self) -> Pixels:
        """The same as RGB in the photo's own light, which gives grey hair no complexion."""
        return _sampled(self.head.figure.photo, self._origins, FACE / self.head.face.frame.size)

    @cached_property
    def grid(self) -> tuple[np.ndarray, ...]:
        """The x and the y of each of the canvas's pixels."""
        return tuple(cv2.split(affine.grid(self.canvas.width, self.canvas.height)))

    @cached_property
    def matte(self) -> np.ndarray:
        """The head as it is cut out. A hand that touches it is drawn with the body."""
        matte = self.head.matte_at(self._origins)
        if not self.head.figure.touched:
            return matte
        face = self.mask(self.points[landmarks.CONTOUR])
        return np.minimum(matte, np.maximum(self.map("head"), face))

    @cached_property
    def _origins(self) -> np.ndarray:
        return self.past_floor(self.head.origins(self.canvas.grid()))

    def past_floor(self, where: np.ndarray) -> np.ndarray:
        """Positions just below the photo, moved onto it, so that no line marks where it ends."""
        below = (where[..., 1:] - (len(self.scene.photo) - 2)).clip(0, _RUN_ON * self.head.size)
        return where - below * np.array([0, 1], np.float32)

    def seen(self, where: np.ndarray, scale: float) -> np.ndarray:
        """The well-lit Lab at a grid of positions that has `scale` to a pixel of the photo."""
        return to_lab(mend_light(_sampled(self.scene.photo, where, scale), self.light))

    @cached_property
    def above_photo(self) -> np.ndarray:
        """Where the head is made up, because the photo's top cuts it."""
        return self._origins[..., 1] < 0

    @cached_property
    def hair(self) -> np.ndarray:
        return self.map("hair")

    def map(self, name: Name) -> np.ndarray:
        """One of the cut-out's maps, on the canvas."""
        return self.head.figure.at(name, self._origins)

    def chance(self, *ids: int) -> np.ndarray:
        """Of any of some parts, on the canvas."""
        return self.head.face.chance_at(ids, self._origins)

    def skin_like(self, lab: np.ndarray, leeway: float = 1) -> np.ndarray:
        """How far colours could be this person's skin in some light, from 0 to 1."""
        light, own = self.skin_lab[0], self.skin_lab[1:] / (self.skin_lab[0] + 25)
        hues = lab[..., 1:] / (lab[..., :1] + 25)
        # Shade deepens the colour of skin, and light pales it.
        depth = (hues @ own / (own @ own + 1e-9)).clip(*_SKIN_DEPTH)
        off = np.linalg.norm(hues - depth[..., None] * own, axis=-1) / leeway
        return ramp(off, _OFF_SKIN[1], _OFF_SKIN[0]) * ramp(lab[..., 0] / light, 0.2, 0.4)

    def mask(self, ring: Points, sigma: float = 0.8) -> np.ndarray:
        """1 within a ring on the canvas."""
        inside = np.zeros((self.canvas.height, self.canvas.width), np.float32)
        return blur(cv2.fillPoly(inside, [(16 * ring).astype(np.int32)], (1,), shift=4), sigma)

    @cached_property
    def beard(self) -> np.ndarray:
        """Above one half on facial hair."""
        beard = beard_of(self.head.figure)
        return beard.at(self._origins) if beard else np.zeros_like(self.matte)

    @cached_property
    def jaw(self) -> Points:
        """From ear to ear."""
        return curves.smoothed(curves.spline(self.points[:17]), 4)

    @cached_property
    def skin_lab(self) -> np.ndarray:
        """As it is in the well-lit photo."""
        middle = self.mask(self.points[[17, 26, 13, 8, 3]]) * self.chance(parts.SKIN, parts.NOSE)
        lit, plain = (usual(self.lab[middle >= 0.8 * middle.max()], *own) for own in _LIT)
        return np.array([lit[0], *max(lit[1:], plain[1:], key=np.linalg.norm)])

    @cached_property
    def skin(self) -> Colour:
        light, seen = self.skin_lab[0], complex(*self.skin_lab[1:])
        hue = np.exp(1j * np.radians(np.clip(np.angle(seen, deg=True), *_HUES)))
        drawn = mixed(seen, hue * np.clip(_RICHER * abs(seen), *_CHROMA), self.level.colourful)
        return to_rgb((min(light + _LIGHTER, _PALEST), drawn.real, drawn.imag))

    @cached_property
    def crease(self) -> Colour:
        """For the lighter lines on skin."""
        return mixed(toned(self.skin, -26, 1.25, 5 * self.level.colourful), INK, 0.3)


def _sampled(photo: Pixels, where: np.ndarray, scale: float) -> Pixels:
    return flatten(affine.sample(photo, rim_sources(photo, where), 1.3 * scale, cv2.INTER_CUBIC))
