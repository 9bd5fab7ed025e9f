"""The enlarger's samples: a piece of a painted picture, and the same crisp at twice its size."""

from __future__ import annotations

import numpy as np
from numpy.random import Generator

from caricato.core.arrays import Pixels
from caricato.datasets.prepared import Item
from caricato.engine.task import Sample
from caricato.geometry import affine
from caricato.training.enlarger.crisp import crisply_doubled

_PAIRS = 900  # A pair takes as long as learning from a hundred pieces, so they are kept.
_SIDE = 208  # The most of a picture that a pair holds.
_AGAIN = 0.2  # The share that is already doubled once.


class EnlargerSamples:
    def __init__(self, items: list[Item], size: int) -> None:
        self.items, self.half = items, size // 2
        self.kept: dict[int, tuple[Pixels, Pixels]] = {}

    def __call__(self, rng: Generator) -> Sample:
        small, large = self._pair(int(rng.integers(_PAIRS)))
        top, left = rng.integers(np.array(small.shape[:2]) - self.half + 1)
        turns, step = int(rng.integers(4)), int(rng.choice([1, -1]))

        def piece(image: Pixels, scale: int) -> Pixels:
            cut = image[scale * top :, scale * left :][: scale * self.half, : scale * self.half]
            return np.ascontiguousarray(np.rot90(cut, turns)[::step])

        return {"small": piece(small, 1), "large": piece(large, 2)}

    def _pair(self, number: int) -> tuple[Pixels, Pixels]:
        if number not in self.kept:
            rng = np.random.default_rng([number, 1])
            image = self.items[rng.integers(len(self.items))].pixels()
            image = affine.rescale(image, max(1, self.half / min(image.shape[:2])))[0]
            if rng.random() < _AGAIN:
                image = crisply_doubled(_anywhere(image, max(_SIDE // 2, self.half), rng))
            image = _anywhere(image, max(_SIDE, self.half), rng)
            self.kept[number] = image, crisply_doubled(image)
        return self.kept[number]


def _anywhere(image: Pixels, side: int, rng: Generator) -> Pixels:
    top, left = rng.integers((np.array(image.shape[:2]) - side).clip(0) + 1)
    return image[top : top + side, left : left + side].copy()
