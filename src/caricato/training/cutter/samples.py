"""The cutter's samples: one person, often before another scene and among pasted neighbours."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from caricato.core.arrays import Affine, Pixels
from caricato.datasets.figures import SOMEONE, UNKNOWN, Region
from caricato.datasets.prepared import Item
from caricato.engine import augment
from caricato.engine.task import Sample
from caricato.errors import DataError
from caricato.faces.guide import CELL, guide
from caricato.geometry import affine
from caricato.geometry.blend import mix
from caricato.geometry.box import Box
from caricato.geometry.view import View
from caricato.training.cutter.figures import (
    Group,
    LabelledFigure,
    LaidFigure,
    cached_map,
    figures_of,
)
from caricato.training.cutter.grounds import LIKE_HAIR, Grounds, like_hair, shadowed
from caricato.training.cutter.hints import spotted

# For each group: its share of the samples, and how many of those are wide scans, get another
# ground, and get neighbours.
_GROUPS: dict[Group, tuple[float, float, float, float]] = {
    "labelled": (0.28, 0.8, 0.4, 0.3),
    "snapshots": (0.33, 0.65, 0.3, 0.12),
    "portraits": (0.37, 0.08, 0.25, 0.15),
    "drawn": (0.02, 0.1, 0.15, 0),
}
# A face's size in the view, as a share of the view's height.
_WIDE, _CLOSE = (0.06, 0.17), (0.18, 0.36)
# The shares of samples with things behind them, a flash's shadow and dyed clothes, and of wide
# ones with a table before them.
_CLUTTERED, _SHADOWED, _DYED, _AT_TABLE = 0.25, 0.18, 0.3, 0.05
_UNSPOTTED = (
    0.4,
    0.08,
)  # The shares of close and of wide scans that have no help from the spotter.
_PASTABLE = 0.04  # The most doubt in a figure that is cut from its picture.


class CutterSamples:
    def __init__(self, items: list[Item], size: int, drawn: float = 0) -> None:
        """`drawn` is added to the share of drawings."""
        self.height, self.width = size, max(32, size * 3 // 4 // 32 * 32)
        figures = [figure for item in items for figure in figures_of(item)]
        if not figures:
            raise DataError("no person is labelled; prepare the sets with --people")
        figures += [figure for figure in figures if figure.has_hat]  # Hats are few, and varied.
        groups = {name: [f for f in figures if f.group == name] for name in _GROUPS}
        self.groups = {name: group for name, group in groups.items() if group}
        shares = np.array([_GROUPS[name][0] + drawn * (name == "drawn") for name in self.groups])
        self.shares = shares / shares.sum()
        self.pastable = [
            f for f in figures if f.doubt < _PASTABLE and f.group != "drawn"
        ] or figures
        snapshots = [figure for figure in self.pastable if figure.group == "snapshots"]
        self.full_length = groups["labelled"] + snapshots or self.pastable
        self.grounds = Grounds(items, [figure.item for figure in groups["snapshots"]])

    def __call__(self, rng: Generator) -> Sample:
        name = list(self.groups)[rng.choice(len(self.groups), p=self.shares)]
        figure = self.groups[name][rng.integers(len(self.groups[name]))]
        wide, moved, joined = rng.random(3) < _GROUPS[name][1:]
        frame = figure.frame(rng, level=not wide)
        own = self._placed(figure, frame, wide, rng)
        layer = self._layer(figure, frame, own, rng)
        layer, grounds = _dyed(layer, figure, rng), self.grounds
        if grounds.things and moved and figure.doubt < _PASTABLE:
            layer = grounds.elsewhere(layer, own, rng)
        if grounds.things and rng.random() < _CLUTTERED:
            layer = grounds.cluttered(layer, own, rng)
        if rng.random() < _SHADOWED:
            layer = shadowed(layer, own, rng)
        for _ in range(rng.integers(1, 3) if joined else 0):
            layer = self._with_neighbour(layer, own, wide, rng)
        if grounds.things and wide and rng.random() < _AT_TABLE:
            layer = grounds.behind_table(layer, own, rng)
        # The finder misses some faces.
        others = [augment.jitter(box, rng, 1) for box in layer.others if rng.random() < 0.8]
        hint = spotted(layer.codes, own.size, rng) * layer.on_picture[::CELL, ::CELL]
        hint *= rng.random() > _UNSPOTTED[int(wide)]
        return {
            "view": np.where(layer.on_picture[..., None], _lit(layer.pixels, rng), layer.pixels),
            "guide": guide(self.width, self.height, augment.jitter(own, rng, 0.7), others, hint),
            "codes": layer.codes,
        }

    def _placed(self, figure: LabelledFigure, frame: Affine, wide: bool, rng: Generator) -> Box:
        """Where the face lies in the view, which keeps to the picture as a real scan does."""
        picture = View.whole(cached_map(figure.item.image))
        corners = affine.apply(affine.invert(frame), picture.corners())
        low, high, sides = corners.min(0), corners.max(0), np.array([self.width, self.height])
        size = self.height * np.exp(rng.uniform(*np.log(_WIDE if wide else _CLOSE)))
        whole, covering = np.sort(sides / np.maximum(high - low, 1))
        filling = rng.uniform(0.95 * whole, max(1.3 * whole, covering))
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
        pixels = mix(layer.pixels, other.pixels, cover)
        return replace(layer, pixels=pixels, codes=codes, others=[*layer.others, box])


def _dyed(layer: LaidFigure, figure: LabelledFigure, rng: Generator) -> LaidFigure:
    """In clothes of the hair's colour or, since snapshots are few, of any other."""
    clothes, choice = (layer.codes == Region.CLOTHES) | (layer.codes == Region.BODY), rng.random()
    if choice < LIKE_HAIR / 2:
        dyed = like_hair(layer.pixels, clothes, layer, rng)
    elif choice > 1 - _DYED and figure.group != "portraits":
        dyed = cv2.cvtColor(layer.pixels, cv2.COLOR_RGB2HSV_FULL)
        dyed[..., 0] += rng.integers(256, dtype=np.uint8)
        dyed = cv2.cvtColor(dyed, cv2.COLOR_HSV2RGB_FULL)
        dyed = cv2.convertScaleAbs(dyed, alpha=np.exp(0.35 * rng.normal()))
    else:
        return layer
    return replace(layer, pixels=mix(layer.pixels, dyed, cv2.blur(clothes * np.float32(1), (3, 3))))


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
