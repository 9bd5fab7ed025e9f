"""Running the painter: once over the whole view, and again on each face too small for that."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from caricato.compose.warped import Warped
from caricato.core import landmarks
from caricato.core.arrays import Pixels, Points
from caricato.core.errors import OptionError
from caricato.faces.face import Face
from caricato.geometry import affine, head, masks
from caricato.geometry.box import Box
from caricato.geometry.view import View
from caricato.media.images import flatten
from caricato.paint.layer import Layer
from caricato.weights.model import Model

PHOTO = "photo"
"""The style that leaves the warped photo unpainted."""

_STRIDE = 16
_BATCHED_STRIDE = 64  # Few sizes, so that pictures can share a batch.
_FINEST = 2.0
_MOST_PIXELS = 1_200_000  # Of one pass.
_ALWAYS_ALLOWED = 400  # A side that holds a whole head, so that a thumbnail looks like its picture.


def noise_of(seed: int) -> np.ndarray:
    """The painter's four noise values. Seed 0 is the middle of a style."""
    return np.random.default_rng([seed, 2]).normal(size=4).clip(-1.8, 1.8) * (seed != 0)


@dataclass(frozen=True, eq=False)
class Look:
    style: str
    noise: np.ndarray
    strength: float = 1

    @property
    def paints(self) -> bool:
        return self.style != PHOTO and self.strength > 0


class Painter:
    def __init__(self, model: Model) -> None:
        self.model, self.details = model, model.details("painter")
        self.styles: tuple[str, ...] = (*self.details["styles"], PHOTO)

    def check(self, style: str | None) -> None:
        if style is not None and style not in self.styles:
            raise OptionError(f"unknown style {style!r}; the styles are {', '.join(self.styles)}")

    def layers(self, warped: Warped, view: View, look: Look, ground: float = 0) -> list[Layer]:
        """The paint over a view, bottom layer first.

        `ground` fixes the first layer's pixels per photo pixel, which a video must hold steady.
        """
        if not look.paints:
            return []
        if not self.details["warped"]:
            return [self._aligned(warped, face, view, look) for face in warped.heads]
        heads = [(Box.around(points), points) for points in warped.heads.values()]
        scale = ground or self.ground_scale([box for box, _ in heads], view)
        canvas = View.around(view.corners(), heads[0][0].quarters if heads else 0).scaled(scale)
        layers = [self._paint(warped, heads, canvas, view, look)]
        for box, points in sorted(heads, key=lambda head: -head[0].size):
            own = min(self._scale(box, view), 2.5 * view.scale)
            if own > 1.4 * scale:
                patch = View.around(points[head.HEAD], box.quarters, margin=0.3 * box.size)
                layer = self._paint(warped, heads, patch.scaled(own), view, look)
                layers.append(layer.feathered(points[head.HEAD], 0.25 * box.size))
        return layers

    def ground_scale(self, boxes: Sequence[Box], view: View) -> float:
        """The scale at which the largest face is painted best, within one pass's budget."""
        area = view.width * view.height / view.scale**2
        most = min(np.sqrt(_MOST_PIXELS / area), max(view.scale, _ALWAYS_ALLOWED / np.sqrt(area)))
        return float(min([most, *(self._scale(box, view) for box in boxes)]))

    def _scale(self, box: Box, view: View) -> float:
        """A face is painted at the size it was trained at, or finer for a large picture."""
        trained = self.details["face"] / box.size
        finer = trained * np.interp(view.scale / trained, (1.75, 2.7), (1, _FINEST))
        # Past the photo's own detail, only as far as a large picture needs to stay crisp.
        return float(max(min(finer, max(1, view.scale / 3.2)), trained))

    def _paint(
        self,
        warped: Warped,
        heads: Sequence[tuple[Box, Points]],
        canvas: View,
        view: View,
        look: Look,
    ) -> Layer:
        # A rim keeps the network's padding out of the picture.
        step = _BATCHED_STRIDE if self.model.batches else _STRIDE
        width, height = (-(-(side + 12) // step) * step for side in (canvas.width, canvas.height))
        canvas = canvas.part(-6, -6, width, height)
        photo = flatten(warped.render(canvas))
        sized = self.details["face"] / canvas.scale / 1.8
        fitting = [points for box, points in heads if box.size > sized]
        marks = np.array([canvas.locate(points[landmarks.PUBLIC]) for points in fitting])
        painted = self.run(photo, marks.reshape(-1, 2), look)
        return Layer(canvas, painted).fitted(self.model, view.scale)

    def _aligned(self, warped: Warped, face: Face, view: View, look: Look) -> Layer:
        """As in the paper: the photo goes in unwarped, and the mask alone asks for the shape."""
        size, points = self.details["size"], warped.heads[face]
        source, canvas = (
            View(affine.invert(masks.paper_alignment(marks, size)), size, size)
            for marks in (face.landmarks, points[landmarks.PUBLIC])
        )
        photo = flatten(affine.sample(warped.photo, source.grid(), source.scale, cv2.INTER_CUBIC))
        painted = self.run(photo, canvas.locate(points[landmarks.PUBLIC]), look)
        layer = Layer(canvas, painted).fitted(self.model, view.scale)
        return layer.feathered(points[head.HEAD], 0.25 * Box.around(points).size)

    def run(self, photo: Pixels, marks: Points, look: Look) -> Pixels:
        """The network alone, on RGB whose sides 16 divides."""
        height, width = photo.shape[:2]
        return self.model.run(
            "painter",
            photos=photo[None],
            masks=masks.block_mask(marks, width, height, self.details["block"])[None],
            noise=look.noise[None].astype(np.float32),
            styles=np.array([self.details["styles"][look.style]["index"]], np.int64),
        )[0][0]
