"""The paper's weak pairs: a caricature and any photo of its person, each aligned by its eyes."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.random import Generator

from caricato.core import landmarks
from caricato.core.arrays import Affine, Pixels
from caricato.datasets.pairs import Shown, WeakPairs, usable
from caricato.datasets.prepared import Item
from caricato.datasets.styles import NOISE
from caricato.engine.task import Sample
from caricato.errors import DataError
from caricato.geometry import affine, masks
from caricato.papers.carigan.recipes import (
    CariGANRecipe,
    WeakPairRecipe,
)


def _cut(shown: Shown, into: Affine, size: int) -> Pixels:
    where = affine.grid(size, size, affine.invert(into))
    return affine.sample(shown.image, where, np.hypot(*into[0, :2]), cv2.INTER_CUBIC)


def pair_sample(photo: Pixels, drawn: Shown, into: Affine, recipe: WeakPairRecipe) -> Sample:
    """A photo, and the caricature seen through `into` with its mask and heatmap."""
    size, points = recipe.size, affine.apply(into, drawn.points)
    seventeen = points[landmarks.PUBLIC]
    whole = np.ones(drawn.image.shape[:2], np.float32)
    return {
        "photo": photo,
        "real": _cut(drawn, into, size),
        "inside": cv2.warpAffine(whole, into, (size, size))[None],
        "mask": masks.block_mask(seventeen, size, size, recipe.block)[None],
        "heat": masks.heatmap(seventeen, size, size, recipe.sigma)[None],
    }


class AlignedPairs:
    """The paper's pairs: each picture aligned by its own eyes."""

    def __init__(self, items: list[Item], recipe: CariGANRecipe) -> None:
        self.recipe, self.pairs = recipe, WeakPairs(usable(items, "photo"))
        self.drawn = [item for item in usable(items, "caricature") if self.pairs.own_photos(item)]
        if not self.drawn:
            raise DataError("no person has both a photo and a caricature")

    def __call__(self, rng: Generator) -> Sample:
        size, item = self.recipe.size, self.drawn[rng.integers(len(self.drawn))]
        drawn, photo = Shown.of(item, rng.random() < 0.5), self.pairs.any_photo(item, rng)
        own, into = (
            masks.paper_alignment(shown.seventeen, size, self.recipe.margin)
            for shown in (photo, drawn)
        )
        sample = pair_sample(_cut(photo, own, size), drawn, into, self.recipe)
        return sample | {"noise": rng.normal(size=NOISE).astype(np.float32)}
