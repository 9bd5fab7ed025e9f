"""Section 2.1's data: landmark maps, and the clusters of caricatures' shapes.

Domain 0 is photos, and each further one a cluster.
"""

from __future__ import annotations

import cv2
import numpy as np
from numpy.random import Generator
from sklearn.cluster import KMeans
from sklearn.metrics import pairwise_distances_argmin

from caricato.core import landmarks
from caricato.core.arrays import Points
from caricato.datasets.pairs import usable
from caricato.datasets.prepared import Item
from caricato.engine.task import Sample
from caricato.errors import DataError
from caricato.geometry import head
from caricato.geometry.box import Box
from caricato.geometry.view import View

_LINES = [[70, 69, 68, 0], range(9), range(8, 17), [16, 72, 71, 70], range(17, 22), range(22, 27)]
_EYES, _BOXES = [landmarks.LEFT_EYE, landmarks.RIGHT_EYE], [landmarks.NOSE, landmarks.LIPS]
CHANNELS = 1 + len(_LINES) + len(_EYES) + len(_BOXES)
CLUSTERS = 8
DOMAINS = 1 + CLUSTERS


def landmark_map(points: Points, size: int) -> np.ndarray:
    """One-hot over the face's square: background, four contour lines, brows, eyes, nose, mouth.

    It is drawn large and averaged down, so that a critic cannot tell a warped map by its blur.
    """
    drawn = View.square(Box.around(points), 4 * size).locate(points).round().astype(np.int32)
    ids = np.zeros((4 * size,) * 2, np.uint8)
    for channel, box in enumerate(_BOXES, CHANNELS - len(_BOXES)):
        cv2.rectangle(ids, drawn[box].min(0).tolist(), drawn[box].max(0).tolist(), (channel,), -1)
    for channel, line in enumerate([*_LINES, *_EYES], 1):
        cv2.polylines(ids, [drawn[list(line)]], channel > len(_LINES), (channel,), size // 8)
    planes = (cv2.blur((ids == channel) * np.float32(1), (7, 7)) for channel in range(CHANNELS))
    return np.stack([plane[2::4, 2::4] for plane in planes])


def positions(points: Points) -> np.ndarray:
    """The paper's 17 landmarks in the face's square, from 0 to 1, as one vector."""
    return View.square(Box.around(points), 1).locate(points[landmarks.PUBLIC]).ravel() + 0.5


def faces(items: list[Item], kind: str) -> list[Points]:
    """The landmarks of each picture of a kind, and of its mirror image."""
    own = [item.points for item in usable(items, kind) if item.points is not None]
    return own + [head.mirrored(points, 0) for points in own]


def shape_sets(caricatures: list[Points], seed: int) -> np.ndarray:
    """The centres of the clusters of caricatures' landmark positions, by k-means."""
    if len(caricatures) < 2 * CLUSTERS:
        raise DataError(f"shape adaptation needs at least {CLUSTERS} caricatures")
    clusters = KMeans(CLUSTERS, n_init=4, random_state=seed % 2**32)
    return clusters.fit([positions(points) for points in caricatures]).cluster_centers_


class WarperSamples:
    """A photo's map with a cluster to reach, or a caricature's with the photos to reach."""

    def __init__(self, items: list[Item], centres: np.ndarray, size: int) -> None:
        self.size, self.photos, self.drawn = size, faces(items, "photo"), faces(items, "caricature")
        if not self.photos or not self.drawn:
            raise DataError("shape adaptation needs both photos and caricatures")
        self.domains = 1 + pairwise_distances_argmin([positions(p) for p in self.drawn], centres)

    def __call__(self, rng: Generator) -> Sample:
        index, photo = rng.integers(len(self.drawn)), self.photos[rng.integers(len(self.photos))]
        drawn, cluster = self.drawn[index], self.domains[index]
        points, own, other = (photo, 0, cluster) if rng.random() < 0.5 else (drawn, cluster, 0)
        domains = {"domain": np.array(own, np.int64), "wanted": np.array(other, np.int64)}
        return {"map": landmark_map(points, self.size)} | domains
