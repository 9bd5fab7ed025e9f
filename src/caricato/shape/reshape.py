"""From the amounts that a face's traits are pushed by to the warp that does it."""

from __future__ import annotations

import numpy as np

from caricato.core import landmarks
from caricato.core.arrays import Points
from caricato.faces.face import Face
from caricato.geometry import affine, head
from caricato.geometry.box import Box
from caricato.geometry.deform import Deformation
from caricato.geometry.warp import Warp, fit_warp

# A flow cannot fold, but its grid can where it is squeezed hard. Then less of the way is tried.
_SHARES = (1, 0.8, 0.6, 0.4, 0.2, 0)
_LEAST_AREA = 0.02
_STILL = 0.02  # Pixels.


def reshape(face: Face, push: np.ndarray, wanted: Points | None = None) -> Warp:
    """The warp of a whole head, in photo pixels. With `wanted`, the 17 landmarks land there.

    The chin stays on the neck, the head keeps about its bulk, and the warp fades out beyond it.
    """
    for share in _SHARES:
        warp = Deformation(face.dense, share * push).warp()
        if warp.least_area() > _LEAST_AREA:
            break
    if wanted is None:
        return warp
    rig = warp.forward(head.rig(face.dense))
    if np.abs(rig[landmarks.PUBLIC] - wanted).max() < _STILL:
        return warp
    target = _steer(rig, wanted)
    for share in _SHARES:
        steered = warp.then(fit_warp(rig, rig + share * (target - rig), face.frame.size))
        if steered.least_area() > 0:
            break
    return steered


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
