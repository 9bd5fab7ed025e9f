"""Learning what artists do to faces. These are statistics; no gradient is taken."""

from __future__ import annotations

from collections import defaultdict
from typing import ClassVar

import numpy as np
from sklearn.cluster import KMeans

from caricato.core.errors import DataError
from caricato.datasets.pairs import Shown, usable
from caricato.datasets.prepared import Item
from caricato.engine.recipes import Count, Positive, Recipe
from caricato.engine.task import Task
from caricato.geometry import head, traits
from caricato.shape.shapes import bearing, complexion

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


class ShapesRecipe(Recipe):
    kin: Count = 48
    """How many typical faces a face is compared with."""
    kinship: Positive = 1.5
    """How far apart, in deviations, the traits of similar faces lie."""


def measures(items: list[Item]) -> tuple[np.ndarray, np.ndarray]:
    """The measures and the bearing of each picture's subject."""
    points = [item.points for item in items if item.points is not None]
    return np.array([traits.measure(p) for p in points]), np.array([bearing(p) for p in points])


def cluster_shapes(neutral: np.ndarray) -> np.ndarray:
    """The cluster of each caricature, as an index into CLUSTER_SEEDS."""
    if len(neutral) < len(CLUSTER_SEEDS):
        raise DataError(f"shapes need at least {len(CLUSTER_SEEDS)} caricatures")
    seeds = [[seed.get(name, 0) for name in traits.MEASURED] for seed in CLUSTER_SEEDS.values()]
    standard = ((neutral - neutral.mean(0)) / (neutral.std(0) + 1e-6)).clip(-3, 3)
    # Unit directions group caricatures by what is exaggerated, not by how much.
    directions = standard / (np.linalg.norm(standard, axis=1, keepdims=True) + 1e-6)
    starts = seeds / np.linalg.norm(seeds, axis=1, keepdims=True) * 0.7
    return KMeans(len(seeds), init=starts, n_init=1, max_iter=2).fit_predict(directions)


def without_bearing(
    values: np.ndarray, bearings: np.ndarray, mean: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Measures with pose and expression regressed out, and the regression's coefficients."""
    centred = bearings - bearings.mean(0)
    effect = np.linalg.solve(centred.T @ centred + np.eye(len(mean)) / 10, centred.T @ values)
    return values - (bearings - mean) @ effect, effect


class ShapesTask(Task[ShapesRecipe]):
    presets: ClassVar = {"default": ShapesRecipe(images=1, batch=1, rate=0, size=32)}

    def study(self, items: list[Item]) -> None:
        photos, drawn = usable(items, "photo", 50), usable(items, "caricature", 50)
        if not photos or not drawn:
            raise DataError("shapes need both photos and caricatures")
        real, bearings = measures(photos)
        real, effect = without_bearing(real, bearings, bearings.mean(0))
        art, _ = without_bearing(*measures(drawn), bearings.mean(0))
        shown = map(Shown.of, photos)
        tones = [complexion(head.skin_colour(photo.image, photo.points)) for photo in shown]
        faces = np.column_stack([real, tones])
        # Complexion weighs as much as several traits together.
        scale = (faces.std(0) + 1e-3) * np.append(np.full(real.shape[1], self.recipe.kinship), 0.5)
        kin = KMeans(min(self.recipe.kin, len(faces)), random_state=self.recipe.seed).fit(
            faces / scale
        )
        clusters, typical = cluster_shapes(art), np.median(real, 0)
        learned = {
            "bearing_mean": bearings.mean(0),
            "bearing_effect": effect,
            "deviation": real.std(0) + 1e-3,
            "lasting": _lasting(photos, real),
            "kin": kin.cluster_centers_ * scale,
            "kin_scale": scale,
            "kin_share": np.bincount(kin.labels_, minlength=kin.n_clusters) / len(faces),
            "habit": np.median(art, 0) - typical,
            "reach": art.std(0),
            "heed": _heed(_by_person(photos, real), _by_person(drawn, art), real.shape[1]),
        }
        self.notes = {name: values.round(5).tolist() for name, values in learned.items()}
        self.notes["clusters"] = {
            name: (art[clusters == number].mean(0) - typical).round(5).tolist()
            for number, name in enumerate(CLUSTER_SEEDS)
            if (clusters == number).any()
        }


def _by_person(items: list[Item], values: np.ndarray) -> dict[str, np.ndarray]:
    rows = defaultdict(list)
    for item, row in zip(items, values, strict=True):
        if item.person:
            rows[item.person].append(row)
    return {person: np.median(own, 0) for person, own in rows.items()}


def _lasting(photos: list[Item], values: np.ndarray) -> np.ndarray:
    """The least-squares map from one photo's measures to its person's other photos'."""
    people = np.array([photo.person or "" for photo in photos])
    centred, own, others = values - values.mean(0), [], []
    for person in np.unique(people[people != ""]):
        if len(rows := centred[people == person]) > 1:
            own += list(rows)
            others += list((rows.sum(0) - rows) / (len(rows) - 1))
    if len(own) < 10 * values.shape[1]:
        return np.eye(values.shape[1])
    a, b = np.array(own), np.array(others)
    return np.linalg.solve(a.T @ a + 0.1 * np.diag((a**2).sum(0)), a.T @ b).T


def _heed(real: dict[str, np.ndarray], art: dict[str, np.ndarray], count: int) -> np.ndarray:
    """Across people, each trait's correlation between their photos and their caricatures."""
    people = sorted(real.keys() & art.keys())
    if len(people) < 8:
        return np.full(count, 0.5)
    a, b = (np.array([side[person] for person in people]) for side in (real, art))
    return np.corrcoef(a.T, b.T).diagonal(count).clip(0, 1)
