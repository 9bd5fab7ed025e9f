"""Weighing what the cutter, the spotter and the reader say of one person against what is likely.

The cutter is asked which part a place would be if it were the person's. Whether it is, the spotter
often knows better.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from caricato.core import landmarks
from caricato.faces import matting
from caricato.faces.face import Face
from caricato.faces.guide import MAPS
from caricato.faces.head_map import head_logits, logit
from caricato.faces.scans import Scan, Scanner, blended
from caricato.geometry import affine
from caricato.geometry.blend import grown, ramp
from caricato.geometry.view import View

# As logits:
_SHARED, _BELOW = 0.5, 4.0  # The doubt of whose a place is that is passed over; more below a face.
_SOMEBODY = 1.2  # How sure it must then be that the place is somebody's.
_SURE = 4.0  # The spotter's greatest.
_HELD = 3.5  # How much less sure of that the spotter may be: it takes no held thing for a person.
_NO_HAT = 2.5  # The cutter is sure of a hat, so what it doubts on a head is hair.
_BEHIND, _LUMP = 4.0, 4.0  # How much surer it must be of cloth above the chin, and of a lump.
_SPOTTER = ((12, 28), (0.25, 1.0))  # The more of its cells a face has, the more say it has.
_READER_ON_HAIR = 0.5
_HUNCH = 0.13  # A lesser chance of a part means little, however unlikely the person is.
_MOST_BARE = 0.72  # Of the chest.
# In face sizes:
_GENEROUS = 0.045  # How far beyond a person the spotter's soft edge lies.
_RIM = 0.05
_EAR = (0.2, 0.3)  # From its root.
_SPUR = 0.16  # The size of what an outline may pass over.
_TRUNK, _CHEST = (0.4, 0.7, 2.7), (1.25, -0.35, 1.7)  # Half a width, and two levels from the chin.


class Weighed(NamedTuple):
    """float32 maps over one view."""

    person: np.ndarray
    head: np.ndarray
    """Both as logits."""
    likely: np.ndarray
    """The chance of the person, before their shape is considered."""
    hair: np.ndarray
    skin: np.ndarray
    """Their chances, given that a place is the person's."""


def weighed(scanner: Scanner, scans: Sequence[Scan], face: Face, view: View) -> Weighed:
    where, size = view.grid(), face.frame.size * view.scale
    across, down = cv2.split(cv2.transform(where, face.upright))
    seen, read = dict(zip(MAPS, blended(scans, where), strict=True)), logit(face.head_at(where))
    person = _person(scanner, seen, where, size) + _READER_ON_HAIR * grown(read, -1).clip(0)
    likely, given = matting.chance(person), matting.chance(seen["person"])
    head, hair, skin = (
        logit(matting.chance(seen[name]) / (given + _HUNCH * (1 - given)))
        for name in ("head", "hair", "skin")
    )

    def band(half_width: float, top: float, bottom: float) -> np.ndarray:
        return (np.abs(across) < half_width) & (down > top) & (down < bottom)

    # A body has no hole through its trunk, no doubtful spurs, and no chair's back above the chin.
    body = matting.filled_at(person, band(*_TRUNK))
    body -= _BEHIND * ramp(down, 0.1, -0.3) * ramp(np.maximum(head, skin), -0.5, -2.5)
    body += ramp(down, 0, 1) * (matting.settled(body, _SPUR * size) - body)
    features = view.locate(face.dense[landmarks.LEFT_BROW[0] : landmarks.LIPS[-1]])
    middle = np.zeros(person.shape, np.uint8)
    cv2.fillConvexPoly(middle, cv2.convexHull(features.round().astype(np.int32)), 1)
    body = matting.tidied(body, middle > 0, size, loose=True)

    # A head has no doubtful lumps or dents from the ears up.
    left, top, width, height = cv2.boundingRect(np.maximum(middle, head > -1))
    corners = affine.apply(view.matrix, np.array([(left, top), (left + width, top + height)]))
    window, at = view.window(View.around(corners, margin=2 * _SPUR * face.frame.size).corners())
    own = np.minimum(body, head)[at]
    own = np.minimum(body[at], head_logits(face, window, own, hair[at], skin[at], read[at]))
    crown = ramp(down[at], -0.3, -0.6) * ramp(seen["skin"][at], 0, -3)
    settled = matting.settled(own, _SPUR * size)
    own += crown * (settled - _LUMP * matting.lumps(settled, _SPUR * size) - own)
    head = np.full_like(head, -_SURE)
    head[at] = matting.tidied(own, middle[at] > 0, size, loose=False)

    # Clothes in the colour of skin are far commoner than none, and must not be drawn bare.
    neck = ramp(np.abs(across), 0.5, 0.35) * ramp(down, 0.3, 0.1)
    uncovered, bare = np.maximum(neck, matting.chance(4 * head)), matting.chance(skin)
    chest = likely * band(*_CHEST) * (1 - uncovered)
    if (bare * chest).sum() > _MOST_BARE * chest.sum():
        bare *= uncovered
    roots = affine.apply(face.upright, face.dense[[1, 15]]).astype(np.float32)
    from_ears = np.minimum(*(np.hypot(across - x, down - y) for x, y in roots))
    # Beside skin, a doubt is only the rim of a bald head.
    leeway = _NO_HAT * ramp(from_ears, *_EAR)
    hair = np.maximum(hair, np.minimum(hair + leeway, -grown(skin, _RIM * size)))
    return Weighed(body, head, likely, matting.chance(hair), bare)


def _person(
    scanner: Scanner, seen: dict[str, np.ndarray], where: np.ndarray, size: float
) -> np.ndarray:
    """What is surely somebody's goes to both of two neighbours, rather than to neither.

    So do laps and legs, which the cutter sees more often than it knows whose they are.
    """
    person, anyone, shared = seen["person"], seen["anyone"], _SHARED
    if scanner.spotted:
        say = float(np.interp(scanner.box.size * scanner.spotted.view.scale, *_SPOTTER))
        spotted = scanner.spotted.at(where)
        person = person + say * grown(spotted, -_GENEROUS * size).clip(-_SURE, _SURE)
        anyone, shared = np.minimum(anyone, spotted + _HELD), shared + _BELOW * scanner.below(where)
    return np.maximum(person, np.minimum(person + shared, anyone - _SOMEBODY))
