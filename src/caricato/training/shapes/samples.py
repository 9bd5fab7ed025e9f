"""The measured faces that shapes are learned from, and whose each is."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

import numpy as np

from caricato.datasets.pairs import usable
from caricato.datasets.prepared import Item
from caricato.errors import DataError
from caricato.geometry import head
from caricato.shape.shapes import bearing, complexion, lasting

_SMALLEST = 50  # Pixels. A smaller face is measured too coarsely.


@dataclass(frozen=True)
class Samples:
    """Each array has a row for each picture."""

    points: np.ndarray
    measures: np.ndarray
    bearings: np.ndarray
    tones: np.ndarray
    """The complexion; 0 for a caricature."""
    drawn: np.ndarray
    people: np.ndarray
    """A name, or "" where it is not known."""
    exact: np.ndarray
    """Whether it is one of a photo and an artist's warp of that very photo."""

    @classmethod
    def of(cls, items: list[Item]) -> Samples:
        photos, drawn = (usable(items, kind, _SMALLEST) for kind in ("photo", "caricature"))
        if not photos or not drawn:
            raise DataError("shapes need both photos and caricatures")
        chosen, pairs = photos + drawn, _exact_pairs(photos, drawn)
        points = np.array([item.points for item in chosen])
        skins = map(head.skin_colour, map(Item.pixels, photos), points)
        return cls(
            points,
            np.array([lasting(p) for p in points]),
            np.array([bearing(p) for p in points]),
            np.pad([complexion(skin) for skin in skins], (0, len(drawn))),
            np.arange(len(chosen)) >= len(photos),
            np.array([pairs.get(item.image.as_posix(), item.person or "") for item in chosen]),
            np.array([item.image.as_posix() in pairs for item in chosen]),
        )

    def rows(self, chosen: np.ndarray) -> Samples:
        return Samples(**{name: values[chosen] for name, values in vars(self).items()})

    def paired(self) -> list[str]:
        """The people of whom there are both photos and caricatures."""
        return sorted(set(self.people[self.drawn]) & set(self.people[~self.drawn]) - {""})


def _exact_pairs(photos: list[Item], drawn: list[Item]) -> dict[str, str]:
    """A name for the person in each picture of an exact pair, by the picture's file.

    The two belong to no named person, share a file name, and have the face in the same place.
    """

    def key(item: Item) -> str:
        return (item.image.parent / item.name).as_posix()

    counts = Counter(map(key, photos))
    sources = {key(photo): photo for photo in photos if not photo.person}
    return {
        item.image.as_posix(): key(photo)
        for caricature in drawn
        if not caricature.person and (photo := sources.get(key(caricature)))
        if counts[key(photo)] == 1 and photo.faces[0].box.gap(caricature.faces[0].box) < 0.15
        for item in (photo, caricature)
    }
