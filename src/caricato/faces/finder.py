"""Finding the faces of a picture: the detector proposes, and the reader confirms."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import numpy as np

from caricato.core.arrays import Pixels
from caricato.core.errors import LimitError
from caricato.core.limits import MAX_FACES
from caricato.faces.detector import Proposal, detect, distinct
from caricato.faces.face import Face
from caricato.faces.reader import Reader
from caricato.geometry import affine
from caricato.geometry.box import Box
from caricato.weights.model import Model

# The longer side of a picture, in pixels, for the detector's passes.
_COARSE, _FINE, _FINEST = 192, 1280, 4096
_FINE_SCALE = 0.6  # Brings a face of 30 px to the least that the detector finds.
_SURE = 0.9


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
        faces: list[Face] = []
        # A crowd past the limit is refused before any of it is read.
        for scale, proposals in zip(scales, passes if only_largest else list(passes), strict=True):
            faces += self._confirm(image, proposals, faces)
            # Finer passes add only faces that this one found too small.
            if only_largest and any(f.frame.size * scale > 28 and f.score > _SURE for f in faces):
                break
        if not any(face.score > _SURE for face in faces):
            faces = self._try_harder(image, scales, faces)
        return sorted(faces, key=lambda face: face.frame.x)

    def _propose(self, image: Pixels, scale: float, least: float = 0) -> list[Proposal]:
        found = sorted(detect(self.model, image, scale), key=lambda proposal: -proposal[0])
        proposals = distinct([p for p in found[: 2 * MAX_FACES] if p[0] > least])
        if sum(score > 0.4 for score, _ in proposals) > MAX_FACES:
            raise LimitError(f"too many faces; the limit is {MAX_FACES}")
        return proposals

    def _confirm(self, image: Pixels, proposals: list[Proposal], known: list[Face]) -> list[Face]:
        faces: list[Face] = []
        for score, box in proposals:
            if not any(box.same_place(other.frame) for other in known + faces):
                face = self.reader.settle(image, box)
                is_new = not any(face.frame.same_place(other.frame) for other in known + faces)
                if is_new and _agree(score, face):
                    faces.append(face)
        return faces

    def _try_harder(self, image: Pixels, scales: list[float], faces: list[Face]) -> list[Face]:
        """Looks for a drawing's face that fills the frame, then sideways, then for a tiny one."""
        for found in self._last_resorts(image, scales):
            if any(face.score > _SURE for face in found):
                return found
        return faces

    def _last_resorts(self, image: Pixels, scales: list[float]) -> Iterator[list[Face]]:
        height, width = image.shape[:2]
        whole = self.reader.settle(image, Box.filling(width, height))
        yield [whole] if whole.frame.size > 0.3 * min(width, height) else []
        small, shrink = affine.rescale(image, max(scales))
        for quarters in (1, 3, 2):
            turned = np.ascontiguousarray(np.rot90(small, quarters))
            back = affine.chain(affine.unturning(small.shape, quarters), affine.invert(shrink))
            found = [p for scale in scales for p in self._propose(turned, scale / max(scales), 0.4)]
            yield self._confirm(
                image, [(score, box.moved(back)) for score, box in distinct(found)], []
            )
        closest = min(_FINE_SCALE, _FINEST / max(width, height))
        if closest > 1.3 * max(scales):
            yield self._confirm(image, self._propose(image, closest, 0.4), [])


def _agree(proposed: float, face: Face) -> bool:
    """The less sure the detector is, the surer the reader must be."""
    return face.score > float(
        np.interp(proposed, (0.2, 0.43, 0.48, 0.66), (0.98, 0.92, 0.33, 0.08))
    )
