"""How much each head grows, which way it leans, and which is in front."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from caricato.compose.figure import Figure
from caricato.compose.head import Head, Placement
from caricato.core import landmarks
from caricato.core.arrays import Pixels, Points
from caricato.core.frames import Frame
from caricato.core.parallel import both, each
from caricato.faces.face import Face
from caricato.geometry import affine, traits
from caricato.shape.plan import Shaping
from caricato.shape.reshape import reshape

# The less of its photo a face fills, the more the head grows. By the photo's size in faces:
_GROWTH = {2: 1.22, 3: 1.45, 5: 1.8, 8: 2.2, 12: 2.7}
_BUST_GROWTH = 1.45  # The most in a frame that shows one head.
_TOUCHED_GROWTH = 1.7  # The most for a head whose hand must grow with it.
_BOLDER = 0.3  # The share of its effect on growth that exaggeration keeps past 1.
_FEATURE_GROWTH = 0.15  # The logarithm of the growth that `--feature head=2` adds.
_MOST_LEAN, _LEAN_STEP, _SHRINK_STEP = 0.4, 0.04, 0.985
_OVERLAP = 0.01  # How much deeper than in the photo a head may reach over a face, in its size.
_UNEVEN = 1.2  # The most that a head grows, against the lower quartile of its group.
_ROUNDS = 60


@dataclass(frozen=True, eq=False)
class Change:
    """What is done to one head."""

    push: np.ndarray
    """An amount for each trait."""
    growth: float
    wanted: Points | None = None
    """Where its 17 landmarks must then go."""

    def partway(self, face: Face, share: float) -> Change:
        """From no change at 0 to all of it at 1."""
        wanted = self.wanted
        if wanted is not None:
            wanted = face.landmarks + share * (wanted - face.landmarks)
        return Change(share * self.push, self.growth**share, wanted)


def growth_of(photo: Pixels, faces: Sequence[Face], frame: Frame, shaping: Shaping) -> float:
    """How many times larger heads are drawn. The heads of one picture grow alike."""
    extent = np.sqrt(np.prod(photo.shape[:2])) / np.median([face.frame.size for face in faces])
    usual = np.interp(extent, list(_GROWTH), list(_GROWTH.values()))
    usual = usual if frame.whole else min(usual, _BUST_GROWTH)
    exaggeration, strength = shaping.exaggeration, shaping.features.get("head", 1)
    share = min(exaggeration, 1) + _BOLDER * max(exaggeration - 1, 0)
    kept = np.clip(strength, 0, 1)
    return float(usual ** (share * kept) * np.exp(_FEATURE_GROWTH * (strength - kept)))


def with_profiles(changes: Mapping[Face, Change], people: Iterable[Face]) -> dict[Face, Change]:
    """A head in steep profile cannot be reshaped, but it grows with the others."""
    plain = Change(traits.vector(), max(change.growth for change in changes.values()))
    return {**{face: plain for face in people if face.in_profile}, **changes}


def arranged(people: Mapping[Face, Figure], changes: Mapping[Face, Change]) -> list[Head]:
    """The changed heads from back to front. The other `people` stay as they are."""
    usual = float(np.median([face.frame.size for face in changes] or 1))

    def placed(face: Face) -> Head:
        figure, change = people[face], changes[face]
        touched, warp = both(lambda: figure.touched, lambda: reshape(face, change.push))
        # A head that is nearer to the camera than the others is large already.
        growth = (
            change.growth ** min(usual / face.frame.size, 1) if change.growth > 1 else change.growth
        )
        growth = min(growth, _TOUCHED_GROWTH if touched else np.inf)
        return Head.of(figure, warp, Placement(growth))

    heads = each(placed, changes)
    heads = _spread(_back_to_front(heads), [face for face in people if face not in changes])
    return [_steered(head, changes[head.face]) for head in heads]


def _steered(head: Head, change: Change) -> Head:
    """Wanted landmarks are reached within the head's placement, so neighbours do not stir."""
    if change.wanted is None:
        return head
    wanted = affine.apply(affine.invert(head.matrix), change.wanted)
    return Head.of(head.figure, reshape(head.face, change.push, wanted), head.placement)


def _back_to_front(heads: Sequence[Head]) -> list[Head]:
    """Lower heads go in front, unless the photo shows one covering the other."""
    level = {head: head.face.dense[8, 1] for head in heads}
    for one, other in itertools.permutations(heads, 2):
        if one.face.frame.gap(other.face.frame) < 2:
            rim = other.face.dense[None, landmarks.CONTOUR].astype(np.float32)
            level[one] += 3 * one.face.frame.size * one.figure.at("head", rim).mean()
    return sorted(heads, key=lambda head: level[head])


def _spread(heads: Sequence[Head], others: Sequence[Face]) -> list[Head]:
    """Leans heads apart, and grows them less, until none covers a face more than in the photo.

    `heads` run from back to front. The faces of `others` stay where they are, behind them all.
    """
    heads = list(heads)
    faces = [*others, *(head.face for head in heads)]
    allowed = {
        (front, back): _depth(replace(head, placement=Placement()).outline, face.dense)
        + _OVERLAP * face.frame.size
        for front, head in enumerate(heads)
        for back, face in enumerate(faces[: len(others) + front])
        if head.face.frame.gap(face.frame) < 2 * head.placement.growth
    }
    for _ in range(_ROUNDS):
        drawn = [*(face.dense for face in others), *(head.dense for head in heads)]
        leans, crowded = np.zeros(len(faces)), set[int]()
        for (front, back), deepest in allowed.items():
            if _depth(heads[front].outline, drawn[back]) > deepest:
                pair = [len(others) + front, back]
                away = drawn[pair[0]].mean(0) - drawn[back].mean(0)
                leans[pair] += _LEAN_STEP * away[0] / (np.linalg.norm(away) + 1) * np.array([1, -1])
                crowded.update(pair)
        # One head that grows much more than the others looks wrong, not funny.
        most = _UNEVEN * np.percentile([head.placement.growth for head in heads] or 1, 25)
        crowded |= {len(others) + n for n, head in enumerate(heads) if head.placement.growth > most}
        if not crowded:
            break
        for index in crowded - set(range(len(others))):
            heads[index - len(others)] = _giving_way(heads[index - len(others)], leans[index])
    return heads


def _giving_way(head: Head, step: float) -> Head:
    growth, lean = head.placement.growth, head.placement.lean
    # A head that hardly grows cannot lean far: its neck would show beside it.
    most = _MOST_LEAN * np.clip(2 * (growth - 1), 0, 1)
    lean = float(np.clip(lean + step * np.cos(head.face.frame.angle), -most, most))
    return replace(head, placement=Placement(max(growth * _SHRINK_STEP, min(growth, 1)), lean))


def _depth(outline: Points, dense: Points) -> float:
    """How deep the deepest of a face's landmarks lies within an outline; 0 if none does."""
    ring, points = outline.astype(np.float32), dense[landmarks.IBUG][:48:2]
    near = points[((points > ring.min(0)) & (points < ring.max(0))).all(1)].tolist()
    return max([0, *(cv2.pointPolygonTest(ring, point, True) for point in near)])
