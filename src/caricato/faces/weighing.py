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
_RIM = 0.05  # Of a bald head.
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
    evidence = _Evidence(scanner, scans, face, view)
    body = evidence.body()
    head, likely = evidence.head(body), matting.chance(evidence.person)
    return Weighed(body, head, likely, evidence.hair(), evidence.skin(likely, head))


class _Evidence:
    """Logits over a view."""

    def __init__(self, scanner: Scanner, scans: Sequence[Scan], face: Face, view: View) -> None:
        self.face, self.view, self.size = face, view, face.frame.size * view.scale
        where = view.grid()
        self.across, self.down = cv2.split(cv2.transform(where, face.upright))
        self.seen = dict(zip(MAPS, blended(scans, where), strict=True))
        self.read = logit(face.head_at(where))
        self.person = self._person(scanner, where) + _READER_ON_HAIR * grown(self.read, -1).clip(0)
        given = matting.chance(self.seen["person"])
        self.parts = {
            name: logit(matting.chance(self.seen[name]) / (given + _HUNCH * (1 - given)))
            for name in ("head", "hair", "skin")
        }
        points = view.locate(face.dense[landmarks.LEFT_BROW[0] : landmarks.LIPS[-1]])
        self.features = np.zeros(given.shape, np.uint8)
        cv2.fillConvexPoly(self.features, cv2.convexHull(points.round().astype(np.int32)), 1)

    def body(self) -> np.ndarray:
        """With no hole through the trunk, no doubtful spurs, and no chair's back above the chin."""
        body = matting.filled_at(self.person, self._band(*_TRUNK))
        cloth = ramp(np.maximum(self.parts["head"], self.parts["skin"]), -0.5, -2.5)
        body -= _BEHIND * ramp(self.down, 0.1, -0.3) * cloth
        body += ramp(self.down, 0, 1) * (matting.settled(body, _SPUR * self.size) - body)
        return matting.tidied(body, self.features > 0, self.size, loose=True)

    def head(self, body: np.ndarray) -> np.ndarray:
        """With no doubtful lumps or dents from the ears up."""
        left, top, width, height = cv2.boundingRect(
            np.maximum(self.features, self.parts["head"] > -1)
        )
        reach = _SPUR * self.size
        corners = np.array([(left, top), (left + width, top + height)]) + 2 * reach * np.array(
            [[-1], [1]]
        )
        window, at = self.view.window(affine.apply(self.view.matrix, corners))
        own, hair, skin = (part[at] for part in self.parts.values())
        own = head_logits(self.face, window, np.minimum(body[at], own), hair, skin, self.read[at])
        own = np.minimum(body[at], own)
        crown = ramp(self.down[at], -0.3, -0.6) * ramp(self.seen["skin"][at], 0, -3)
        settled = matting.settled(own, reach)
        own += crown * (settled - _LUMP * matting.lumps(settled, reach) - own)
        head = np.full_like(body, -_SURE)
        head[at] = matting.tidied(own, self.features[at] > 0, self.size, loose=False)
        return head

    def hair(self) -> np.ndarray:
        """What is doubtful counts too, unless it may be an ear or the rim of a bald head."""
        roots = affine.apply(self.face.upright, self.face.dense[[1, 15]]).astype(np.float32)
        from_ears = np.minimum(*(np.hypot(self.across - x, self.down - y) for x, y in roots))
        hair, near_skin = self.parts["hair"], grown(self.parts["skin"], _RIM * self.size)
        doubtful = np.minimum(hair + _NO_HAT * ramp(from_ears, *_EAR), -near_skin)
        return matting.chance(np.maximum(hair, doubtful))

    def skin(self, likely: np.ndarray, head: np.ndarray) -> np.ndarray:
        """Clothes in the colour of skin are far commoner than none, and must not be drawn bare."""
        neck = ramp(np.abs(self.across), 0.5, 0.35) * ramp(self.down, 0.3, 0.1)
        uncovered = np.maximum(neck, matting.chance(4 * head))
        bare, chest = (
            matting.chance(self.parts["skin"]),
            likely * self._band(*_CHEST) * (1 - uncovered),
        )
        return bare * uncovered if (bare * chest).sum() > _MOST_BARE * chest.sum() else bare

    def _person(self, scanner: Scanner, where: np.ndarray) -> np.ndarray:
        """What is surely somebody's goes to both of two neighbours, rather than to neither.

        So do laps and legs, which the cutter sees more often than it knows whose they are.
        """
        person, anyone, shared = self.seen["person"], self.seen["anyone"], _SHARED
        if scanner.spotted:
            say = float(np.interp(scanner.box.size * scanner.spotted.view.scale, *_SPOTTER))
            spotted = scanner.spotted.at(where)
            person = person + say * grown(spotted, -_GENEROUS * self.size).clip(-_SURE, _SURE)
            anyone = np.minimum(anyone, spotted + _HELD)
            shared += _BELOW * scanner.below(where)
        return np.maximum(person, np.minimum(person + shared, anyone - _SOMEBODY))

    def _band(self, half_width: float, top: float, bottom: float) -> np.ndarray:
        return (np.abs(self.across) < half_width) & (self.down > top) & (self.down < bottom)
