"""Quick pictures while a landmark is dragged: one that is already painted is bent to follow."""

from __future__ import annotations

from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from caricato.core.arrays import Points
from caricato.easel import wanted_landmarks
from caricato.geometry import affine
from caricato.geometry.warp import fit_warp
from caricato.order import Order, drawable
from caricato.portrait import Portrait
from caricato.results import Caricature

_SIZE = 640


class Drags:
    """Keeps each photo's picture from before its latest drag, for as long as the photo is held."""

    def __init__(self) -> None:
        self._starts = WeakKeyDictionary[Portrait, tuple[object, Caricature]]()

    def follow(self, portrait: Portrait, before: Order, to: list[Any]) -> Caricature:
        """The picture that was ordered `before` the drag, with its landmarks moved `to` others."""
        before = replace(before, options=replace(before.options, size=_SIZE))
        options = replace(before.options, landmarks=to, exaggeration=before.options.amount)
        after = replace(before, options=options, wanted=wanted_landmarks(options))
        assert after.wanted is not None
        after.check_wanted(drawable(portrait.faces, options.faces))
        key = before.settings(), np.asarray(before.example).tolist()
        kept, start = self._starts.get(portrait, (None, None))
        if start is None or kept != key:
            self._starts[portrait] = key, (start := portrait.fill(before))
        return replace(_bent(start, after.wanted), settings=after.settings())


def _bent(drawn: Caricature, target: Points) -> Caricature:
    assert drawn.to_photo is not None
    (face,), (height, width) = drawn.faces, drawn.image.shape[:2]
    shown = affine.apply(affine.invert(drawn.to_photo), target)
    size = float(np.ptp(face.shown, axis=0).mean())
    warp = fit_warp(face.shown, shown, size, (width, height), nodes=96)
    where = affine.grid(width, height)
    image = affine.sample(drawn.image, where + warp.shift_at(where))
    return replace(drawn, image=image, faces=(replace(face, target=target, shown=shown),))
