"""Choosing what to exaggerate: what charms in everyone, and what makes this face its own."""

from __future__ import annotations

import numpy as np

from caricato.core import parts
from caricato.core.arrays import Points
from caricato.faces.face import Face
from caricato.geometry import affine, head, traits
from caricato.geometry.pose import Pose
from caricato.shape import tuning
from caricato.shape.limits import measured_change
from caricato.shape.shapes import Shapes, smile

_SHRINK, _GROW = tuning.column("shrink"), tuning.column("grow")
_FEATURE = np.unique(tuning.column("feature"), return_inverse=True)[1]
_AGEING = [traits.NAMES.index(name) for name in ("nose_length", "chin_length")]
_EARS, _CHEEKS = traits.NAMES.index("ear_size"), traits.NAMES.index("cheek_width")


def common_push(shapes: Shapes, face: Face) -> np.ndarray:
    """Bright eyes, the best of the smile, and more of whatever hair and ears show."""
    push = tuning.column("everyone") + traits.padded(shapes.habit)
    push += tuning.GRIN * np.interp(smile(face.dense), tuning.SMILING, (0, 1))
    push[_EARS] *= 1 - _hair_at(face, head.rig(face.dense)[head.EARS][None]).mean()
    hair = tuning.TUNING["hair"].grow * np.interp(_hair_area(face), tuning.HAIR, (0, 1))
    return push + traits.vector(hair=hair)


def own_push(
    shapes: Shapes, points: Points, tone: float, name: str | None, seed: int
) -> np.ndarray:
    """The few features that stand out, or a named shape. A plain face is pushed less."""
    measures = shapes.neutral(points)
    # A turned head is measured less surely.
    striking = shapes.striking(measures, tone) * (1 - tuning.DOUBT * min(head.turn(points) ** 2, 1))
    if name in shapes.clusters:
        cluster = shapes.clusters[name] - np.mean(list(shapes.clusters.values()), 0)
        named = tuning.NAMED_SURENESS * cluster / (shapes.reach + 1e-3)
        return tuning.NAMED * _amounts(_with_breadth(named + tuning.NAMED_OWN * striking), _GROW)
    emphasis = np.ones(_FEATURE.max() + 1)
    if name is None and seed:
        rng = np.random.default_rng([seed, 1])
        striking = striking + tuning.CHANCE * rng.normal(size=len(striking))
        emphasis = np.exp(tuning.CHANCE * rng.normal(size=len(emphasis)))
    # A nose or chin that is short among all faces, as a child's is, grows no longer.
    striking, grow = _with_breadth(striking), _GROW.copy()
    grow[_AGEING] *= np.interp(shapes.standing(measures)[_AGEING], tuning.GROWN_UP, (0, 1))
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
    return traits.padded(striking) + striking[_CHEEKS] * whole


def _amounts(striking: np.ndarray, grow: np.ndarray) -> np.ndarray:
    return np.where(striking < 0, _SHRINK, grow) * np.tanh(tuning.SURENESS * striking)


def _loudness(salience: np.ndarray) -> np.ndarray:
    """Near 1 for the most salient features. A tie shares, so that a photo's noise flips nothing."""
    bar = np.sort(salience)[::-1][tuning.LOUD - 1 : tuning.LOUD + 1].mean()
    above = (1 + np.tanh(4 * (salience / (bar + 1e-6) - 1))) / 2
    return tuning.QUIET + (1 - tuning.QUIET) * above


def _hair_area(face: Face) -> float:
    """The area of hair above the mouth, in squared face sizes."""
    pose, step = Pose.of(face.dense), 0.05
    across, down = np.meshgrid(np.arange(-26, 27) * step, np.arange(-34, 3) * step)
    upright = affine.turning(face.frame.angle)[:, :2].T * pose.size
    return float(_hair_at(face, pose.origin + np.dstack([across, down]) @ upright).sum() * step**2)


def _hair_at(face: Face, where: np.ndarray) -> np.ndarray:
    return face.parts_at(where.astype(np.float32)) == parts.HAIR
