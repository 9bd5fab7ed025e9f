"""Points of a head that follow from its landmarks: hairline, skull, ears, neck and shoulders."""

from __future__ import annotations

import cv2
import numpy as np

from caricato.core import landmarks, parts
from caricato.core.arrays import Affine, Points
from caricato.core.lab import LUMA
from caricato.geometry import affine
from caricato.geometry.box import Box

SKULL = landmarks.COUNT + np.arange(0, 5)
EARS = landmarks.COUNT + np.arange(5, 9)
BODY = landmarks.COUNT + np.arange(9, 16)
HEAD = np.arange(BODY[0])

_ARC = np.radians([150, 120, 90, 60, 30])
_BELOW_CHIN = np.array(
    [(-0.36, 0.1), (0.36, 0.1), (-0.55, 0.32), (0.55, 0.32), (-1, 0.55), (1, 0.55), (0, 0.55)]
)


def face_frame(points: Points) -> Affine:
    """From pixels to a frame with level eyes, centred on the box, whose unit is the box's size."""
    box = Box.around(points)
    return affine.invert(Box(box.x, box.y, 2 * box.size, 2 * box.size, box.angle).matrix)


def rig(points: Points) -> Points:
    """The dense landmarks followed by the SKULL, EARS and BODY points, which steer a warp."""
    frame = face_frame(points)
    p = affine.apply(frame, points)
    middle = (p[0] + p[16]) / 2
    outward = p[landmarks.HAIRLINE] - middle
    length = np.linalg.norm(outward, axis=1, keepdims=True) + 1e-6
    skull = middle + outward / length * np.maximum(length + 0.25, 0.75)
    ears = p[[0, 2, 16, 14]] + np.array([(-0.16, -0.06), (-0.15, 0), (0.16, -0.06), (0.15, 0)])
    body = _BELOW_CHIN + np.array([(middle[0] + p[8, 0]) / 2, p[landmarks.JAW, 1].max()])
    return affine.apply(affine.invert(frame), np.vstack([p, skull, ears, body]))


def with_hairline(points: Points, ids: np.ndarray | None = None) -> Points:
    """iBUG's 68 points and five more where the skin of a label map ends above the brows.

    Without a map, the five lie where an average forehead ends.
    """
    frame = face_frame(points)
    p = affine.apply(frame, points)
    brows = p[17:27, 1].min()
    origin = np.array([(p[0, 0] + p[16, 0] + 2 * p[27, 0]) / 4, brows + 0.06])
    half_width = np.where(np.cos(_ARC) < 0, origin[0] - p[0, 0], p[16, 0] - origin[0])
    rays = np.stack([np.cos(_ARC) * half_width, -0.38 * np.sin(_ARC)], 1)
    lengths = np.ones(len(rays))
    if ids is not None:
        # Under a fringe the skin ends at the brows; the floor keeps the points apart from them.
        tried = np.linspace(0.5, 2.6, 106)
        where = affine.apply(affine.invert(frame), origin + rays[:, None] * tried[:, None])
        found = affine.sample(ids, where.astype(np.float32), interpolation=0, fill=0)
        on_face = (found != parts.BACKGROUND) & (found != parts.HAIR)
        lengths = tried[np.minimum(on_face.sum(1), len(tried) - 1)]
    hairline = affine.apply(affine.invert(frame), origin + rays * lengths[:, None])
    return np.vstack([points[landmarks.IBUG], hairline])


def turn(points: Points) -> float:
    """How far the head is turned: 0 faces the camera, ±1 has the nose over a cheek's edge."""
    x = affine.apply(face_frame(points), points)[:, 0]
    left, right = x[:4].mean(), x[13:17].mean()
    return float((2 * x[[27, 28, 29, 33]].mean() - left - right) / max(right - left, 1e-3))


def mirrored(points: Points, width: int) -> Points:
    """Dense landmarks after their picture is flipped left to right."""
    return points[landmarks.MIRRORED] * (-1, 1) + (width - 1, 0)


def mouth_opening(points: Points) -> float:
    """The gap between the lips over the mouth's width."""
    gap = np.linalg.norm(points[[61, 62, 63]] - points[[67, 66, 65]], axis=1).mean()
    return float(gap / max(np.linalg.norm(points[54] - points[48]), 1e-3))


def cheeks(points: Points) -> Points:
    """Places that show bare skin on most faces, whether bearded or bespectacled."""
    eyes, nostrils, edges = points[[41, 46]], points[[31, 35]], points[[2, 14]]
    inner = 0.35 * eyes + 0.45 * nostrils + 0.2 * edges
    outer = 0.25 * eyes + 0.35 * nostrils + 0.4 * edges
    return np.vstack([inner, outer, points[29]])


def halves_swapped(values: np.ndarray, points: Points) -> np.ndarray:
    """A map of a level face, with each half in the place of the other."""
    x, y = cv2.split(affine.grid(*values.shape[1::-1]))
    left, middle, right = (
        np.interp(y[:, :1], np.sort(points[own, 1]), points[own, 0]).astype(np.float32)
        for own in ([0, 2, 4, 5], [27, 33, 57, 8], [16, 14, 12, 11])
    )
    wider = ((right - middle).clip(1) / (middle - left).clip(1)).clip(0.2, 5)
    across = middle - (x - middle) * np.where(x < middle, wider, 1 / wider)
    return affine.sample(values, cv2.merge([across, y]))


def skin_level(image: np.ndarray, points: Points) -> float:
    """The usual level between eyes and mouth, to 255. The cheeks of dark skin show its sheen."""
    rows = np.linspace(points[[1, 15]], points[[3, 13]], 6)
    across = np.linspace(rows[:, 0], rows[:, 1], 20)[2:-2].astype(np.float32)
    return float(np.median(affine.sample(image, across)[..., :3] @ LUMA))


def skin_colour(image: np.ndarray, points: Points) -> np.ndarray:
    """The median RGB around the cheeks, from 0 to 255."""
    around = 0.02 * Box.around(points).size * (affine.grid(3, 3).reshape(-1, 2) - 1)
    where = (cheeks(points)[:, None] + around).astype(np.float32)
    return np.median(affine.sample(image, where).reshape(-1, image.shape[2])[:, :3], axis=0)
