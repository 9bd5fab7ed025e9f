"""From the amounts that a face's traits are pushed by to the warp that does it."""

from __future__ import annotations

import cv2
import numpy as np

from caricato.core import landmarks
from caricato.core.arrays import Points
from caricato.faces.face import Face
from caricato.geometry import affine, head, traits
from caricato.geometry.box import Box
from caricato.geometry.warp import Warp, fit_warp


def reshape(face: Face, push: np.ndarray, wanted: Points | None = None) -> Warp:
    """The warp of a whole head, in photo pixels. With `wanted`, the 17 landmarks land there.

    The chin stays on the neck, the head keeps about its bulk, and the warp fades out beyond it.
    """
    rig = head.rig(face.dense)
    target = _aim(rig, push)
    if wanted is not None:
        target = _steer(target, wanted)
    if np.abs(target - rig).max() < 0.02:
        target = rig
    return fit_warp(rig, target, face.frame.size)


def _aim(rig: Points, push: np.ndarray) -> Points:
    if not push.any():
        return rig
    target = traits.push(rig, push)
    chin = target[8].copy()
    target[head.HEAD] = chin + (target[head.HEAD] - chin) * (_bulk(rig) / _bulk(target)) ** 0.75
    return target


def _steer(rig: Points, wanted: Points) -> Points:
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
