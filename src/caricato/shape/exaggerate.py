"""From a reading of a face to the places its points should go."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from caricato.geometry import traits

# For each feature, its traits, and how much each grows for a strength of 2.
FEATURES = {
    "eyes": {"eye_size": 0.3, "eye_spacing": 0.06},
    "brows": {"brow_size": 0.3, "brow_height": 0.2},
    "nose": {"nose_size": 0.32, "nose_length": 0.2},
    "mouth": {"mouth_width": 0.25, "mouth_height": 0.25, "philtrum": 0.0, "expression": 0.0},
    "chin": {"chin_length": 0.4, "chin_width": 0.15, "jaw_width": 0.08, "cheek_width": 0.0},
    "forehead": {"forehead_height": 0.4, "skull_width": 0.1},
    "ears": {"ear_size": 0.4},
    "head": {},
}
_ALIKE = {"expression": 0.45, "ear_size": 0.12}
_MOST = 1.3


def amounts(reading: np.ndarray, exaggeration: float, features: Mapping[str, float]) -> np.ndarray:
    """How far to push every trait of a face.

    A feature's strength of 0 leaves it alone and 1 follows the reading. Beyond that range it
    grows or shrinks whatever the reading was, since "nose=2" means a bigger nose.
    """
    others = [_ALIKE.get(name, 0) for name in traits.NAMES[len(reading) :]]
    result = exaggeration * np.append(reading, others)
    for feature, strength in features.items():
        extra = strength - np.clip(strength, 0, 1)
        for trait, growth in FEATURES[feature].items():
            index = traits.NAMES.index(trait)
            contrary = extra > 0 and result[index] * growth < 0
            kept = max(1 - 4 * extra, 0) if contrary else np.clip(strength, 0, 1)
            result[index] = kept * result[index] + extra * growth
    return _MOST * np.tanh(result / _MOST)
