"""The spotter's samples: the cutter's, and pictures of things that look like a face."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.random import Generator

from caricato.datasets.figures import MAYBE_SOMEONE, NOBODY, UNKNOWN
from caricato.datasets.prepared import Item
from caricato.engine import augment
from caricato.engine.task import Sample
from caricato.faces.spotter import PATCH
from caricato.geometry import affine
from caricato.training.cutter.samples import CutterSamples
from caricato.training.spotter.decoys import Decoys
from caricato.training.spotter.module import CELLS

_DECOYS = 0.14  # Their share of the samples.
_DRAWN = 0.12  # The finder asks whether a drawn face is a person's.
_MAYBE = 0.15  # The weight of what may be someone, and as a rule is not.


class SpotterSamples:
    def __init__(self, items: list[Item], size: int) -> None:
        self.people, self.decoys = CutterSamples(items, size, _DRAWN), Decoys(items)
        self.patches = [round(side / PATCH) for side in (self.people.width, self.people.height)]

    def __call__(self, rng: Generator) -> Sample:
        if self.decoys.places and rng.random() < _DECOYS:
            view = augment.recolour(self.decoys(self.people.width, self.people.height, rng), rng)
            codes = np.full(view.shape[:2], NOBODY, np.uint8)
        else:
            sample = self.people(rng)
            view, codes = sample["view"], sample["codes"]
        known = (codes != MAYBE_SOMEONE) & (codes != UNKNOWN)
        cells = [CELLS * side for side in self.patches]
        anyone, weight = (
            cv2.resize(mask.astype(np.float32), cells, interpolation=cv2.INTER_AREA)
            for mask in (known & (codes != NOBODY), known + _MAYBE * (codes == MAYBE_SOMEONE))
        )
        return {
            "view": affine.resize(view, *(PATCH * side for side in self.patches)),
            "anyone": anyone / np.maximum(weight, 1e-3),
            "weight": weight,
        }
