"""The shape stage: how far each trait of a face is pushed."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from caricato.core.arrays import Pixels, Points
from caricato.faces.face import Face
from caricato.geometry import head
from caricato.shape import exaggerate
from caricato.shape.shapes import Shapes
from caricato.weights.model import Model


@dataclass(frozen=True, eq=False, kw_only=True)
class Shaping:
    """The options that decide a head's shape."""

    exaggeration: float
    name: str | None
    seed: int
    features: Mapping[str, float]
    example: Points | None
    """The dense landmarks of a caricature to be like."""


@lru_cache(maxsize=4)
def shapes_of(model: Model) -> Shapes:
    return Shapes.load(json.loads(model.entry("shapes").read()))


def plan_push(model: Model, image: Pixels, face: Face, shaping: Shaping) -> np.ndarray:
    """An amount for each trait. A share of it takes the face that share of the way."""
    shapes = shapes_of(model)
    if shaping.example is None:
        skin = head.skin_colour(image, face.dense)
        reading = shapes.reading(face.dense, skin, shaping.name, shaping.seed)
    else:
        reading = shapes.likening(face.dense, shaping.example)
    return exaggerate.amounts(reading, shaping.exaggeration, shaping.features)
