"""From a reading of a face to the places its points should go."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from caricato.core import landmarks
from caricato.core.arrays import Points
from caricato.geometry import affine, head, traits
from caricato.geometry.box import Box
from caricato.geometry.warp import fit_warp

# For each feature, its traits, and how much each grows for a strength of 2.
FEATURES = {
    "eyes": {"eye_size": 0.3, "eye_spacing": 0.06},
    "brows": {"brow_size": 0.3, "brow_height": 0.2},
    "nose": {"nose_size": 0.32, "nose_length": 0.2},
    "mouth": {"mouth_width": 0.25, "mouth_height": 0.25, "philtrum": 0.0, "expression": 0.0},
    "chin": {"chin_length": 0.4, "chin_width": 0.15, "jaw_width": 0.08, "cheek_width": 0.0},
    "forehead": {"forehead_height": 0.4, "skull_width": 0.1},
    "ears": {"ear_size": 0.4},
    "head": {"head_size": 0.15, "body_width": -0.1, "sway": 0.0},
}
_ALIKE = {"expression": 0.45, "ear_size": 0.3, "head_size": 0.16, "body_width": -0.17}
_SWAY, _EVEN = 0.58, 0.008  # A face sways the way it leans; one this even hardly does.
_HEAD_SIZE = traits.NAMES.index("head_size")
_MOST = 1.3
_STRETCH = 1.6


def amounts(
    points: Points,
    reading: np.ndarray,
    exaggeration: float,
    features: Mapping[str, float],
    share: float = 1,
) -> np.ndarray:
    """How far to push every trait of a face that spans `share` of its photo's shorter side.

    A feature's strength of 0 leaves it alone and 1 follows the reading. Beyond that range it
    grows or shrinks whatever the reading was, since "nose=2" means a bigger nose.
    """
    others = _ALIKE | {"sway": _SWAY * np.tanh(traits.sway(points) / _EVEN)}
    result = exaggeration * np.append(reading, [others[n] for n in traits.NAMES[len(reading) :]])
    # From afar, it takes a larger head to tell a caricature from a portrait.
    result[_HEAD_SIZE] += exaggeration * np.interp(share, (0.1, 0.25), (0.12, 0))
    for feature, strength in features.items():
        extra = strength - np.clip(strength, 0, 1)
        for trait, growth in FEATURES[feature].items():
            index = traits.NAMES.index(trait)
            contrary = extra > 0 and result[index] * growth < 0
            kept = max(1 - 4 * extra, 0) if contrary else np.clip(strength, 0, 1)
            result[index] = kept * result[index] + extra * growth
    return _MOST * np.tanh(result / _MOST)


def aim(rig: Points, push: np.ndarray, canvas: tuple[int, int], others: Sequence[Points]) -> Points:
    """Where a head's rig goes: pushed, but inside the picture and clear of `others`' faces."""
    if not push.any():
        return rig
    target = traits.push(rig, push)
    chin = target[8].copy()
    # Long brows, noses and chins add up, so the head's size is set anew.
    excess = np.log(_bulk(target) / _bulk(rig)) - push[_HEAD_SIZE]
    target[head.HEAD] = chin + (target[head.HEAD] - chin) * np.exp(-0.75 * excess)
    target = _anchored(rig, _inside(rig, target, np.array(canvas)), np.array(canvas))
    before = _intrusion(rig, others)
    for _ in range(8):
        if _intrusion(target, others) <= before + 0.02 * _bulk(rig):
            break
        centre = rig[landmarks.CONTOUR].mean(0)
        target[head.HEAD] = centre + 0.95 * (target[head.HEAD] - centre)
    return target


def steer(rig: Points, wanted: Points) -> Points:
    """A rig bent so that its 17 landmarks are the `wanted` ones."""
    given = rig[landmarks.PUBLIC]
    whole = affine.similarity(given, wanted)
    # A target far from the face moves the head as a whole first; one dragged point does not.
    if np.median(np.linalg.norm(wanted - given, axis=1)) > 0.02 * Box.around(rig).size:
        rig = affine.apply(whole, rig)
    bent = fit_warp(wanted, rig[landmarks.PUBLIC], Box.around(rig).size, nodes=96).backward(rig)
    bent[landmarks.PUBLIC] = wanted
    return bent


def _bulk(rig: Points) -> float:
    return float(np.sqrt(cv2.contourArea(cv2.convexHull(rig[landmarks.CONTOUR].astype("f4"))) + 1))


def _inside(rig: Points, target: Points, canvas: np.ndarray) -> Points:
    """Shrinks and shifts the head until it reaches no nearer the border than it may."""
    margin = 0.04 * _bulk(rig)
    before, after = rig[head.HEAD], target[head.HEAD]
    low, high = np.minimum(before.min(0), margin), np.maximum(before.max(0), canvas - margin)
    scale = min(1, ((high - low) / np.ptp(after, axis=0)).min())
    after = target[8] + scale * (after - target[8])
    shift = np.maximum(low - after.min(0), 0) + np.minimum(high - after.max(0), 0)
    return np.vstack([after + shift, target[head.BODY] + 0.6 * shift])


def _anchored(rig: Points, target: Points, canvas: np.ndarray) -> Points:
    """Keeps a head that touches the border from pulling away, which would smear its last rows."""
    before, after = rig[head.HEAD], target[head.HEAD]

    def pulled(old: Points, new: Points) -> np.ndarray:
        return (new - _STRETCH * old.clip(0) - 0.01 * _bulk(rig)).max(0).clip(0)

    low, high = pulled(before, after), pulled(canvas - before, canvas - after)
    along = ((target - after.min(0)) / np.ptp(after, axis=0)).clip(0, 1)
    return target + along * high - (1 - along) * low


def _intrusion(rig: Points, others: Sequence[Points]) -> float:
    """How deep a head's outline reaches into the nearest other face."""
    rim = rig[np.concatenate([landmarks.CONTOUR, head.SKULL, head.EARS])]
    return max((float(depth_in(other, rim).max()) for other in others), default=0)


def depth_in(face: Points, points: Points) -> np.ndarray:
    """How far inside a face's contour each point is; 0 outside."""
    hull = cv2.convexHull(face[landmarks.CONTOUR].astype(np.float32))
    return np.array([max(cv2.pointPolygonTest(hull, point, True), 0) for point in points.tolist()])
