"""How each trait is pushed: a smooth velocity field over the head, the same on left and right.

A growing nose so shoves the cheeks aside and does not run into them. A field takes the landmarks
`p` and any places `x`, `y`, all in the head's own frame, and gives the velocity there for a push.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TypeAlias

import numpy as np

from caricato.core import landmarks
from caricato.core.arrays import Points
from caricato.geometry.blend import ramp

Velocity: TypeAlias = tuple[np.ndarray, np.ndarray]

HEAD_CENTRE = np.array([0, -0.3])
HEAD_REACH = 2.6
"""Nothing further than this from the head's centre moves."""
FEATURES_REACH = 1.0
"""Nor does anything further than this from the nose move with a feature."""
_WHOLE = 1.7  # Hair and hats reach about this far, and move in full.
_NECK = 0.4  # Over this distance below the chin, movement dies away.
_SMALLEST = 0.03  # A far eye may be a few pixels wide.
_HINT_OF_SMILE = 0.05  # How far the corners of a straight mouth rise.


def features(p: Points, x: np.ndarray, y: np.ndarray, push: Mapping[str, float]) -> Velocity:
    """Eyes, brows, nose and mouth grow in place, each by its own size, so a far one stays small."""
    across, down = np.zeros_like(x), np.zeros_like(y)

    def swell(
        centre: np.ndarray, reach: tuple[float, float, float], wider: float, taller: float
    ) -> np.ndarray:
        """Grows what lies within a reach (sideways, up, down), and says how much each place is."""
        dx, dy = x - float(centre[0]), y - float(centre[1])
        beside, above, below = (max(float(length), _SMALLEST) for length in reach)
        within = _bump(dx / beside, np.minimum(dy / above, 0) + np.maximum(dy / below, 0))
        across[...] += wider * dx * within
        down[...] += taller * dy * within
        return within

    for side, eye, brow in (
        (-1, p[landmarks.LEFT_EYE], p[landmarks.LEFT_BROW]),
        (1, p[landmarks.RIGHT_EYE], p[landmarks.RIGHT_BROW]),
    ):
        size, width = push["eye_size"], np.ptp(eye[:, 0])
        # An eye grows up from its lower lid, which squeezes any bag below it.
        lid, reach = eye[4:].mean(0), (1.25 * width, 0.2, 0.11)
        swell(eye.mean(0) * (1, 0.5) + lid * (0, 0.5), reach, size, size + push["eye_opening"])
        socket = swell(eye.mean(0), (1.3 * width, 0.28, 0.2), 0, 0)
        across += push["eye_spacing"] * float(eye[:, 0].mean() - p[27, 0]) * socket
        down -= push["eye_slant"] * side * (x - float(eye[:, 0].mean())) * socket
        size = push["brow_size"]
        swell(brow.mean(0), (0.75 * np.ptp(brow[:, 0]), 0.14, 0.07), size, size)
    size, width = push["nose_size"], np.ptp(p[landmarks.NOSE, 0])
    swell(p[[30, 31, 35]].mean(0), (1.05 * width, 0.22, 0.11), size, size)

    upper, lower, corners = p[61:64].mean(0), p[65:68].mean(0), p[[48, 54]]
    middle, height = (upper + lower) / 2, float(np.ptp(p[landmarks.LIPS, 1]))
    left, right = np.maximum((corners[:, 0] - middle[0]) * (-1, 1), _SMALLEST).tolist()
    dx, dy = x - float(middle[0]), y - float(middle[1])
    along = np.minimum(dx / left, 0) + np.maximum(dx / right, 0)  # ±1 at the corners.
    bend = float(middle[1] - corners[:, 1].mean())
    off_line = dy + bend * np.minimum(along**2, 1.5)
    # The reach is widest at the corners, so that they take the cheeks along and spare the nose.
    around = _bump(along / 1.9, off_line / (0.5 * height + 0.08 + 0.09 * np.minimum(along**2, 1)))
    across += push["mouth_width"] * dx * around
    down -= push["smile"] * (abs(bend) / 3 + _HINT_OF_SMILE) * np.tanh(along**2 / 2) * 2 * around
    down += push["mouth_height"] * off_line * _bump(along / 1.4, off_line / (0.75 * height + 0.07))
    gap = max(float(lower[1] - upper[1]) - 0.01, 0)
    apart = _rise(off_line + gap / 2, gap, 0.008) * _bump(along / 1.15, dy / 0.33)
    down += push["mouth_opening"] * apart
    return across, down


def proportions(p: Points, x: np.ndarray, y: np.ndarray, push: Mapping[str, float]) -> Velocity:
    """The head grows wider and longer, level by level, about its midline and its chin."""

    def level(indices: list[int] | slice) -> float:
        return float(p[indices, 1].mean())

    eyes, brows, nose, chin = level(np.s_[36:48]), level(np.s_[17:27]), level([33]), level([8])
    hairline = min(level([70]), brows - 0.25)
    half_width = max(float(p[[15, 16], 0].mean() - p[[0, 1], 0].mean()) / 2, 0.2)

    # A band's edges blur toward the sides, or it would put kinks in the outline.
    blur, down = 0.03 + 0.2 * np.minimum(x**2, 0.6), np.zeros_like(y)
    jaw = 0.3 * np.tanh(4 * x**2)
    for name, top, bottom, gain in (
        ("forehead_height", brows - 0.42, brows - 0.06, 1),
        ("brow_height", brows, eyes - 0.03, 1.3),
        ("nose_length", eyes + 0.07, nose - 0.02, 1.35),
        ("philtrum", nose, level([51]), 1.3),
        # This band rises to the sides as the jaw does, so that a longer chin stays round.
        ("chin_length", level([57]) + 0.02 - jaw, chin - jaw, 1.15),
    ):
        down -= gain * push[name] * _rise(bottom - y, np.maximum(bottom - top, 0.02), blur)

    def near(height: float, spread: float) -> np.ndarray:
        return _bell((y - height) / spread)

    # The outline moves more than the features, and carries ears, hair and glasses along.
    outward = 1.25 * half_width * np.tanh(x / half_width) * (0.7 - 0.3 * np.exp(-8 * x**2)) / 0.7
    across = outward * (
        push["cheek_width"] * near(level([2, 14]), 0.33)
        + push["jaw_width"] * near(level([4, 12]), 0.28)
        + push["chin_width"] * near(chin, 0.26)
    )
    across += push["skull_width"] * x * ramp((nose + 0.1 - y) / (nose + 0.25 - hairline), 0, 1)

    beyond, from_ear = np.abs(x) - half_width, y - level([0, 1, 2, 14, 15, 16])
    ear = push["ear_size"] * _bump((beyond - 0.08) / 0.3, from_ear / 0.3)
    across += ear * np.sign(x) * _rise(beyond, 0.25, 0.02)
    down += 0.4 * ear * from_ear * ramp(beyond / 0.1 + 0.3, 0, 1)

    # Hair grows outward from the face's oval; less upward, where it would tower.
    radius = np.sqrt((x / half_width) ** 2 + ((y - eyes) / (eyes - hairline)) ** 2 + 1e-6)
    hair = push["hair"] * _rise(radius - 1, 1.5, 0.08) / radius * ramp((chin + 0.2 - y) / 1.0, 0, 1)
    across += (hair + push["head_width"]) * x
    down += 0.6 * hair * (y - eyes) + push["head_height"] * (y - chin)

    distance = np.hypot(x, y - float(HEAD_CENTRE[1]))
    free = ramp((HEAD_REACH - distance) / (HEAD_REACH - _WHOLE), 0, 1)
    # Long hair beside the neck lets go more slowly than the neck does.
    free *= ramp(1 - (y - chin) / (_NECK + 0.5 * np.minimum(x**2, 1)), 0, 1)
    return across * free, down * free


def _bump(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Nearly 1 within half a unit, and nearly 0 beyond one and a half."""
    squared = np.minimum(x**2 + y**2, 7)
    return np.exp(-squared * np.sqrt(squared))


def _bell(t: np.ndarray) -> np.ndarray:
    return np.exp(-np.minimum(t**2, 20))  # The floor keeps clear of subnormals, which are slow.


def _rise(t: np.ndarray, length: np.ndarray | float, blur: np.ndarray | float) -> np.ndarray:
    """`t` held between 0 and `length`, with rounded corners."""
    return (np.sqrt(t**2 + blur**2) - np.sqrt((t - length) ** 2 + blur**2) + length) / 2
