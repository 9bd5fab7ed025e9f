"""Following faces through a video, with landmarks that do not tremble."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from caricato.core.arrays import Pixels
from caricato.faces.face import Face
from caricato.faces.finder import Finder

_SEARCH_SECONDS = 0.4
_TREMBLE = 0.012  # Movement below this share of a face's size is mostly the reader's noise.


@dataclass(eq=False)
class Track:
    """One person's face, frame after frame."""

    face: Face


class Tracker:
    def __init__(self, finder: Finder) -> None:
        self.finder, self.searched = finder, -np.inf
        self.tracks: list[Track] = []

    def update(self, image: Pixels, time: float) -> list[Track]:
        """The faces of the next frame, left to right."""
        kept: list[Track] = []
        for track in self.tracks:
            face = self.finder.reader.settle(image, track.face.frame)
            if face.score > 0.5 and not any(face.frame.same_place(o.face.frame) for o in kept):
                track.face = _steadied(track.face, face)
                kept.append(track)
        if len(kept) < len(self.tracks) or time - self.searched >= _SEARCH_SECONDS:
            self.searched = time
            for face in self.finder.find(image):
                if not any(face.frame.same_place(other.face.frame) for other in kept):
                    # A face that only jumped is still the same track.
                    lost = [
                        t for t in self.tracks if t not in kept and t.face.frame.gap(face.frame) < 1
                    ]
                    kept.append(lost[0] if lost else Track(face))
                    kept[-1].face = face
        self.tracks = sorted(kept, key=lambda track: track.face.frame.x)
        return self.tracks


def _steadied(before: Face, now: Face) -> Face:
    """Follows real movement at once, and small differences slowly."""

    def followed(step: np.ndarray, noise: float) -> np.ndarray:
        length = np.linalg.norm(step, axis=-1, keepdims=True) / (noise * now.frame.size)
        return step * (0.1 + 0.9 * length**2 / (1 + length**2))

    step = now.dense - before.dense
    common = step.mean(0)
    dense = before.dense + followed(common, _TREMBLE / 2) + followed(step - common, 2 * _TREMBLE)
    return replace(now, dense=dense)
