"""Scores for parts and landmarks against a labelled set."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from caricato.artist import Artist
from caricato.core import landmarks, parts
from caricato.core.arrays import Points
from caricato.datasets.layouts import RawItem, read_layout
from caricato.datasets.prepared import INDEX, load_prepared, read_map
from caricato.errors import DataError, NoFaceError

Track = Callable[[Sequence[Any]], Iterable[Any]]
WORST = 20.0
"""The error of a missed face, and the most that any one face can add."""


def measuring_set(folder: Path) -> list[RawItem]:
    """A prepared set, or a data set's test split, or all of a folder that has no splits."""
    if not (folder / INDEX).exists():
        return [entry for entry in read_layout(folder)[1] if entry.split != "train"]
    return [
        RawItem(
            item.image,
            item.kind,
            item.person,
            partial(read_map, item.parts) if item.parts and item.given_parts else None,
            None if item.given_points is None else item.given_points.copy,
        )
        for item in load_prepared([folder]).items
    ]


def confusion(wanted: np.ndarray, given: np.ndarray) -> np.ndarray:
    """Pixel counts by true class and predicted class."""
    count = len(parts.PARTS)
    pairs = count * wanted.astype(int).clip(0, count - 1) + given
    return np.bincount(pairs.ravel(), minlength=count**2).reshape(count, count)


def overlaps(counts: np.ndarray) -> dict[str, float]:
    """The IoU, in percent, of each class that the truth has; and their mean without hair."""
    hits, true = counts.diagonal(), counts.sum(1)
    figures = {
        name: float(100 * hits[k] / (true[k] + counts[:, k].sum() - hits[k]))
        for k, name in enumerate(parts.PARTS)
        if k != parts.BACKGROUND and true[k]
    }
    return figures | {"miou": float(np.mean([iou for k, iou in figures.items() if k != "hair"]))}


def score_parsing(artist: Artist, folder: Path, track: Track = iter) -> dict[str, float]:
    entries = [entry for entry in measuring_set(folder) if entry.parts]
    if not entries:
        raise DataError(f"{folder}: no picture has its parts labelled")
    counts, found = np.zeros((len(parts.PARTS),) * 2, int), 0
    for entry in track(entries):
        wanted = entry.parts()
        try:
            ids = artist.parse(entry.image, "largest").ids
            found += 1
        except NoFaceError:
            ids = np.zeros(wanted.shape, np.uint8)
        ids = cv2.resize(ids, wanted.shape[::-1], interpolation=cv2.INTER_NEAREST_EXACT)
        counts += confusion(wanted, ids)
    return {"pictures": len(entries), "found": found / len(entries)} | overlaps(counts)


def landmark_error(wanted: Points, given: Points) -> float:
    """The mean error of the 16 points below the hairline, in percent of √(the true box's area)."""
    size = np.sqrt(np.ptp(wanted[1:] if len(wanted) == len(given) else wanted, axis=0).prod())
    wanted = wanted[1:] if len(wanted) == len(given) else wanted[landmarks.PUBLIC[1:]]
    return min(float(100 * np.linalg.norm(given[1:] - wanted, axis=1).mean() / size), WORST)


def score_landmarks(artist: Artist, folder: Path, track: Track = iter) -> dict[str, float]:
    entries = [entry for entry in measuring_set(folder) if entry.points]
    if not entries:
        raise DataError(f"{folder}: no picture has landmarks")
    errors = []
    for entry in track(entries):
        try:
            faces = artist.read(entry.image, only_largest=True).faces
        except NoFaceError:
            continue
        largest = max(faces, key=lambda face: face.frame.size)
        errors.append(landmark_error(entry.points(), largest.landmarks))
    nme = (sum(errors) + WORST * (len(entries) - len(errors))) / len(entries)
    return {"pictures": len(entries), "found": len(errors) / len(entries), "nme": nme}
