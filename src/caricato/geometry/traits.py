"""The proportions that a caricaturist plays with, and how each is measured.

`geometry.fields` pushes them. An amount is a logarithm: 0.69 about doubles the trait.
"""

from __future__ import annotations

import numpy as np

from caricato.core.arrays import Points
from caricato.geometry import affine, head

# A trait's measure is the mean distance between these pairs of dense landmarks.
TRAITS: dict[str, list[tuple[int, int]]] = {
    "forehead_height": [(69, 19), (70, 21), (70, 22), (71, 24)],
    "skull_width": [(0, 16), (68, 72)],
    "brow_height": [(19, 41), (20, 40), (23, 47), (24, 46)],
    "brow_size": [(17, 21), (22, 26)],
    "eye_size": [(36, 39), (42, 45)],
    "eye_spacing": [(39, 42), (36, 45)],
    "nose_length": [(27, 33)],
    "nose_size": [(31, 35)],
    "philtrum": [(33, 51)],
    "mouth_width": [(48, 54)],
    "mouth_height": [(50, 61), (52, 63), (58, 67), (56, 65)],
    "cheek_width": [(2, 14)],
    "jaw_width": [(4, 12)],
    "chin_width": [(6, 10)],
    "chin_length": [(57, 8)],
    # These belong to the moment as much as to the person.
    "eye_opening": [(37, 41), (38, 40), (43, 47), (44, 46)],
    "mouth_opening": [(61, 67), (62, 66), (63, 65)],
    # No two landmarks span these.
    "eye_slant": [],
    "smile": [],
    "ear_size": [],
    "hair": [],
    "head_width": [],
    "head_height": [],
}
NAMES = tuple(TRAITS)
AT = {name: index for index, name in enumerate(NAMES)}
MEASURED = tuple(name for name, spans in TRAITS.items() if spans)
LASTING = MEASURED[: MEASURED.index("eye_opening")]
"""The traits that a model's shapes are learned over. Each list begins with the shorter ones."""

_ENDS = np.concatenate([TRAITS[name] for name in MEASURED])
_COUNTS = np.array([len(TRAITS[name]) for name in MEASURED])


def measure(points: Points) -> np.ndarray:
    """The logarithm of each MEASURED trait of dense landmarks, in face sizes."""
    p = affine.apply(head.face_frame(points), points)
    lengths = np.linalg.norm(p[_ENDS[:, 0]] - p[_ENDS[:, 1]], axis=1)
    return np.log(np.add.reduceat(lengths, _COUNTS.cumsum() - _COUNTS) / _COUNTS + 0.01)


def eye_slant(points: Points) -> float:
    """By how much the eyes' outer corners lie above the inner ones, in radians."""
    left, right = (points[[39, 45]] - points[[36, 42]]) @ (1, 1j)
    return float(np.angle(left / right) / 2) if right else 0.0


def vector(**amounts: float) -> np.ndarray:
    """An amount for each of NAMES: those given, and zeros."""
    result = np.zeros(len(NAMES))
    result[[AT[name] for name in amounts]] = list(amounts.values())
    return result


def padded(amounts: np.ndarray) -> np.ndarray:
    """Amounts for the LASTING or the MEASURED traits, with zeros for the rest of NAMES."""
    return np.pad(amounts, (0, len(NAMES) - len(amounts)))
