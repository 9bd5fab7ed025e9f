"""The proportions that a caricaturist plays with: how each is measured, and how it is pushed.

A trait's push is a smooth velocity field over the head, so a growing nose shoves the cheeks aside
and does not run into them. An amount is a logarithm: 0.69 about doubles the trait.
"""

from __future__ import annotations

import numpy as np

from caricato.core import landmarks as marks
from caricato.core.arrays import Points
from caricato.geometry import affine, head
from caricato.geometry.box import Box

# Each trait is the mean distance between these pairs of dense landmarks.
_SPANS = {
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
}
MEASURED = tuple(_SPANS)
NAMES = (*MEASURED, "expression", "ear_size", "head_size", "body_width", "sway")
_STEPS = 4
_LIP_EDGES, _LIP_SEAMS = [50, 51, 52, 56, 57, 58], [61, 62, 63, 65, 66, 67]
_MOUTH, _LOWER_LIP = np.arange(48, 68), [55, 56, 57, 58, 59, 65, 66, 67]
_X, _Y = np.eye(2)


def measure(points: Points) -> np.ndarray:
    """The logarithm of each MEASURED trait of dense landmarks, in face sizes."""
    p = affine.apply(head.face_frame(points), points)
    ends = [p[np.array(pairs)] for pairs in _SPANS.values()]
    return np.log([np.linalg.norm(end[:, 0] - end[:, 1], axis=1).mean() + 0.01 for end in ends])


def sway(points: Points) -> float:
    """How crooked a face is: by how much its mouth slants against its eyes, in radians."""
    p = affine.apply(head.face_frame(points), points)
    across, down = (p[[53, 54, 55, 64]] - p[[49, 48, 59, 60]]).sum(0)
    return float(np.arctan2(down, across))


def push(rig: Points, amounts: np.ndarray) -> Points:
    """A head's rig with each trait of NAMES changed by its amount. The chin stays on the neck."""
    frame = head.face_frame(rig)
    p = before = affine.apply(frame, rig)
    for _ in range(_STEPS):
        fields = _fields(p)
        p = p + np.tensordot(amounts / _STEPS, np.stack([fields[name] for name in NAMES]), 1)
    # An eye may grow and move, but its slant and opening are the person's, or their people's.
    for eye in (marks.LEFT_EYE, marks.RIGHT_EYE):
        centred, growth = (
            before[eye] - before[eye].mean(0),
            np.ptp(p[eye, 0]) / np.ptp(before[eye, 0]),
        )
        p[eye] = p[eye].mean(0) + growth * centred
    # Lips thicken by their own amount alone, however their neighbours tug at them.
    growth = np.exp(amounts[NAMES.index("mouth_height")]) * Box.around(p).size
    p[_LIP_EDGES] = p[_LIP_SEAMS] + growth * (before[_LIP_EDGES] - before[_LIP_SEAMS])
    return affine.apply(affine.invert(frame), p)


def strain(points: Points, amounts: np.ndarray) -> float:
    """About how far pushing the MEASURED traits bends a face, in face sizes."""
    p = affine.apply(head.face_frame(points), head.rig(points))
    fields = _fields(p)
    moves = np.tensordot(amounts, np.stack([fields[name] for name in MEASURED]), 1)
    before, after = p[marks.IBUG], (p + moves)[marks.IBUG]
    left = after - affine.apply(affine.similarity(before, after), before)
    return float(np.sqrt((left**2).sum(1).mean()))


def _fields(p: Points) -> dict[str, Points]:
    x, y = p.T

    def near(centre: np.ndarray, width: float, height: float) -> np.ndarray:
        distance = (((p - centre) / (max(width, 0.03), max(height, 0.03))) ** 2).sum(1)
        return np.exp(-(distance**1.5))[:, None]

    def swell(centre: np.ndarray, width: float, height: float) -> Points:
        return (p - centre) * near(centre, width, height)

    def lengthen(top: float, bottom: float) -> Points:
        """Stretches the band between two heights, lifting all that is above it."""
        return -np.clip(bottom - y, 0, max(bottom - top, 0.02))[:, None] * _Y

    def widen(level: float, spread: float) -> Points:
        """Moves the outline at a height, more than the features between."""
        offset = x - middle
        outer = 0.35 + 0.65 * np.tanh((offset / 0.3) ** 2)
        return (offset * outer * np.exp(-(((y - level) / spread) ** 2)))[:, None] * _X

    def size(indices: np.ndarray) -> np.ndarray:
        return np.ptp(p[indices], axis=0)

    eyes = [(p[eye].mean(0), size(eye)[0]) for eye in (marks.LEFT_EYE, marks.RIGHT_EYE)]
    brows = [(p[brow].mean(0), size(brow)[0]) for brow in (marks.LEFT_BROW, marks.RIGHT_BROW)]
    eye_level, brow_level = y[36:48].mean(), y[17:27].mean()
    middle = x[[27, 33, 57, 8, 0, 16]].mean()
    nose, nose_width = p[[30, 31, 35]].mean(0), size(marks.NOSE)[0]
    mouth, (mouth_width, mouth_height) = p[marks.LIPS].mean(0), size(marks.LIPS)
    grin = swell(mouth, mouth_width, 0.6 * mouth_height + 0.12)
    in_head = np.isin(np.arange(len(p)), head.HEAD)[:, None]
    crown = np.clip((y[33] - y) / max(y[33] - y[70], 0.1), 0, 1)[:, None]
    ears = np.zeros_like(p)
    ears[head.EARS] = p[head.EARS] - p[[1, 1, 15, 15]]
    # A longer chin hangs lower as well as lifting the face, as it does in a drawing.
    drop = 0.4 * max(y[8] - y[57], 0.02) * _Y * np.where(in_head, 1, 0.6)
    # More of the same: parted lips part further, and the mouth's corners bend further.
    expression, gap = np.zeros_like(p), max(y[66] - y[62] - 0.01, 0)
    across = (x - mouth[0]) / (mouth_width / 2)
    expression[_LOWER_LIP, 1] = gap * (1 - across[_LOWER_LIP] ** 2).clip(0)
    expression[marks.JAW, 1] = 0.8 * gap * np.exp(-(((marks.JAW - 8) / 4) ** 2))
    bend = y[[48, 54]].mean() - y[[62, 66]].mean()
    expression[_MOUTH, 1] += bend * (across[_MOUTH] ** 2).clip(max=1)
    expression[_MOUTH, 0] += 0.8 * (gap + max(-bend, 0)) * across[_MOUTH] / 2
    # The face bends like a bow, about the bridge of the nose; the skull above stays upright.
    below = np.maximum(y - y[28], -0.3)
    bow = np.stack([(below[8] ** 2 - below**2) / 2, (x - middle) * below], 1)
    return {
        "forehead_height": lengthen(y[70] - 0.08, brow_level - 0.04),
        "skull_width": (x - middle)[:, None] * crown * _X,
        "brow_height": 1.6 * lengthen(brow_level, eye_level - 0.03),
        "brow_size": np.sum([swell(at, 0.8 * width, 0.09) for at, width in brows], 0),
        "eye_size": np.sum([swell(at, 1.05 * width, 0.8 * width) for at, width in eyes], 0),
        "eye_spacing": np.sum([(at - p[27]) * _X * near(at, 0.22, 0.26) for at, _ in eyes], 0),
        "nose_length": lengthen(eye_level + 0.05, y[33] - 0.02) * 1.25,
        "nose_size": swell(nose, 1.15 * nose_width, 0.2),
        "philtrum": lengthen(y[33], y[51]),
        "mouth_width": grin * _X,
        "mouth_height": grin * _Y,
        "cheek_width": widen(y[[2, 14]].mean(), 0.33) * in_head,
        "jaw_width": widen(y[[4, 12]].mean(), 0.3) * in_head,
        "chin_width": 1.3 * widen(y[8], 0.26) * in_head,
        "chin_length": lengthen(y[57], y[8]) + drop,
        "expression": expression,
        "ear_size": ears,
        "head_size": (p - (middle, y[8] - 0.15)) * in_head,
        "body_width": (x - x[head.BODY[-1]])[:, None] * _X * ~in_head,
        "sway": bow * in_head,
    }
