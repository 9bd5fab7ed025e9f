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
_RANKS = (1.0, 1.0, 0.9, 0.8, 0.65, 0.5, 0.35)
_FURTHEST = 2.5  # In deviations of real caricatures.
_STRAIN = 0.087  # Every face is bent about this far, be it striking or plain.


def _each(usual: float, **exceptions: float) -> np.ndarray:
    return np.array([exceptions.get(trait, usual) for trait in traits.MEASURED])


# Caricature has long pushed noses, lips and eyes by ethnic group. So these change alike on every
# face, or nearly, and no other trait's push may add to them.
_GUARDED = _each(0, nose_size=1, mouth_height=1, eye_size=1)
_WEIGHT = _each(
    1,
    nose_size=0.0,
    mouth_height=0.0,
    eye_size=0.2,
    eye_spacing=0.35,
    brow_height=0.7,
    forehead_height=0.65,
    philtrum=0.75,
)
# These stand out together and their pushes overlap.
_SHARED = _each(
    1, cheek_width=0.55, jaw_width=0.65, chin_width=0.7, skull_width=0.7, chin_length=0.7
)
# A shrunken feature or a pinched skull looks ill, where a grown one looks funny.
_SHRINKING = _each(
    1,
    forehead_height=0.3,  # A low hairline is most often a fringe.
    skull_width=0.35,
    eye_size=0.5,
    eye_spacing=0.6,
    nose_length=0.45,
    nose_size=0.7,
    mouth_width=0.4,
    cheek_width=0.55,
    jaw_width=0.6,
    chin_width=0.8,
)
# The reader's measures are shares of the face, so they miss that artists enlarge what they love.
_FLAIR = _each(
    0,
    eye_size=0.12,
    eye_spacing=0.03,
    brow_size=0.03,
    nose_length=0.16,
    nose_size=0.06,
    mouth_width=0.14,
    mouth_height=0.02,
    skull_width=0.11,
)
# A face is drawn longer, which costs its likeness little, unless its breadth is what stands out.
_LONGER = _each(
    0, forehead_height=0.05, brow_height=0.05, nose_length=0.13, philtrum=0.15, chin_length=0.15
)
_BREADTH = _each(0, cheek_width=1, jaw_width=1)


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
        odd, rng = self.oddness(points, skin), np.random.default_rng([seed, 1])
        whim = rng.normal(size=(3, len(odd))) * (name is None and seed != 0)
        odd = odd + 0.2 * whim[1]
        striking = np.abs(odd) * self.heed * _WEIGHT * np.exp(0.9 * whim[0])
        rank = np.minimum(np.argsort(np.argsort(-striking)), len(_RANKS) - 1)
        personal = np.take(_RANKS, rank) * np.tanh(4.5 * odd) * (0.75 * self.reach + 0.1)
        personal *= _WEIGHT * _SHARED * np.where(odd < 0, _SHRINKING, 1)
        personal *= np.clip(_STRAIN / (traits.strain(points, personal) + 1e-6), 0.7, 3.2)
        most = _FURTHEST * self.reach
        personal = most * np.tanh(personal / most)
        if name in self.clusters:
            return 1.8 * self.clusters[name] + 0.35 * personal + _FLAIR
        fancy = _GUARDED * _FLAIR * 1.6 * whim[2].clip(-1, 2)
        longer = _LONGER * np.clip(1.3 - 5 * personal @ _BREADTH, -0.5, 1.4)
        wanted = personal + 0.4 * self.habit + _FLAIR + longer + fancy
        return wanted + _GUARDED * _missing(points, wanted).clip(-0.25, 0.25)

    def likening(self, points: Points, example: Points) -> np.ndarray:
        """The push toward a caricature's proportions, but not its pose or expression."""
        limit = 2.5 * self.reach * _each(1, mouth_height=0.4)
        wanted = (self.neutral(example) - self.neutral(points)).clip(-limit, limit)
        return (wanted + 0.7 * _missing(points, wanted)).clip(-1.3 * limit, 1.3 * limit)


def _missing(points: Points, wanted: np.ndarray) -> np.ndarray:
    """How far a push falls short of what it asks, since traits tug at each other."""
    trial = traits.push(head.rig(points), np.pad(wanted, (0, len(traits.NAMES) - len(wanted))))
    return wanted - (traits.measure(trial) - traits.measure(points))
