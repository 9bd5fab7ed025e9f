"""A model's networks, and the checks that need them."""

from __future__ import annotations

import json
from functools import cached_property
from pathlib import Path

import numpy as np

from caricato.core import landmarks
from caricato.core.arrays import Pixels, Points
from caricato.core.errors import LandmarkError, NoFaceError, naming
from caricato.faces.face import Face
from caricato.faces.finder import Finder
from caricato.media.images import Source, flatten, name_of, read_image
from caricato.media.points import read_points
from caricato.options import DrawOptions
from caricato.paint.painter import Painter
from caricato.shape.shapes import Shapes
from caricato.weights.model import Model


class Easel:
    def __init__(self, model: Model) -> None:
        self.model, self.finder = model, Finder(model)

    @cached_property
    def painter(self) -> Painter:
        return Painter(self.model)

    @cached_property
    def shapes(self) -> Shapes:
        return Shapes.load(json.loads(self.model.entry("shapes").read()))

    def check(self, options: DrawOptions) -> None:
        self.painter.check(options.style)
        self.shapes.check(options.shape)

    def look_at(self, source: Source, only_largest: bool) -> tuple[Pixels, list[Face]]:
        """A picture and its faces, of which there is at least one."""
        image = read_image(source)
        with naming(name_of(source)):
            if not (faces := self.finder.find(flatten(image), only_largest)):
                raise NoFaceError("no face found")
        return image, faces

    def example(self, options: DrawOptions) -> Points | None:
        """The dense landmarks of the caricature to be like."""
        if options.like is None:
            return None
        return max(self.look_at(options.like, True)[1], key=lambda face: face.frame.size).dense


def wanted_landmarks(options: DrawOptions) -> Points | None:
    if (given := options.landmarks) is None:
        return None
    count = len(landmarks.PUBLIC)
    if isinstance(given, str | Path):
        return read_points(Path(given), count)
    try:
        points = np.array(given, float)
    except (ValueError, TypeError):
        raise LandmarkError(f"landmarks must be {count} pairs of numbers") from None
    if points.shape != (count, 2):
        raise LandmarkError(f"expected {count} landmarks of (x, y), got shape {points.shape}")
    if not np.isfinite(points).all():
        raise LandmarkError("the landmarks are not finite")
    return points
