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


def _each(usual: float, **exceptions: float) -> np.ndarray:
    return np.array([exceptions.get(trait, usual) for trait in traits.MEASURED])


_EVERYONE = _each(
    0,
    eye_size=0.27,
    eye_spacing=0.05,
    brow_size=0.08,
    brow_height=0.08,
    mouth_width=0.15,
    skull_width=0.1,
    forehead_height=0.1,
    cheek_width=0.06,
    jaw_width=-0.05,
    chin_width=-0.08,
    nose_length=-0.04,
)
# Caricature has long pushed noses, lips and eyes by ethnic group, so these change alike on all.
_GROWING = _each(0.5, nose_size=0, mouth_height=0, eye_size=0, chin_length=1, forehead_height=1)
_SHRINKING = 0.6 * _GROWING


def bearing(points: Points) -> np.ndarray:
    """What changes a face's measures without being its shape: its turn, nod, gape and smile."""
    p = affine.apply(head.face_frame(points), points)
    y, turn = p[:, 1], min(abs(head.turn(points)), 1)
    nod = y[[0, 1, 15, 16]].mean() - y[36:48].mean()
    smile = (y[[50, 51, 52]].mean() - y[[48, 54]].mean()) / np.linalg.norm(p[54] - p[48])
    gape = min(head.mouth_opening(points), 0.7)
    return np.array([turn, turn**2, 3 * nod, gape, np.clip(smile, -0.4, 0.3)])


def complexion(skin: np.ndarray) -> float:
    return float(np.log(skin.mean() + 20))


@dataclass(frozen=True)
class Shapes:
    """Each vector runs over `traits.MEASURED`."""

    bearing_mean: np.ndarray
    bearing_effect: np.ndarray
    deviation: np.ndarray
    """How photographed faces differ."""
    lasting: np.ndarray
    """A matrix that keeps of one photo's measures what the person's other photos would show too."""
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
        return self.lasting @ (own - weights @ self.kin[:, :-1] / weights.sum()) / self.deviation

    def reading(self, points: Points, skin: np.ndarray, name: str | None, seed: int) -> np.ndarray:
        """One artist's reading of a face: how far to push each measured trait."""
        odd = self.oddness(points, skin)
        if name is None and seed:
            odd = odd + np.random.default_rng([seed, 1]).normal(size=len(odd))
        personal = 0.75 * self.reach * np.tanh(1.3 * odd) * np.where(odd < 0, _SHRINKING, _GROWING)
        personal *= 1 - 0.7 * min(abs(head.turn(points)), 1)
        if name in self.clusters:
            return self.clusters[name] + 0.35 * personal + _EVERYONE
        return personal + _EVERYONE

    def likening(self, points: Points, example: Points) -> np.ndarray:
        """The push toward a caricature's proportions, but not its pose or expression."""
        limit = 2.5 * self.reach * _each(1, mouth_height=0.4)
        wanted = (self.neutral(example) - self.neutral(points)).clip(-limit, limit)
        return (wanted + 0.7 * _missing(points, wanted)).clip(-1.3 * limit, 1.3 * limit)


def _missing(points: Points, wanted: np.ndarray) -> np.ndarray:
    """How far a push falls short of what it asks, since traits tug at each other."""
    trial = traits.push(head.rig(points), np.pad(wanted, (0, len(traits.NAMES) - len(wanted))))
    return wanted - (traits.measure(trial) - traits.measure(points))
