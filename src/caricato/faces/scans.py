"""The cutter's scans of one person: a close one of the head, and a wide one of the body."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from caricato.core.arrays import Affine, Pixels, Points
from caricato.faces.guide import CELL, MAPS, guide
from caricato.faces.spotter import Spotted
from caricato.geometry import affine, lens
from caricato.geometry.blend import mix
from caricato.geometry.box import Box
from caricato.geometry.view import View
from caricato.weights.model import Model

Reach = np.ndarray
"""Left and top, then right and bottom, in face sizes from the face's centre."""

_HEAD = np.array([(-1.9, -2.1), (1.9, 2.4)])
_BIG_HAIR = np.array([(-3.0, -3.0), (3.0, 4.5)])
_BODY = np.array([(-6.0, -3.0), (6.0, 14.0)])
_SURROUNDINGS = np.array([(-13.0, -6.0), (13.0, 14.0)])
_AREA, _STRIDE = 66_000, 32
_FACE_SIZES = (14, 100)  # In pixels of a view, as in training.
_FEATHER, _MARGIN = 0.45, 0.9  # In face sizes.
# Where a body may be, in face sizes: half its breadth, and how that grows from shoulders to knees.
_BREADTH, _SPLAY, _SHOULDERS, _KNEES, _OVERLAP = 1.5, 0.4, 0.8, 5, 0.6
_NEAR = 0.5  # Someone whose face is smaller than this share stands too far behind to compete.
_LEEWAY = 0.8  # How much less sure of a person the spotter may be, as a logit.
_NOD = 0.45  # The tilt, in radians, that a head may have on an upright body.
_WORTH_A_SCAN = 1.3  # The least gain in magnification.
NOTHING = -12.0
"""The logit of what was not scanned."""


@dataclass(frozen=True, eq=False)
class Scan:
    view: View
    logits: np.ndarray
    """float32, MAPS × the view's height × its width."""
    frame: Affine
    """From face sizes, level with the view, to the photo."""
    reach: Reach
    """What the view would hold if the photo had no border."""

    def at(self, where: np.ndarray) -> list[np.ndarray]:
        cells = cv2.transform(where, affine.invert(self.view.matrix))
        border = cv2.BORDER_REPLICATE
        return [cv2.remap(x, cells, None, cv2.INTER_LINEAR, borderMode=border) for x in self.logits]

    def depth(self, where: np.ndarray) -> np.ndarray:
        """How far inside the reach each position is, in face sizes."""
        x, y = cv2.split(cv2.transform(where, affine.invert(self.frame)))
        (left, top), (right, bottom) = self.reach.tolist()
        return np.minimum(np.minimum(x - left, right - x), np.minimum(y - top, bottom - y))

    def holds(self, photo: Pixels) -> bool:
        return bool(self.depth(View.whole(photo).corners().astype(np.float32)[None]).min() > 0)

    def points_on(self, name: str, photo: Pixels, least: float = 0) -> Points:
        """Positions in the photo where a map's logit is above `least`."""
        rows, columns = np.nonzero(self.logits[MAPS.index(name)] > least)
        points = affine.apply(self.view.matrix, np.column_stack([columns, rows]))
        return points[((points >= 0) & (points < photo.shape[1::-1])).all(1)]


@dataclass(frozen=True, eq=False)
class Scanner:
    """Scans of a photo for the person whose face is in `box`."""

    model: Model
    photo: Pixels
    box: Box
    others: Sequence[Box]
    spotted: Spotted | None = None

    def person(self, body: bool) -> list[Scan]:
        """The scans that the person needs, widest first."""
        photo, level = self.photo, _frame(self.box, self.box.angle)
        close = self._scan(level, _HEAD)
        if not body:
            head = close.points_on("head", photo).astype(np.float32)
            if len(head) and close.depth(head[None]).min() < _FEATHER / 2:
                return [self._scan(level, _BIG_HAIR), close]
            return [close]
        if close.holds(photo):
            return [close]
        wide = self._scan(self._upright, _BODY)
        # Someone who takes up little of the wide scan gets another that fits them.
        found = np.vstack([wide.points_on("person", photo, -1), self.box.corners()])
        found = affine.apply(affine.invert(self._upright), found)
        reach = np.array([found.min(0) - _MARGIN, found.max(0) + _MARGIN]).clip(*_BODY)
        if _view(photo, self._upright, reach).scaled(0.5).scale > _WORTH_A_SCAN * wide.view.scale:
            return [wide, self._scan(self._upright, reach), close]
        return [wide, close]

    def surroundings(self, widest: Scan) -> Scan:
        return widest if widest.holds(self.photo) else self._scan(self._upright, _SURROUNDINGS)

    def anyone(self, scan: Scan, where: np.ndarray) -> np.ndarray:
        """The logit of a person being at each position. The cutter alone sees too many."""
        logits = blended([scan], where)[MAPS.index("anyone")]
        return np.minimum(logits, self.spotted.at(where) + _LEEWAY) if self.spotted else logits

    def below(self, where: np.ndarray) -> np.ndarray:
        """1 where this person's body may be and no other's is nearer, fading to 0 beyond."""
        inward = affine.invert(self._upright)
        x, y = cv2.split(cv2.transform(where, inward))
        room = _BREADTH + _SPLAY * y.clip(0, _KNEES) - np.abs(x)
        for box in self.others:
            if box.size > _NEAR * self.box.size:
                across, down = affine.apply(inward, np.array([box.x, box.y])).tolist()
                theirs = np.abs(x - across) + (down - y).clip(0) * 3
                room = np.minimum(room, (theirs - np.abs(x)) / 2 + _OVERLAP)
        return (2 * np.minimum(room, y - _SHOULDERS)).clip(0, 1)

    @property
    def _upright(self) -> Affine:
        """The frame of the body, which leans less than the head."""
        angle, lying = self.box.angle, self.box.quarters * np.pi / 2
        return _frame(self.box, angle - np.clip(angle - lying, -_NOD, _NOD))

    def _scan(self, frame: Affine, reach: Reach) -> Scan:
        view = _view(self.photo, frame, reach)
        inward = affine.invert(view.matrix)
        own, *others = (box.moved(inward) for box in (self.box, *self.others))
        cells = view.scaled(1 / CELL)
        anyone = (
            self.spotted.at(cells.grid()) if self.spotted else np.zeros((cells.height, cells.width))
        )
        told = guide(view.width, view.height, own, others, anyone)
        pixels = view.cut(self.photo, lens.FILL)
        [logits] = self.model.run("cutter", views=pixels[None], guides=told[None])[0]
        return Scan(view.scaled(0.5), np.ascontiguousarray(logits.transpose(2, 0, 1)), frame, reach)


def blended(scans: Sequence[Scan], where: np.ndarray) -> list[np.ndarray]:
    """The logits of MAPS at a float32 grid of positions, by the closest scan that holds each."""
    held = scans[0].depth(where) >= 0
    maps = [np.where(held, logits, np.float32(NOTHING)) for logits in scans[0].at(where)]
    for scan in scans[1:]:
        share = (scan.depth(where) / _FEATHER).clip(0, 1)
        maps = [
            mix(wider, closer, share) for wider, closer in zip(maps, scan.at(where), strict=True)
        ]
    return maps


def _frame(box: Box, angle: float) -> Affine:
    return affine.chain(affine.turning(angle) * box.size, affine.shifting(box.x, box.y))


def _view(photo: Pixels, frame: Affine, reach: Reach) -> View:
    """A view of about the usual area over as much of `reach` as the photo has."""
    corners = affine.apply(affine.invert(frame), View.whole(photo).corners())
    low, high = np.array([corners.min(0), corners.max(0)]).clip(*reach)
    extent = np.maximum(high - low, 1)
    size = np.clip(np.sqrt(_AREA / extent.prod()), *_FACE_SIZES)
    sides = np.maximum(np.round(extent * size / _STRIDE), 2) * _STRIDE
    # The slight stretch that makes the sides whole is within what training has.
    steps = extent / sides
    inward = np.column_stack([np.diag(steps), low + steps / 2])
    return View(affine.chain(inward, frame), int(sides[0]), int(sides[1]))
