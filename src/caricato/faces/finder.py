"""Finding the faces of a picture: the detector proposes, and the reader confirms."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from caricato.core.arrays import Pixels
from caricato.core.limits import MAX_FACES
from caricato.errors import LimitError
from caricato.faces.detector import Proposal, detect, distinct, second_look
from caricato.faces.face import Face
from caricato.faces.reader import Reader
from caricato.faces.spotter import spot
from caricato.geometry import affine
from caricato.geometry.box import Box
from caricato.weights.model import Model

# The longer side of a picture, in pixels, for the detector's passes.
_COARSE, _FINE, _FINEST = 192, 1280, 4096
_FINE_SCALE = 0.6  # Brings a face of 30 px to the least that the detector finds.
HOPELESS = 0.08
"""Below this score, the reader has made nothing of a face."""
_SURE = 0.9  # The reader's score.
_FAINT = 0.28  # The detector's score below which, beside a certain face, the reader does not look.
_PROFILE = 0.35  # The detector's least score of what the reader finds hopeless.
_PLAIN = 0.6  # The detector's score above which it need not look again.
# The reader takes many an animal for a person, so the detector's score weighs heavily.
_DETECTOR_WEIGHT, _ENOUGH, _MARGIN = 22, 11.0, 3.0
_SPOTTER = 4.0  # The most evidence that the spotter adds or takes.
_ABOVE = np.array([(-1, -4), (0, -4), (1, -4)])  # Clear of hair, in the frame of a face's box.
# Beside upright people, lying ones are sought down to half the largest face, in a small picture.
_LYING_FACE, _LYING_SIDE = 36, 384
# A face with this evidence and this share of the side is upright, and none that lies is larger.
_CERTAIN, _PORTRAIT = 28.0, 0.15
_LEAST_TURNED, _LEAST_TINY = 0.45, 0.4  # The detector's scores, in passes that seldom find a face.

Found = dict[Face, float]
"""Faces, with the evidence for each."""


class Finder:
    def __init__(self, model: Model) -> None:
        self.model, self.reader = model, Reader(model)

    def find(self, image: Pixels, only_largest: bool = False) -> list[Face]:
        """The faces of an RGB picture, left to right. `only_largest` may leave out the others."""
        side = max(image.shape[:2])
        scales = [_COARSE / side]
        finest = min(_FINE_SCALE, _FINE / side)
        if finest > 1.2 * scales[0]:
            scales += [finest] if finest < 4 * scales[0] else [np.sqrt(finest * scales[0]), finest]
        passes: Iterable[list[Proposal]] = (self._propose(image, scale) for scale in scales)
        found: Found = {}
        refused: Found = {}
        # A crowd past the limit is refused before any of it is read.
        for scale, proposals in zip(scales, passes if only_largest else list(passes), strict=True):
            refused |= self._confirm(image, proposals, found)
            # Finer passes add only faces that this one found too small.
            if only_largest and _largest(found) * scale > 28:
                break
        if not (largest := _largest(found)):
            self._seek_turned(image, scales, found)
        elif not (only_largest and largest > _PORTRAIT * side and max(found.values()) > _CERTAIN):
            self._seek_turned(image, [min(_LYING_FACE / largest, _LYING_SIDE / side)], found)
        if not _largest(found):
            found = self._last_resorts(image, max(scales)) or found
        for face, evidence in sorted(refused.items(), key=lambda pair: -pair[1]):
            is_new = not any(_same_head(face.frame, other.frame) for other in found)
            if is_new and self._spotted(image, face, evidence, bool(found)) > _ENOUGH:
                found[face] = _ENOUGH
        return sorted(_without_pets(found), key=lambda face: face.frame.x)

    def _propose(self, image: Pixels, scale: float, least: float = 0) -> list[Proposal]:
        found = sorted(detect(self.model, image, scale), key=lambda proposal: -proposal[0])
        proposals = distinct([p for p in found[: 2 * MAX_FACES] if p[0] > least])
        if sum(score > 0.4 for score, _ in proposals) > MAX_FACES:
            raise LimitError(f"too many faces; the limit is {MAX_FACES}")
        return proposals

    def _confirm(
        self, image: Pixels, proposals: list[Proposal], found: Found, least: float = _ENOUGH
    ) -> Found:
        """Adds the proposals that have more than the `least` evidence, and gives the others."""
        refused: Found = {}

        def rivals(box: Box) -> list[Face]:
            return [face for face in found if _same_head(box, face.frame)]

        for score, box in proposals:
            if score < _FAINT and max(found.values(), default=0) > _CERTAIN:
                break
            if not all(_are_turned(box, rival.frame) for rival in rivals(box)):
                continue
            face = self.reader.settle(image, box)
            evidence, others = self._evidence(image, face, score), rivals(face.frame)
            # What the reader makes nothing of waits, since a finer pass may box it better.
            if evidence <= least or face.score < HOPELESS:
                refused[face] = evidence
                continue
            evidence = min(evidence, self._spotted(image, face, evidence))
            # A face that is upside down may pass for an upright one, but less well.
            if evidence > max([least, *(found[other] for other in others)]):
                for other in others:
                    del found[other]
                found[face] = evidence
        return refused

    def _evidence(self, image: Pixels, face: Face, proposed: float) -> float:
        """The reader's logit and the detector's score together; each makes up for the other."""
        if face.score < HOPELESS and proposed < _PROFILE:
            return 0
        # The reader makes nothing of a full profile, so it has no veto.
        logit = float(np.log(max(face.score, HOPELESS) / max(1 - face.score, 1e-6)))
        if proposed < _PLAIN or face.score < _SURE:
            proposed = second_look(self.model, image, face.frame)
        return logit + _DETECTOR_WEIGHT * proposed

    def _spotted(self, image: Pixels, face: Face, evidence: float, among: bool = False) -> float:
        """In a close case, the evidence with the spotter's word on whether this is a person.

        Clasped hands are a person too, so `among` other faces there must be nobody above.
        """
        if abs(evidence - _ENOUGH) >= _SPOTTER:
            return evidence
        spotted = spot(self.model, image, [face.frame], body=False)
        own, above = (
            np.median(spotted.at(points[None].astype(np.float32)))
            for points in (face.dense, affine.apply(face.frame.matrix, _ABOVE))
        )
        return evidence + float(
            np.clip(-np.inf if among and above > 0 else own, -_SPOTTER, _SPOTTER)
        )

    def _seek_turned(self, image: Pixels, scales: list[float], found: Found) -> None:
        """Adds the faces that lie on their side or upside down."""
        small, shrink = affine.rescale(image, max(scales))
        proposals = []
        for quarters in (1, 2, 3):
            turned = np.ascontiguousarray(np.rot90(small, quarters))
            back = affine.chain(affine.unturning(small.shape, quarters), affine.invert(shrink))
            for scale in scales:
                seen = self._propose(turned, scale / max(scales), _LEAST_TURNED)
                proposals += [(score, box.moved(back)) for score, box in seen]
        self._confirm(image, distinct(proposals), found, _ENOUGH + _MARGIN)

    def _last_resorts(self, image: Pixels, finest: float) -> Found:
        """A drawing's face that fills the frame, or else tiny faces."""
        height, width = image.shape[:2]
        whole = self.reader.settle(image, Box.filling(width, height))
        fills = whole.score > _SURE and whole.frame.size > 0.3 * min(width, height)
        evidence = self._spotted(image, whole, self._evidence(image, whole, 0)) if fills else 0
        if evidence > _ENOUGH:
            return {whole: evidence}
        found: Found = {}
        closest = min(_FINE_SCALE, _FINEST / max(width, height))
        if closest > 1.3 * finest:
            self._confirm(image, self._propose(image, closest, _LEAST_TINY), found)
        return found if _largest(found) else {}


def _without_pets(found: Found) -> list[Face]:
    """Beside a plain face, one that only the reader believes in is most likely a pet."""
    least = _ENOUGH + _MARGIN if max(found.values(), default=0) > 2 * _ENOUGH else 0
    return [face for face, evidence in found.items() if evidence > least or face.score <= _SURE]


def _are_turned(one: Box, other: Box) -> bool:
    return bool(np.cos(one.angle - other.angle) < 0.5)


def _same_head(one: Box, other: Box) -> bool:
    """Read the wrong way up, a face keeps its eyes and has its mouth on the forehead."""
    return one.same_place(other) or (_are_turned(one, other) and one.gap(other) < 0.9)


def _largest(found: Found) -> float:
    """The size of the largest face that the reader is sure of, or 0."""
    return max((face.frame.size for face in found if face.score > _SURE), default=0)
