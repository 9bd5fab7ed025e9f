"""What artists do to faces, as numbers: the model's `shapes.json`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from caricato.core.arrays import Points
from caricato.core.errors import OptionError
from caricato.geometry import affine, head, traits

OWN = "own"
"""The shape that is the face's own, with nothing left to chance."""

# How hard the most striking trait is pushed, then the next, and so on to all the rest.
_RANKS = (1.0, 0.95, 0.85, 0.7, 0.5, 0.3)
_PUSH = 1.5
_HABIT = 0.6
# Traits that caricature has long pushed by ethnic group are pushed gently in everyone.
_GENTLE = {"mouth_height": 0.3, "nose_size": 0.55, "eye_size": 0.55}


def bearing(points: Points) -> np.ndarray:
    """What changes a face's measures without being its shape: its turn, gape and smile."""
    p = affine.apply(head.face_frame(points), points)
    smile = (p[[50, 51, 52], 1].mean() - p[[48, 54], 1].mean()) / np.linalg.norm(p[54] - p[48])
    turn = min(abs(head.turn(points)), 1)
    return np.array(
        [turn, turn**2, min(head.mouth_opening(points), 0.7), np.clip(smile, -0.4, 0.3)]
    )


def complexion(skin: np.ndarray) -> float:
    return float(np.log(skin.mean() + 20))


@dataclass(frozen=True)
class Shapes:
    """Each vector runs over `traits.MEASURED`."""

    bearing_mean: np.ndarray
    bearing_effect: np.ndarray
    deviation: np.ndarray
    """How photographed faces differ."""
    kin: np.ndarray
    """The measures of typical faces, a row each, with the complexion in a last column."""
    kin_scale: np.ndarray
    kin_share: np.ndarray
    habit: np.ndarray
    """What artists do to everyone."""
    reach: np.ndarray
    """How caricatures differ."""
    heed: np.ndarray
    """How closely caricatures follow their person's trait: a correlation."""
    clusters: dict[str, np.ndarray]
    """The change from the mean photo to each named cluster of caricatures."""

    @classmethod
    def load(cls, stored: dict[str, Any]) -> Shapes:
        arrays = {key: np.array(value) for key, value in stored.items() if key != "clusters"}
        return cls(clusters={k: np.array(v) for k, v in stored["clusters"].items()}, **arrays)

    @property
    def names(self) -> tuple[str, ...]:
        return (OWN, *self.clusters)

    def check(self, name: str | None) -> None:
        if name is not None and name not in self.names:
            raise OptionError(f"unknown shape {name!r}; the shapes are {', '.join(self.names)}")

    def neutral(self, points: Points) -> np.ndarray:
        """A face's measures as they would be with an average pose and expression."""
        return traits.measure(points) - (bearing(points) - self.bearing_mean) @ self.bearing_effect

    def oddness(self, points: Points, skin: np.ndarray) -> np.ndarray:
        """How each trait stands out among similar faces, in deviations."""
        own = self.neutral(points)
        distance = (((np.append(own, complexion(skin)) - self.kin) / self.kin_scale) ** 2).sum(1)
        weights = self.kin_share * np.exp(-0.5 * (distance - distance.min()))
        return (own - weights @ self.kin[:, :-1] / weights.sum()) / self.deviation

    def reading(self, points: Points, skin: np.ndarray, name: str | None, seed: int) -> np.ndarray:
        """One artist's reading of a face: how far to push each measured trait."""
        odd, rng = self.oddness(points, skin), np.random.default_rng([seed, 1])
        whim = rng.normal(size=(2, len(odd))) * (name is None and seed != 0)
        gentle = np.array([_GENTLE.get(trait, 1) for trait in traits.MEASURED])
        striking = np.abs(odd) * (0.3 + self.heed) * gentle * np.exp(0.7 * whim[0])
        rank = np.minimum(np.argsort(np.argsort(-striking)), len(_RANKS) - 1)
        personal = _PUSH * np.take(_RANKS, rank) * np.tanh(1.6 * odd) * self.reach
        if name in self.clusters:
            return self.clusters[name] * 1.2 + 0.45 * gentle * personal
        return gentle * (personal + _HABIT * self.habit + 0.3 * whim[1] * self.reach)

    def likening(self, points: Points, example: Points) -> np.ndarray:
        """The push toward a caricature's proportions, but not its pose or expression."""
        wanted = self.neutral(example) - self.neutral(points)
        limit = (
            2.5 * self.reach * [0.4 if name == "mouth_height" else 1 for name in traits.MEASURED]
        )
        return wanted.clip(-limit, limit)
