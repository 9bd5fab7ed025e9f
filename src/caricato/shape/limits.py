"""Keeping a push clear of the pictures that caricature has long used against whole peoples.

Thick lips, a broad nose, a forward mouth, large teeth, a heavy jaw and a low forehead make one such
picture; narrowed eyes make another, and a long drooping nose a third. Traits tug at each other, so
the bounds are on the change that is measured afterwards, not on the amounts.
"""

from __future__ import annotations

import numpy as np

from caricato.core import landmarks
from caricato.core.arrays import Points
from caricato.geometry import traits
from caricato.geometry.deform import Deformation
from caricato.geometry.pose import frontal
from caricato.shape import tuning
from caricato.shape.shapes import Shapes

_AT = {name: index for index, name in enumerate(traits.NAMES)}
_LEAST, _MOST = tuning.column("least"), tuning.column("most")
_FOREHEAD, _OPENING = _AT["forehead_height"], _AT["mouth_opening"]
_FULLNESS = [_AT["nose_size"], _AT["mouth_height"]]
_LOWER_FACE = _FULLNESS + [
    _AT[name] for name in ("mouth_width", "mouth_opening", "jaw_width", "chin_width", "chin_length")
]
_FRAME = [_AT["head_width"], _AT["head_height"]]
# A measure answers less than fully to its own amount where its landmarks straddle the field's edge.
_CORRECTION = 1 + traits.vector(
    forehead_height=0.5, nose_size=0.2, mouth_height=0.3, mouth_opening=0.4
)
_ROUNDS, _NEAR_ENOUGH = 8, 0.01


def measured_change(points: Points, push: np.ndarray) -> np.ndarray:
    """What a push does to each trait, seen from straight ahead; 0 for those with no measure."""
    before = frontal(points)
    after = Deformation(before, push).forward(before)
    width, height = np.log(
        np.ptp(after[landmarks.IBUG], axis=0) / np.ptp(before[landmarks.IBUG], axis=0)
    )
    change = traits.padded(traits.measure(after) - traits.measure(before))
    slant = traits.eye_slant(after) - traits.eye_slant(before)
    return change + traits.vector(head_width=width, head_height=height, eye_slant=slant)


def bounds(shapes: Shapes, points: Points) -> tuple[np.ndarray, np.ndarray]:
    """The least and most that each trait may change.

    The fuller a face's lips and nose are already, the less its lower half may grow.
    """
    standing, most = shapes.standing(shapes.neutral(points)), _MOST.copy()
    most[_LOWER_FACE] *= _room(standing[_FULLNESS].mean())
    most[_AT["nose_length"]] *= _room(standing[_AT["nose_length"]] - 1)
    return _LEAST.copy(), most


def limited(shapes: Shapes, points: Points, push: np.ndarray) -> np.ndarray:
    """The nearest push within the bounds, which also narrows no eye and hollows no cheek."""
    (least, most), push = bounds(shapes, points), push.copy()
    # Wide cheeks and short noses add up, so the face is held to the width and height asked for.
    least[_FRAME] = most[_FRAME] = push[_FRAME]
    around = (push[_AT["skull_width"]] + push[_AT["jaw_width"]]) / 4
    push[_AT["cheek_width"]] = max(push[_AT["cheek_width"]], around - tuning.HOLLOW)
    for _ in range(_ROUNDS):
        change = measured_change(points, push)
        # Lifted brows take from the forehead's measure, but do not lower the hairline.
        least[_FOREHEAD] = _LEAST[_FOREHEAD] - 0.5 * change[_AT["brow_height"]]
        allowed = change.clip(least, most)
        allowed[_AT["eye_opening"]] = allowed[[_AT["eye_opening"], _AT["eye_size"]]].max()
        if np.abs(allowed - change).max() < _NEAR_ENOUGH:
            break
        push += _CORRECTION * (allowed - change)
        # Shut lips cannot be brought any closer, however hard it is tried.
        push[_OPENING] = max(push[_OPENING], -abs(push[_AT["mouth_height"]]))
    return push


def _room(deviations: float) -> float:
    return float(np.clip(1 - tuning.ROOM_PER_DEVIATION * deviations, tuning.LEAST_ROOM, 1))
