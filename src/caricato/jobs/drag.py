"""Quick pictures while a landmark is dragged: one that is already painted is bent to follow."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from caricato import pipeline
from caricato.core.arrays import Points
from caricato.core.paper import Size
from caricato.errors import OptionError
from caricato.faces.photo import Photo, drawable, largest
from caricato.geometry import affine
from caricato.geometry.view import View
from caricato.geometry.warp import fit_warp
from caricato.media.page import Area
from caricato.results import Caricature, DrawnFace
from caricato.settings import Settings
from caricato.shape.wanted import read_wanted, wanted_of
from caricato.weights.model import Model

_SIZE = 640
_CLOSEUP_MARGIN = 0.8  # In extents of the face's landmarks.
_PINS, _PIN_RING = 20, 1.35  # The ring's radius is in distances to the furthest landmark.


@dataclass(frozen=True)
class Drag:
    before: Settings
    key: Hashable
    """Equal for equal settings."""
    to: list[Any] | Mapping[Any, Any]
    """17 landmarks, for the largest of the chosen faces or under one face's number."""
    closeup: bool = False
    """Show only the dragged face's surroundings, cut from a picture of the size asked for."""


class Drags:
    """Keeps each photo's picture from before its latest drag, for as long as the photo is held."""

    def __init__(self) -> None:
        self._starts = WeakKeyDictionary[Photo, tuple[Hashable, Caricature]]()

    def follow(self, model: Model, photo: Photo, drag: Drag) -> Caricature:
        """The picture from before the drag, with one face's landmarks moved."""
        (wanted,) = read_wanted(drag.to)
        face = largest(
            drawable(photo.faces, (wanted.number,) if wanted.number else drag.before.faces)
        )
        target, number = wanted_of([wanted], photo.faces, [face])[face], photo.faces.index(face) + 1
        key = drag.key, number, drag.closeup
        kept, start = self._starts.get(photo, (None, None))
        if start is None or kept != key:
            self._starts[photo] = key, (start := _start(model, photo, drag, number))
        others = [each for each in drag.before.wanted if each.number not in (None, number)]
        steady = drag.before.but(exaggeration=drag.before.shaping.exaggeration)
        after = replace(steady, wanted=[*others, wanted])
        return replace(_bent(start, _numbered(start, number), target), settings=after.recorded())


def _numbered(drawn: Caricature, number: int) -> DrawnFace:
    for face in drawn.faces:
        if face.number == number:
            return face
    raise OptionError(f"face {number} is not one of those that are drawn")


def _start(model: Model, photo: Photo, drag: Drag, number: int) -> Caricature:
    if not drag.closeup:
        size: Size | None = _SIZE
        if isinstance(sides := drag.before.size, tuple):
            size = Area(0, 0, _SIZE, _SIZE).holding(*sides)[2:]
        return pipeline.draw(model, photo, drag.before.but(size=size))
    drawn = pipeline.draw(model, photo, drag.before)
    assert drawn.to_photo is not None
    shown = _numbered(drawn, number).shown
    margin = _CLOSEUP_MARGIN * np.ptp(shown, axis=0).max()
    part, at = View.whole(drawn.image).window(View.around(shown, margin=margin).corners())
    image, shrink = affine.rescale(drawn.image[at], min(1, _SIZE / max(part.width, part.height)))
    to_drawn = affine.chain(affine.invert(shrink), part.matrix)
    faces = tuple(
        replace(each, shown=affine.apply(affine.invert(to_drawn), each.shown))
        for each in drawn.faces
    )
    to_photo = affine.chain(to_drawn, drawn.to_photo)
    return replace(drawn, image=image.copy(), faces=faces, to_photo=to_photo)


def _bent(drawn: Caricature, face: DrawnFace, target: Points) -> Caricature:
    assert drawn.to_photo is not None
    height, width = drawn.image.shape[:2]
    shown = affine.apply(affine.invert(drawn.to_photo), target)
    size = float(np.ptp(face.shown, axis=0).mean())
    # Only the head will move in the end, so a ring of pins holds the body and the ground still.
    middle, angles = face.shown.mean(0), np.linspace(0, 2 * np.pi, _PINS, endpoint=False)
    radius = _PIN_RING * np.linalg.norm(np.vstack([face.shown, shown]) - middle, axis=1).max()
    pins = middle + radius * np.stack([np.cos(angles), np.sin(angles)], 1)
    pins = pins[((pins > 0) & (pins < (width - 1, height - 1))).all(1)]
    source, moved_to = np.vstack([face.shown, pins]), np.vstack([shown, pins])
    warp = fit_warp(source, moved_to, size, (width, height), nodes=96)
    where = affine.grid(width, height)
    image = affine.sample(drawn.image, where + warp.shift_at(where))
    moved = replace(face, target=target, shown=shown)
    faces = tuple(moved if each is face else each for each in drawn.faces)
    return Caricature(image, faces, drawn.settings, drawn.to_photo)
