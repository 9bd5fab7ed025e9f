"""The named shapes: clusters of real caricatures."""

from __future__ import annotations

import numpy as np
from sklearn.cluster import KMeans

from caricato.errors import DataError
from caricato.geometry import traits

# Each cluster grows from one of these, so that its name means the same after every training.
CLUSTER_SEEDS: dict[str, dict[str, float]] = {
    "long": {"cheek_width": -1, "skull_width": -1, "nose_length": 1, "jaw_width": -1},
    "wide": {"cheek_width": 1, "skull_width": 1, "jaw_width": 1, "nose_length": -1},
    "pear": {"jaw_width": 1.5, "chin_width": 1.5, "skull_width": -1, "forehead_height": -1},
    "dome": {"forehead_height": 1.5, "skull_width": 1, "jaw_width": -1, "chin_length": -1},
    "beak": {"nose_length": 1.5, "nose_size": 1.5, "chin_length": -0.5},
    "grin": {"mouth_width": 2, "mouth_height": 0.5, "nose_length": -0.5},
    "lantern": {"chin_length": 2, "eye_size": -0.5, "nose_length": -0.5},
    "doll": {"eye_size": 1.5, "eye_spacing": 1, "chin_width": -1, "nose_size": -1},
}


def cluster_shapes(neutral: np.ndarray) -> np.ndarray:
    """The cluster of each caricature, as an index into CLUSTER_SEEDS."""
    if len(neutral) < len(CLUSTER_SEEDS):
        raise DataError(f"shapes need at least {len(CLUSTER_SEEDS)} caricatures")
    seeds = [[seed.get(name, 0) for name in traits.LASTING] for seed in CLUSTER_SEEDS.values()]
    standard = ((neutral - neutral.mean(0)) / (neutral.std(0) + 1e-6)).clip(-3, 3)
    # Unit directions group caricatures by what is exaggerated, not by how much.
    directions = standard / (np.linalg.norm(standard, axis=1, keepdims=True) + 1e-6)
    starts = seeds / np.linalg.norm(seeds, axis=1, keepdims=True) * 0.7
    return KMeans(len(seeds), init=starts, n_init=1, max_iter=2).fit_predict(directions)
