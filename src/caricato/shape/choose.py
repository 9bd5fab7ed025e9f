"""Choosing what to exaggerate: what charms in everyone, and what makes this face its own."""

from __future__ import annotations

import numpy as np

from caricato.core.arrays import Points
from caricato.geometry import head, traits
from caricato.geometry.traits import AT
from caricato.shape import tuning
from caricato.shape.limits import measured_change
from caricato.shape.shapes import Shapes, smile
from caricato.shape.subject import Subject

_SHRINK, _GROW = tuning.column("shrink"), tuning.column("grow")
_FEATURE = np.unique(tuning.column("feature"), return_inverse=True)[1]
_AGEING = [AT[name] for name in ("nose_length", "chin_length")]
_WEIGHT = [AT[name] for name in ("cheek_width", "jaw_width", "chin_width", "head_width")]


def common_push(shapes: Shapes, subject: Subject) -> np.ndarray:
    """Bright eyes, the best of the smile, and more of whatever hair and ears show."""
    push = tuning.column("everyone") + traits.padded(shapes.habit)
    push += tuning.GRIN * np.interp(smile(subject.points), tuning.SMILING, (0, 1))
    eyes = shapes.standing(shapes.neutral(subject.points))[AT["eye_size"]]
    push[AT["eye_size"]] += tuning.SMALL_EYES * np.clip(-eyes, 0, 2)
    push[AT["ear_size"]] *= subject.ears
    push[AT["hair"]] += _GROW[AT["hair"]] * np.interp(subject.hair, tuning.HAIR, (0, 1))
    return push


def own_push(shapes: Shapes, subject: Subject, name: str | None, seed: int) -> np.ndarray:
    """The few features that stand out, or a named shape. A plain face is pushed less."""
    measures = shapes.neutral(subject.points)
    # A turned head is measured less surely.
    sureness = 1 - tuning.DOUBT * min(abs(head.turn(subject.points)), 1)
    striking = sureness * shapes.striking(measures, subject.tone)
    if name in shapes.clusters:
        named = tuning.NAMED_SURENESS * shapes.leaning(name)
        return tuning.NAMED * _amounts(_with_breadth(named + tuning.NAMED_OWN * striking), _GROW)
    emphasis = np.ones(_FEATURE.max() + 1)
    if name is None and seed:
        rng = np.random.default_rng([seed, 1])
        # Seeds that follow each other lean toward different clusters, so a sheet is varied.
        cluster = list(shapes.clusters)[seed % len(shapes.clusters)]
        striking = (
            tuning.SEED_OWN * striking
            + tuning.SEED_CLUSTER * shapes.leaning(cluster)
            + tuning.CHANCE * rng.normal(size=len(striking))
        )
        emphasis = np.exp(tuning.CHANCE * rng.normal(size=len(emphasis)))
    # A nose or chin that is short among all faces, as a child's is, grows no longer.
    striking, grow = _with_breadth(striking), _GROW.copy()
    standing = shapes.standing(measures)
    grow[_AGEING] *= np.interp(standing[_AGEING], tuning.GROWN_UP, (0, 1))
    # Nor is a heavy face made heavier.
    grow[_WEIGHT] *= np.interp(standing[AT["jaw_width"]], tuning.HEAVY, (1, 0))
    push, salience = _amounts(striking, grow), np.zeros(len(emphasis))
    np.maximum.at(salience, _FEATURE, np.sqrt(push * striking))
    return push * _loudness(salience * emphasis)[_FEATURE]


def likening(shapes: Shapes, points: Points, example: Points) -> np.ndarray:
    """The push toward a caricature's proportions, but not its pose or expression."""
    limit = tuning.LIKE_REACH * shapes.reach
    wanted = (shapes.neutral(example) - shapes.neutral(points)).clip(-limit, limit)
    push = wanted
    for _ in range(2):  # Traits tug at each other, so a first try falls short or goes too far.
        missing = wanted - measured_change(points, traits.padded(push))[: len(wanted)]
        push = (push + 0.7 * missing).clip(-1.3 * limit, 1.3 * limit)
    return traits.padded(push)


def _with_breadth(striking: np.ndarray) -> np.ndarray:
    """A broad face measures wide in every part. That is one thing about it, and is pushed once."""
    whole = traits.vector(head_width=1, head_height=-1) - tuning.WITH_BREADTH
    return traits.padded(striking) + striking[AT["cheek_width"]] * whole


def _amounts(striking: np.ndarray, grow: np.ndarray) -> np.ndarray:
    return np.where(striking < 0, _SHRINK, grow) * np.tanh(tuning.SURENESS * striking)


def _loudness(salience: np.ndarray) -> np.ndarray:
    """Near 1 for the most salient features. A tie shares, so that a photo's noise flips nothing."""
    bar = np.sort(salience)[::-1][tuning.LOUD - 1 : tuning.LOUD + 1].mean()
    above = (1 + np.tanh(4 * (salience / (bar + 1e-6) - 1))) / 2
    return tuning.QUIET + (1 - tuning.QUIET) * above
