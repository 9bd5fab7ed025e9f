"""From measured photos and caricatures to the numbers of `shapes.json`."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from sklearn.cluster import KMeans

from caricato.shape.shapes import Shapes
from caricato.training.shapes.clusters import CLUSTER_SEEDS, cluster_shapes
from caricato.training.shapes.samples import Samples

_RIDGE = 0.3
_FEWEST_PEOPLE = 8
_COMPLEXION_SPREAD = 0.5  # In deviations, so that it weighs as much as several traits together.
# Artists' changes alone would at times shrink what stands out. This much of that is added, which
# costs little agreement with them and keeps the likeness.
_LIKENESS = 0.35


def learn_shapes(samples: Samples, types: int, spread: float, seed: int) -> Shapes:
    photos = ~samples.drawn
    # A warp that keeps its photo's pose teaches nothing about what freehand caricatures are like.
    freehand = samples.drawn & ~samples.exact
    freehand = freehand if freehand.sum() >= len(CLUSTER_SEEDS) else samples.drawn
    neutral = neutral_measures(samples)
    real, art = neutral[photos], neutral[freehand]
    faces, typical = np.column_stack([real, samples.tones[photos]]), np.median(real, 0)
    scale = (faces.std(0) + 1e-3) * np.append(np.full(real.shape[1], spread), _COMPLEXION_SPREAD)
    found = KMeans(min(types, len(faces)), random_state=seed % 2**32).fit(faces / scale)
    clusters, deviation = cluster_shapes(art), real.std(0) + 1e-3
    changes = artists_changes(samples)
    exact = [changes[person] for person in np.unique(samples.people[samples.exact])]
    shapes = Shapes(
        bearing_mean=samples.bearings[photos].mean(0),
        bearing_effect=_bearing_effect(samples.rows(photos)),
        deviation=deviation,
        types=found.cluster_centers_ * scale,
        type_scale=scale,
        type_share=np.bincount(found.labels_, minlength=found.n_clusters) / len(faces),
        response=np.diag(1 / deviation),
        habit=np.median(exact, 0) if exact else np.median(art, 0) - typical,
        reach=art.std(0),
        clusters={
            name: art[clusters == number].mean(0) - typical
            for number, name in enumerate(CLUSTER_SEEDS)
            if (clusters == number).any()
        },
    )
    if len(changes) < _FEWEST_PEOPLE:
        return shapes
    paired = photos & np.isin(samples.people, list(changes))
    return replace(
        shapes, response=_response(shapes, samples.rows(paired), neutral[paired], changes)
    )


def neutral_measures(samples: Samples) -> np.ndarray:
    """Each picture's measures with pose and expression regressed out."""
    neutral, mean = samples.measures.copy(), samples.bearings[~samples.drawn].mean(0)
    for kind in (samples.drawn, ~samples.drawn):
        neutral[kind] -= (samples.bearings[kind] - mean) @ _bearing_effect(samples.rows(kind))
    return neutral


def artists_changes(samples: Samples) -> dict[str, np.ndarray]:
    """For each person, the median of their caricatures' measures less that of their photos'."""
    # An exact pair shares its pose and expression, so what differs there is the artist's doing.
    measures = np.where(samples.exact[:, None], samples.measures, neutral_measures(samples))
    return {
        person: np.median(measures[own & samples.drawn], 0)
        - np.median(measures[own & ~samples.drawn], 0)
        for person in samples.paired()
        for own in [samples.people == person]
    }


def _bearing_effect(samples: Samples) -> np.ndarray:
    centred = samples.bearings - samples.bearings.mean(0)
    ridge = np.eye(centred.shape[1]) / 10
    return np.linalg.solve(centred.T @ centred + ridge, centred.T @ samples.measures)


def _response(
    shapes: Shapes, photos: Samples, neutral: np.ndarray, changes: dict[str, np.ndarray]
) -> np.ndarray:
    """A ridge regression from one photo to what artists do to its person; each person counts once.

    Its results are scaled to a deviation of 1.
    """
    differences = np.array(list(map(shapes.difference, neutral, photos.tones)))
    scale = differences.std(0) + 1e-3
    people, which, counts = np.unique(photos.people, return_inverse=True, return_counts=True)
    own = np.array([np.median(differences[which == n], 0) for n in range(len(people))])
    wanted = (np.array([changes[person] for person in people]) + _LIKENESS * own)[which]
    weights = 1 / (counts[which] * len(people))
    for kind in np.unique(photos.exact):  # Each kind of artist has habits of their own.
        rows = photos.exact == kind
        wanted[rows] -= np.average(wanted[rows], 0, weights[rows])
    given = differences / scale
    weighted = given.T * weights
    slopes = np.linalg.solve(weighted @ given + _RIDGE * np.eye(len(scale)), weighted @ wanted)
    return (slopes / ((given @ slopes).std(0) + 1e-6)).T / scale
