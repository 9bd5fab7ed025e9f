"""The cutter's samples: one person, often before another scene and among pasted neighbours."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from caricato.core.arrays import Affine, Pixels
from caricato.datasets.figures import NOBODY, SOMEONE, UNKNOWN, Region
from caricato.datasets.prepared import Item
from caricato.engine import augment, scenery
from caricato.engine.task import Sample
from caricato.errors import DataError
from caricato.faces.guide import guide
from caricato.geometry import affine
from caricato.geometry.box import Box
from caricato.geometry.view import View
from caricato.training.cutter.figures import (
    Group,
    LabelledFigure,
    LaidFigure,
    cached_map,
    figures_of,
)

# For each group: its share of the samples, and how many of those are wide scans, get another
# ground, and get neighbours.
_GROUPS: dict[Group, tuple[float, float, float, float]] = {
    "labelled": (0.36, 0.75, 0.35, 0.35),
    "snapshots": (0.22, 0.55, 0.25, 0.15),
    "portraits": (0.39, 0.1, 0.3, 0.2),
    "drawn": (0.03, 0.1, 0.15, 0),
}
# A face's size in the view, as a share of the view's height.
_WIDE, _CLOSE = (0.06, 0.17), (0.18, 0.36)
_LIKE_HAIR = 0.3  # The share of grounds, and twice that of clothes, in the hair's colour.
_PASTABLE = 0.04  # The most doubt in a figure that is cut from its picture.


class CutterSamples:
    def __init__(self, items: list[Item], size: int) -> None:
        self.height, self.width = size, max(32, size * 3 // 4 // 32 * 32)
        figures = [figure for item in items for figure in figures_of(item)]
        if not figures:
            raise DataError("no person is labelled; prepare the sets with --people")
        figures += [figure for figure in figures if figure.has_hat]  # Hats are few, and varied.
        groups = {name: [f for f in figures if f.group == name] for name in _GROUPS}
        self.groups = {name: group for name, group in groups.items() if group}
        shares = np.array([_GROUPS[name][0] for name in self.groups])
        self.shares = shares / shares.sum()
        self.pastable = [
            f for f in figures if f.doubt < _PASTABLE and f.group != "drawn"
        ] or figures
        self.full_length = groups["labelled"] or self.pastable
        self.scenes = [item.image for item in items if item.kind == "faceless"]

    def __call__(self, rng: Generator) -> Sample:
        name = list(self.groups)[rng.choice(len(self.groups), p=self.shares)]
        figure = self.groups[name][rng.integers(len(self.groups[name]))]
        wide, moved, joined = rng.random(3) < _GROUPS[name][1:]
        frame = figure.frame(rng, level=not wide)
        own = self._placed(figure, frame, wide, rng)
        layer = self._layer(figure, frame, own, rng)
        if rng.random() < _LIKE_HAIR / 2:
            clothes = (layer.codes == Region.CLOTHES) | (layer.codes == Region.BODY)
            dyed = _like_hair(layer.pixels, clothes, layer, rng)
            cover = cv2.blur(clothes * np.float32(1), (3, 3))
            layer = replace(layer, pixels=_over(dyed, layer.pixels, cover))
        if moved and self.scenes and figure.doubt < _PASTABLE:
            layer = self._elsewhere(layer, rng)
        for _ in range(rng.integers(1, 3) if joined else 0):
            layer = self._with_neighbour(layer, own, wide, rng)
        if wide and self.scenes and rng.random() < 0.15:
            layer = self._behind_table(layer, own, rng)
        # The finder misses some faces.
        others = [augment.jitter(box, rng, 1) for box in layer.others if rng.random() < 0.8]
        return {
            "view": np.where(layer.on_picture[..., None], _lit(layer.pixels, rng), layer.pixels),
            "guide": guide(self.width, self.height, augment.jitter(own, rng, 0.7), others),
            "codes": layer.codes,
        }

    def _placed(self, figure: LabelledFigure, frame: Affine, wide: bool, rng: Generator) -> Box:
        """Where the face lies in the view, which keeps to the picture as a real scan does."""
        picture = View.whole(cached_map(figure.item.image))
        corners = affine.apply(affine.invert(frame), picture.corners())
        low, high, sides = corners.min(0), corners.max(0), np.array([self.width, self.height])
        size = self.height * np.exp(rng.uniform(*np.log(_WIDE if wide else _CLOSE)))
        filling = (sides / np.maximum(high - low, 1)).min() * rng.uniform(0.95, 1.3)
        if wide and rng.random() < 0.6:
            size = max(filling, _WIDE[0] * self.height)
        size = min(max(size, filling), 1.15 * _CLOSE[1] * self.height)
        wanted = np.array([rng.normal(0.5, 0.08) * self.width, rng.uniform(1.5, 2.6) * size])
        ends = np.sort([sides - high * size, -low * size], 0)
        x, y = wanted.clip(*ends).clip(0.3 * size, sides - 0.3 * size)
        return Box(x, y, size, size)

    def _layer(self, figure: LabelledFigure, frame: Affine, box: Box, rng: Generator) -> LaidFigure:
        view = affine.invert(box.matrix * (2, 2, 1))
        return figure.laid(frame, affine.grid(self.width, self.height, view), view, rng)

    def _scene(self, rng: Generator) -> Pixels:
        scene = cached_map(self.scenes[rng.integers(len(self.scenes))])
        size = (self.height,) * 2
        piece = scenery.elsewhere(np.zeros((*size, 3), "u1"), np.zeros(size, "f4"), scene, rng)
        if rng.random() < 0.25:
            piece = cv2.GaussianBlur(piece, (0, 0), rng.uniform(1, 4))
        return augment.recolour(piece[:, : self.width], rng)

    def _elsewhere(self, layer: LaidFigure, rng: Generator) -> LaidFigure:
        cover = np.maximum(layer.cover(), ~layer.on_picture)
        codes = np.where(layer.person | ~layer.on_picture, layer.codes, NOBODY)
        scene = self._scene(rng)
        if rng.random() < _LIKE_HAIR:
            scene = _like_hair(scene, np.ones_like(layer.person), layer, rng)
        pixels = _over(layer.pixels, scene, cover)
        return replace(layer, pixels=pixels, codes=codes, others=[])

    def _with_neighbour(
        self, layer: LaidFigure, own: Box, wide: bool, rng: Generator
    ) -> LaidFigure:
        pool = self.full_length if wide or rng.random() < 0.25 else self.pastable
        figure = pool[rng.integers(len(pool))]
        size = own.size * np.exp(0.18 * rng.normal())
        across = rng.choice([-1, 1]) * rng.uniform(0.85, 3.2 if wide else 2)
        down = rng.uniform(1, 4) if rng.random() < 0.2 else 0.5 * rng.normal()
        across *= rng.random() if down > 1.6 else 1
        box = Box(own.x + across * own.size, own.y + down * own.size, size, size)
        other = self._layer(figure, figure.frame(rng, level=False), box, rng)
        cover, face = other.cover() * layer.on_picture, layer.codes == Region.FACE
        if (down < 1.6 and rng.random() < 0.55) or (cover * face).sum() > 0.1 * face.sum():
            cover *= (1 - layer.cover()) * (layer.codes != UNKNOWN)
        codes = np.where(cover > 0.5, SOMEONE, layer.codes).astype(np.uint8)
        pixels = _over(other.pixels, layer.pixels, cover)
        return replace(layer, pixels=pixels, codes=codes, others=[*layer.others, box])

    def _behind_table(self, layer: LaidFigure, own: Box, rng: Generator) -> LaidFigure:
        rows, columns = np.indices(layer.codes.shape, np.float32)
        edge = own.y + rng.uniform(2.5, 6) * own.size + 0.15 * rng.normal() * (columns - own.x)
        cover = (rows - edge).clip(0, 1).astype(np.float32) * layer.on_picture
        codes = np.where(cover > 0.5, NOBODY, layer.codes).astype(np.uint8)
        return replace(layer, pixels=_over(self._scene(rng), layer.pixels, cover), codes=codes)


def _over(top: Pixels, under: Pixels, cover: np.ndarray) -> Pixels:
    return cv2.blendLinear(top, under, cover, 1 - cover)


def _like_hair(pixels: Pixels, part: np.ndarray, layer: LaidFigure, rng: Generator) -> Pixels:
    """Pixels tinted so that a part of them has about the colour of a figure's hair."""
    hair = layer.codes == Region.HAIR
    if not (hair.any() and part.any()):
        return pixels
    gains = (layer.pixels[hair].mean(0) + 8) / (pixels[part].mean(0) + 8)
    return cv2.transform(pixels, np.diag(gains * np.exp(0.3 * rng.normal() - 0.1)))


def _lit(view: Pixels, rng: Generator) -> Pixels:
    """As another camera would have it, at times in a dim room, or as a drawing."""
    view, choice = augment.recolour(view, rng, 0.8), rng.random()
    if choice < 0.05:
        return augment.sketchy(view, rng)
    if choice < 0.2:
        view = cv2.transform(view, np.diag(rng.uniform(0.4, 0.85) * rng.uniform(0.75, 1.15, 3)))
        grain = rng.standard_normal(view.shape, np.float32) * rng.uniform(0, 4)
        return (view + grain).clip(0, 255).astype(np.uint8)
    return view
