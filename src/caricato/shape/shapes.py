"""What artists do to faces, as numbers: the model's `shapes.json`."""

from __future__ import annotations

from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from caricato.core.arrays import Points
from caricato.errors import OptionError
from caricato.geometry import affine, head, traits

OWN = "own"
"""The shape that is the face's own, with nothing left to chance."""


def bearing(points: Points) -> np.ndarray:
    """What changes a face's measures without being its shape: its turn, nod, gape and smile."""
    p = affine.apply(head.face_frame(points), points)
    y, turn = p[:, 1], min(abs(head.turn(points)), 1)
    nod = y[[0, 1, 15, 16]].mean() - y[36:48].mean()
    gape = min(head.mouth_opening(points), 0.7)
    return np.array([turn, turn**2, 3 * nod, gape, smile(points)])


def smile(points: Points) -> float:
    """How far the mouth's corners are above the upper lip, over its width: near 0 in a grin."""
    p = affine.apply(head.face_frame(points), points)
    lift = p[[50, 51, 52], 1].mean() - p[[48, 54], 1].mean()
    return float(np.clip(lift / np.linalg.norm(p[54] - p[48]), -0.4, 0.3))


def lasting(points: Points) -> np.ndarray:
    return traits.measure(points)[: len(traits.LASTING)]


def complexion(skin: np.ndarray) -> float:
    return float(np.log(skin.mean() + 20))


@dataclass(frozen=True)
class Shapes:
    """Each vector runs over `traits.LASTING`."""

    bearing_mean: np.ndarray
    bearing_effect: np.ndarray
    deviation: np.ndarray
    """How photographed faces differ."""
    types: np.ndarray
    """The measures of typical faces, a row each, with the complexion in a last column."""
    type_scale: np.ndarray
    type_share: np.ndarray
    response: np.ndarray
    """A matrix from how a face differs from similar ones to what artists make of it."""
    habit: np.ndarray
    """What artists do to everyone."""
    reach: np.ndarray
    """How caricatures differ."""
    clusters: dict[str, np.ndarray]
    """The change from the mean photo to each named cluster of caricatures."""

    @classmethod
    def load(cls, stored: dict[str, Any]) -> Shapes:
        if "response" not in stored:
            stored = _from_version_1(stored)
        names = [field.name for field in fields(cls) if field.name != "clusters"]
        clusters = {name: np.array(change) for name, change in stored["clusters"].items()}
        return cls(clusters=clusters, **{name: np.array(stored[name]) for name in names})

    def stored(self) -> dict[str, Any]:
        def plain(arrays: dict[str, Any]) -> dict[str, Any]:
            return {
                k: plain(v) if k == "clusters" else v.round(5).tolist() for k, v in arrays.items()
            }

        return plain(vars(self))

    @property
    def names(self) -> tuple[str, ...]:
        return (OWN, *self.clusters)

    def check(self, name: str | None) -> None:
        if name is not None and name not in self.names:
            raise OptionError(f"unknown shape {name!r}; the shapes are {', '.join(self.names)}")

    def neutral(self, points: Points) -> np.ndarray:
        """A face's measures as they would be with an average pose and expression."""
        return lasting(points) - (bearing(points) - self.bearing_mean) @ self.bearing_effect

    def standing(self, measures: np.ndarray) -> np.ndarray:
        """How neutral measures stand among all faces, in deviations."""
        return (measures - self.type_share @ self.types[:, :-1]) / self.deviation

    def difference(self, measures: np.ndarray, tone: float) -> np.ndarray:
        """How neutral measures differ from those of similar faces of a similar complexion.

        What a face shares with its age group or its people so does not count as its own.
        """
        distance = (((np.append(measures, tone) - self.types) / self.type_scale) ** 2).sum(1)
        weights = self.type_share * np.exp(-0.5 * (distance - distance.min()))
        return measures - weights @ self.types[:, :-1] / weights.sum()

    def leaning(self, name: str) -> np.ndarray:
        """How a cluster differs from the others, in deviations of caricatures."""
        usual = np.mean(list(self.clusters.values()), 0)
        return np.asarray((self.clusters[name] - usual) / (self.reach + 1e-3))

    def striking(self, measures: np.ndarray, tone: float) -> np.ndarray:
        """Which way artists would take each trait of this face, and how surely, in deviations."""
        return self.response @ self.difference(measures, tone)


def _from_version_1(stored: dict[str, Any]) -> dict[str, Any]:
    """Version 1 learned no response. It pushed what stood out, as far as artists followed it."""
    followed = np.array(stored["heed"]) / max(np.mean(stored["heed"]), 0.1)
    return stored | {
        "types": stored["kin"],
        "type_scale": stored["kin_scale"],
        "type_share": stored["kin_share"],
        "response": (2 * followed / stored["deviation"])[:, None] * np.array(stored["lasting"]),
    }
