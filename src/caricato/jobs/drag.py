"""Quick pictures while a landmark is dragged: one that is already painted is bent to follow."""

from __future__ import annotations

from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from caricato import pipeline
from caricato.core.arrays import Points
from caricato.faces.photo import Photo
from caricato.geometry import affine
from caricato.geometry.warp import fit_warp
from caricato.results import Caricature
from caricato.settings import Settings
from caricato.shape.wanted import read_wanted
from caricato.weights.model import Model

_SIZE = 640


class Drags:
    """Keeps each photo's picture from before its latest drag, for as long as the photo is held."""

    def __init__(self) -> None:
        self._starts = WeakKeyDictionary[Photo, tuple[object, Caricature]]()

    def follow(self, model: Model, photo: Photo, before: Settings, to: list[Any]) -> Caricature:
        """The picture of the settings `before` the drag, with its landmarks moved `to` others."""
        before, wanted = before.but(size=_SIZE), read_wanted(to)
        after = replace(before.but(exaggeration=before.shaping.exaggeration), wanted=wanted)
        pipeline.choose(photo, after)  # It refuses landmarks that fit no face.
        key = before.recorded(), np.asarray(before.example).tolist()
        kept, start = self._starts.get(photo, (None, None))
        if start is None or kept != key:
            self._starts[photo] = key, (start := pipeline.draw(model, photo, before))
        return replace(_bent(start, wanted), settings=after.recorded())


def _bent(drawn: Caricature, target: Points) -> Caricature:
    assert drawn.to_photo is not None
    (face,), (height, width) = drawn.faces, drawn.image.shape[:2]
    shown = affine.apply(affine.invert(drawn.to_photo), target)
    size = float(np.ptp(face.shown, axis=0).mean())
    warp = fit_warp(face.shown, shown, size, (width, height), nodes=96)
    where = affine.grid(width, height)
    image = affine.sample(drawn.image, where + warp.shift_at(where))
    return replace(drawn, image=image, faces=(replace(face, target=target, shown=shown),))
