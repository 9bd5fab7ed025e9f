"""Training pictures for the detector: faces of many sizes pasted over a scene."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.random import Generator

from caricato.core.arrays import Affine, Pixels
from caricato.datasets.prepared import Item, read_map
from caricato.engine import augment, scenery
from caricato.errors import DataError
from caricato.geometry import affine, lens
from caricato.geometry.box import Box
from caricato.training.detector.lookalikes import Lookalikes

SMALLEST, LARGEST = 15, 190
_FACELESS_GROUNDS = 0.55
_STRETCH = 0.1  # The deviation of a drawing's or a lookalike's width and height, as logarithms.
# The shares of pasted patches that only look like a face, and that show one lying or upside down.
_LOOKALIKES, _TURNED = 0.3, 0.06
Placed = list[tuple[Box, bool]]
"""Each face's box, and whether it is certain enough to be learned from."""


class Mosaics:
    def __init__(
        self, items: list[Item], size: int, drawn: float, lookalikes: Lookalikes | None = None
    ) -> None:
        self.faceless = [item for item in items if item.kind == "faceless"]
        self.lookalikes = [
            (item, place)
            for item in self.faceless
            for place in (lookalikes or {}).get(item.name, [])
        ]
        scores = np.array([place[3] for _, place in self.lookalikes])
        self.chances = scores**2 / (scores**2).sum()
        items = [item for item in items if item.faces]
        if not items:
            raise DataError("the detector needs pictures with faces too")
        self.items, self.size, self.drawn = items, size, drawn
        self.caricatures = [item for item in items if item.kind == "caricature"] or items
        self.photos = [item for item in items if item.kind == "photo"] or items
        self.scenes = scenery.scenes(self.photos)

    def __call__(self, rng: Generator) -> tuple[Pixels, Placed]:
        canvas, faces = self._ground(rng)
        taken = [(box.x, box.y, 0.7 * box.size) for box, _ in faces]
        sizes = np.exp(rng.uniform(np.log(SMALLEST), np.log(LARGEST), rng.integers(1, 10)))
        for size in sizes.clip(max=self.size):
            for x, y in rng.uniform(0.3 * size, self.size - 0.3 * size, (5, 2)):
                if all(max(abs(x - a), abs(y - b)) > reach + 1.1 * size for a, b, reach in taken):
                    if self.lookalikes and rng.random() < _LOOKALIKES:
                        self._paste_lookalike(canvas, x, y, size, rng)
                    else:
                        faces += self._paste(canvas, x, y, size, rng)
                    taken.append((x, y, 0.6 * size))
                    break
        if rng.random() < 0.2:  # As where a picture's edge is padded.
            edge = self.size - rng.integers(32)
            (canvas[edge:] if rng.random() < 0.5 else canvas[:, edge:]).fill(lens.FILL)
        return canvas, faces

    def _ground(self, rng: Generator) -> tuple[Pixels, Placed]:
        pool = self.scenes if rng.random() < 0.85 else self.items
        if self.faceless and rng.random() < _FACELESS_GROUNDS:
            pool = self.faceless
        item = pool[rng.integers(len(pool))]
        image = item.pixels()
        if item.faces and rng.random() < 0.25:
            return scenery.clutter(image, self.size, rng), []
        least = self.size / min(image.shape[:2])
        scale = least * np.exp(rng.uniform(-0.1, 1.2))
        room = np.maximum(np.array(image.shape[1::-1]) - self.size / scale, 0)
        centre = np.array(image.shape[1::-1]) / 2 + room * rng.uniform(-0.5, 0.5, 2)
        quarters = rng.choice(4, p=(0.6, 0.15, 0.1, 0.15))
        view = _view(centre, scale, quarters * np.pi / 2 + 0.15 * rng.normal(), self.size)
        canvas = self._cut(image, view, self.size, scale, rng)
        # A face on its side is a background here: the finder turns such pictures itself.
        return canvas, [] if quarters else _faces(item, view)

    def _paste(self, canvas: Pixels, x: float, y: float, size: float, rng: Generator) -> Placed:
        is_drawn = rng.random() < self.drawn * (1.5 if size > 45 else 0.4)
        is_decoy = rng.random() < 0.15  # Lest a pasted edge come to mean a face.
        pool = self.scenes if is_decoy else self.caricatures if is_drawn else self.photos
        item = pool[rng.integers(len(pool))]
        image, box, side = item.pixels(), item.faces[0].box, round(size * rng.uniform(1.7, 2.4))
        centre = rng.random(2) * image.shape[1::-1] if is_decoy else np.array([box.x, box.y])
        tilt = np.clip(rng.normal() * (0.5 if rng.random() < 0.3 else 0.12), -0.9, 0.9)
        is_turned = rng.random() < _TURNED
        tilt = rng.uniform(0.5, 1.5) * np.pi if is_turned else tilt
        scale = rng.uniform(0.4, 1.5) if is_decoy else size / box.size
        view = _view(centre, scale, tilt, side, rng.normal() * (_STRETCH if is_drawn else 0))
        patch = self._cut(image, view, side, scale, rng)
        if size > 24 and rng.random() < 0.2:
            hidden, colours = scenery.obstacle(side, size, rng)
            patch = cv2.blendLinear(colours, patch, hidden, 1 - hidden)
        if is_decoy and rng.random() < 0.5:
            patch = affine.resize(scenery.clutter(image, 160, rng), side, side)
        elif size > 24 and rng.random() < 0.1:
            patch = scenery.glazed(patch, self.scenes[rng.integers(len(self.scenes))].pixels(), rng)
        cut_out = item.outline and not is_decoy and rng.random() < 0.6
        cover = (
            read_map(item.outline) if item.outline and cut_out else np.full_like(image[..., 0], 255)
        )
        alpha = affine.sample(cover, affine.grid(side, side, view), fill=0)
        place = _lay(canvas, patch, alpha, x, y)
        if is_turned and not is_decoy and len(item.faces) == 1:
            return []
        faces = _faces(item, affine.chain(affine.invert(place), view))
        near = [(b, sure) for b, sure in faces if max(abs(b.x - x), abs(b.y - y)) < side / 2]
        is_sought = not (is_decoy or is_turned)
        return [(b, sure and is_sought and b.gap(faces[0][0]) == 0) for b, sure in near]

    def _paste_lookalike(
        self, canvas: Pixels, x: float, y: float, size: float, rng: Generator
    ) -> None:
        item, place = self.lookalikes[rng.choice(len(self.lookalikes), p=self.chances)]
        image, side = item.pixels(), round(size * rng.uniform(1.7, 2.4))
        # The finder turns pictures, so a lookalike is met at every angle.
        angle = rng.uniform(0, 2 * np.pi) if rng.random() < 0.25 else 0.25 * rng.normal()
        scale = size / place[2] * np.exp(0.2 * rng.normal())
        view = _view(np.array(place[:2]), scale, angle, side, rng.normal() * _STRETCH)
        alpha = 255 * affine.falls_on(image, affine.grid(side, side, view)).astype(np.uint8)
        _lay(canvas, self._cut(image, view, side, scale, rng), alpha, x, y)

    @staticmethod
    def _cut(image: Pixels, view: Affine, side: int, scale: float, rng: Generator) -> Pixels:
        patch = affine.sample(image, affine.grid(side, side, view), scale, fill=lens.FILL)
        return augment.recolour(patch, rng, 0.8)


def _lay(canvas: Pixels, patch: Pixels, alpha: np.ndarray, x: float, y: float) -> Affine:
    """Lays a square patch about (x, y), and says where its pixels went."""
    place = affine.shifting(round(x - len(patch) / 2), round(y - len(patch) / 2))
    layer = cv2.warpAffine(np.dstack([patch, alpha]), place, canvas.shape[1::-1], flags=0)
    weight = layer[..., 3] / np.float32(255)
    canvas[:] = cv2.blendLinear(layer[..., :3].copy(), canvas, weight, 1 - weight)
    return place


def _view(centre: np.ndarray, scale: float, angle: float, side: int, stretch: float = 0) -> Affine:
    """From the pixels of a square cut-out to those of its picture."""
    matrix = affine.turning(angle) * np.exp([stretch, -stretch, 0]) / scale
    matrix[:, 2] = centre - matrix[:, :2] @ np.full(2, (side - 1) / 2)
    return matrix


def _faces(item: Item, view: Affine) -> Placed:
    inward = affine.invert(view)
    return [(mark.box.moved(inward), mark.score > 0.7) for mark in item.faces]
