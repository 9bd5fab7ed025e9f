"""Weak pairs: a caricature and a photo of the same person, alike in nothing else."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from caricato.core import landmarks
from caricato.core.arrays import Pixels, Points
from caricato.datasets.prepared import Item
from caricato.errors import DataError
from caricato.geometry import head

_STRANGERS = 24


@dataclass(frozen=True)
class Shown:
    """A picture with its subject's dense landmarks."""

    image: Pixels
    points: Points
    item: Item | None = None
    mirrored: bool = False

    @classmethod
    def of(cls, item: Item, mirror: bool = False) -> Shown:
        image, points = item.pixels(), item.points
        assert points is not None
        if mirror:
            return cls(cv2.flip(image, 1), head.mirrored(points, image.shape[1]), item, True)
        return cls(image, points, item)

    @property
    def seventeen(self) -> Points:
        return self.points[landmarks.PUBLIC]


def usable(items: list[Item], kind: str, smallest: float = 0) -> list[Item]:
    """The pictures of a kind whose subject was read surely and is not seen from the side."""
    return [
        item
        for item in items
        if item.kind == kind and item.points is not None and not item.squashed
        if item.faces[0].score > 0.8 and item.faces[0].box.size >= smallest
        if abs(head.turn(item.points)) < 0.85
    ]


class WeakPairs:
    def __init__(self, photos: list[Item]) -> None:
        if not photos:
            raise DataError("there are no photos with a readable face")
        self.photos = photos
        self.by_person: dict[str, list[int]] = defaultdict(list)
        for index, photo in enumerate(photos):
            if photo.person:
                self.by_person[photo.person].append(index)
        # A small face turns soft when it is enlarged, unlike the photos that people bring.
        self.softness = np.log(160 / np.array([p.faces[0].box.size for p in photos])).clip(0)
        self.bearings = np.array([_bearing(Shown.of(photo)) for photo in photos])

    def own_photos(self, caricature: Item) -> list[int]:
        return self.by_person.get(caricature.person or "", [])

    def any_photo(self, caricature: Item, rng: Generator) -> Shown:
        """Any photo of the caricature's person, as in the paper."""
        return Shown.of(self.photos[rng.choice(self.own_photos(caricature))], rng.random() < 0.5)

    def like_photo(self, drawn: Shown, among: list[int], rng: Generator) -> Shown:
        """Of some photos, or of a few strangers', one that is posed and lit much like `drawn`."""
        choices = np.array(among) if among else rng.integers(len(self.photos), size=_STRANGERS)
        both_ways = np.vstack([self.bearings[choices], self.bearings[choices] * (-1, 1, 1, 1)])
        distance = np.abs(both_ways - _bearing(drawn)).sum(1) + 0.25 * rng.random(len(both_ways))
        distance += 0.6 * np.tile(self.softness[choices], 2)
        mirror, index = divmod(int(distance.argmin()), len(choices))
        return Shown.of(self.photos[choices[index]], bool(mirror))


def _bearing(shown: Shown) -> np.ndarray:
    skin = head.skin_colour(shown.image, shown.points) / 255
    is_grey = np.ptp(skin) < 0.04
    opening = head.mouth_opening(shown.points)
    return np.array([head.turn(shown.points), 2.5 * opening, skin.mean() / 2, 0.15 * is_grey])
