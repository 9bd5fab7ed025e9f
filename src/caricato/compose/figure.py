"""A cut-out person, rounded off where the photo's border cuts a crown or a shoulder.

The photo's rim is mirrored outward and stretched, and an arch over each cut says how much of that
belongs to the person. The lower border is left as it is: people stand on it.
"""

from __future__ import annotations

from dataclasses import dataclass, field

import cv2
import numpy as np

from caricato.compose.arches import DEPTH, HIGHEST, STEP, arch_heights, shoulder_heights
from caricato.compose.trim import Trim
from caricato.core import landmarks
from caricato.core.arrays import Pixels, Points
from caricato.core.cached import cached_property
from caricato.faces.cutout import Cutout, Name, Whole
from caricato.faces.face import Face
from caricato.geometry import affine
from caricato.geometry.blend import grown, ramp
from caricato.geometry.head import turn

# Lengths are in sizes of the face.
_FACE_WITHOUT_CHEEKS = [8, *range(17, 68), 69, 70, 71]
_LEAST_ROOM = 0.02  # Between those and a border. With less, part of the face would be invented.
# Hands are looked for over the face and beside it, at these shares of the way from nose to jaw.
_OVER, _BESIDE = (0.5, 0.65, 0.8), (1.1, 1.25)
_CHEEKS = ([3, 4], [12, 13])  # Below the ears, and above the neck.
_LEAST_COVERED, _LEAST_BESIDE = 0.08, 0.55
# A raised hand can pass for a hat, but then the head's edge crosses an arm. That is looked for on
# a grid in the frame of the face's box, down to the mouth and clear of the ears.
_AROUND, _AROUND_CELLS = np.array([(0.15, 0, -3.6), (0, 0.15, -2.4)]), (49, 19)
_WITHIN_EARS, _LEAST_SEVERED = slice(12, 37), 4
_WRIST, _ABOVE_NOSE = 3, 14  # Bare skin this near the head and above this row is an arm too.
_LEAST_TELLING = 64  # Pixels; beside a smaller face, a scarf passes for a hand.
_FACING = 0.3  # Beside a head that is turned further, the skin is its neck.
_ARM = (1.1, 0.6)  # A cut that begins this far below the chin is through an arm, or a shoulder.
_FULL_LENGTH = 6.5  # Below the chin.
_STRETCH = 3.5
_FOREHEAD = 0.15  # The least of it that must show above the brows.
_PARTING = 0.1  # Above a cut forehead, the hair of its two sides has met at this height.
_LEAST_HAIR = 0.25  # With less of a cut crown covered, the head is bald.
_HAIR_USED = 0.5  # The share of the way from the border to the forehead that is mirrored.
_LEFT, _TOP, _RIGHT = range(3)


@dataclass(frozen=True, eq=False)
class Figure:
    photo: Pixels
    face: Face
    cutout: Cutout
    body: bool = True
    """Whether more than head and neck is drawn."""
    fine: bool = False
    """Whether its edge has single hairs. Its outline and what touches it are the same without."""

    _outlines: dict[Whole, Points] = field(default_factory=dict, init=False, repr=False)

    def at(self, name: Name, where: np.ndarray) -> np.ndarray:
        """As `Cutout.at`, and beyond the border too."""
        sources = self.sources(where)
        values = self.cutout.at(name, sources, self.fine)
        for side, heights in self._arches.items() if sources is not where else ():
            along, out = self._beside(side, where)
            beyond = out > 0
            height = np.interp(along[beyond], self._steps(side), heights)
            values[beyond] *= ramp(height - out[beyond], 0, 1.5)
        return values if self.body else values * self._trim.at(where)

    def sources(self, where: np.ndarray) -> np.ndarray:
        """As `rim_sources`, with a cut crown made of the hair above the forehead alone."""
        hair = float(_HAIR_USED * self.face.dense[:, 1].min() / self.face.frame.size)
        sources = rim_sources(self.photo, where, max(_STRETCH, HIGHEST / max(hair, _LEAST_ROOM)))
        if sources is not where and (above := where[..., 1] < 0).any():
            x, y = sources[above][:, 0], where[above][:, 1]
            shift = np.interp(x, self._steps(_TOP), self._to_hair)
            sources[above, 0] = x + shift * (-y / (_PARTING * self.face.frame.size)).clip(max=1)
        return sources

    @cached_property
    def _to_hair(self) -> np.ndarray:
        """From each step of the upper border to the nearest that shows hair or a hat."""
        steps, rim = self._steps(_TOP), self._grid(_TOP, 1)
        head, skin = (self.cutout.at(name, rim)[0] for name in ("head", "skin"))
        hair = steps[grown(((head > 0.9) & (skin < 0.2)).view(np.uint8), -1).ravel() > 0]
        if len(hair) <= _LEAST_HAIR * (head > 0.5).sum():
            return np.zeros_like(steps)
        nearest = hair[np.abs(steps[:, None] - hair).argmin(1)]
        return (nearest - steps) * (steps > hair[0]) * (steps < hair[-1])

    def outline(self, name: Whole) -> Points:
        """Points that hold the map's largest piece."""
        if name not in self._outlines:
            self._outlines[name] = self._outline(name)
        return self._outlines[name]

    def _outline(self, name: Whole) -> Points:
        points = [self.cutout.outline(name), self.face.dense[landmarks.CONTOUR]]
        if not self.body and name == "head":
            points[0] = self._trim.within(points[0])
        for side, heights in self._arches.items():
            if heights.any():
                on_map = self.cutout.at(name, self._grid(side, 1))[0] > 0.5
                points.append(self._grid(side, -heights)[0, on_map & (heights > 0)])
        return np.vstack(points)

    @property
    def full_length(self) -> bool:
        lowest = affine.apply(self.face.upright, self.outline("person"))[:, 1].max()
        return bool(lowest > _FULL_LENGTH)

    @property
    def incomplete(self) -> np.ndarray:
        """Which borders cut too much to be rounded off: [[left, top], [right, bottom]]."""
        middle = self.face.dense[_FACE_WITHOUT_CHEEKS]
        room = [middle.min(0), self.photo.shape[1::-1] - middle.max(0)]
        cut = np.array(room) < _LEAST_ROOM * self.face.frame.size
        if cut[0, 1] and self._to_hair.any():  # Hair closes over a forehead that is nearly whole.
            cut[0, 1] = self.face.dense[landmarks.IBUG, 1].min() < _FOREHEAD * self.face.frame.size
        return cut

    @cached_property
    def touched(self) -> bool:
        """Whether a hand, or something else of the person's own, lies over or against the face."""
        if not self.body or self.face.frame.size < _LEAST_TELLING:
            return False
        jaw, nose = self.face.dense[landmarks.JAW], self.face.dense[30]
        over, beside = (
            (nose + np.multiply.outer(rings, jaw - nose)).astype(np.float32)
            for rings in (_OVER, _BESIDE)
        )
        covered = (1 - self.face.head_at(over)) * self.cutout.at("person", over)
        hand = self.cutout.at("skin", beside) * (1 - self.face.head_at(beside))
        beside_cheek = max(hand[:, cheek].mean() for cheek in _CHEEKS)
        facing = abs(turn(self.face.dense)) < _FACING
        if covered.mean() > _LEAST_COVERED or (facing and beside_cheek > _LEAST_BESIDE):
            return True
        around = affine.grid(*_AROUND_CELLS, affine.chain(_AROUND, self.face.frame.matrix))
        person, head, hair, skin = (
            self.cutout.at(name, around) for name in ("person", "head", "hair", "skin")
        )
        raised = (skin - head).clip(0) * grown(head, _WRIST)
        raised[_ABOVE_NOSE:] = 0
        severed = np.maximum((person - head) * grown(head - hair, 1), raised)
        severed[:, _WITHIN_EARS] = 0
        return bool(severed.sum() > _LEAST_SEVERED)

    @cached_property
    def _trim(self) -> Trim:
        return Trim.of(self.photo, self.face, self.cutout)

    @cached_property
    def _arches(self) -> dict[int, np.ndarray]:
        """For each side, how far the person reaches beyond it at each of its steps, in pixels."""
        size, arches = self.face.frame.size, {}
        for side in (_LEFT, _TOP, _RIGHT):
            rim, inner = (
                self.cutout.at("person", self._grid(side, depth))[0] > 0.5
                for depth in (1, DEPTH * size)
            )
            if side == _TOP:
                rim |= self._to_hair != 0
            heights = arch_heights(rim, inner, open_ended=side != _TOP)
            if side != _TOP and rim[-1]:
                shoulder = np.flatnonzero(~rim).max(initial=0) + 1
                chin = np.searchsorted(self._steps(side), self.face.dense[8, 1])
                sloping = shoulder_heights(len(rim), max(shoulder, int(chin)))
                heights = np.maximum(heights, sloping * ramp(STEP * (shoulder - chin), *_ARM))
            arches[side] = size * heights
        return arches

    def _steps(self, side: int) -> np.ndarray:
        length = self.photo.shape[side == _TOP] - 1
        return np.linspace(0, length, int(length / (STEP * self.face.frame.size)) + 2)

    def _grid(self, side: int, depth: float | np.ndarray) -> np.ndarray:
        """One row of positions along a side, `depth` inside it."""
        along = self._steps(side)
        across = np.zeros_like(along) + (
            self.photo.shape[1] - 1 - depth if side == _RIGHT else depth
        )
        return np.dstack([along, across] if side == _TOP else [across, along]).astype(np.float32)

    def _beside(self, side: int, where: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """How far along a side positions are, and how far beyond it."""
        x, y = where[..., 0], where[..., 1]
        if side == _TOP:
            return x, -0.5 - y
        return y, -0.5 - x if side == _LEFT else x - (self.photo.shape[1] - 0.5)


def rim_sources(photo: Pixels, where: np.ndarray, upward: float = _STRETCH) -> np.ndarray:
    """Where the colour of each of a float32 grid of positions comes from: on the photo, itself."""
    last = photo.shape[1] - 1
    if cv2.inRange(where, (0, 0), (last, np.inf)).all():
        return where
    x, y = cv2.split(where)
    x = np.minimum(np.maximum(x, -x / _STRETCH), last + (last - x) / _STRETCH * (x > last))
    return cv2.merge([x.astype(np.float32), np.maximum(y, -y / upward)])
