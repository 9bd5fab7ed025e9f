"""A picture with its faces, and choosing among them."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from caricato.core.arrays import Pixels
from caricato.core.cached import cached_property
from caricato.core.parallel import each
from caricato.errors import NoFaceError, ProfileError, naming
from caricato.faces.cutout import Cutout, cut_out
from caricato.faces.face import Face
from caricato.faces.finder import HOPELESS, Finder
from caricato.faces.spotter import Spotted, spot
from caricato.media.images import Source, flatten, name_of, read_image
from caricato.weights.model import Model

_BYSTANDER = (0.5, 0.8)  # Under this share of the largest, a sharp or a blurred face is far behind.
# Smooth skin has less detail than a beard too, but the reader is as sure of it.
_BLURRED, _PLAIN = 0.67, 0.995


@dataclass(frozen=True, eq=False)
class Photo:
    image: Pixels = field(repr=False)
    """The upright photo: uint8, height × width × RGB or RGBA."""
    faces: tuple[Face, ...]
    """Left to right."""
    source: Path | None = None
    _cutouts: dict[tuple[Face, bool, bool], Cutout] = field(
        default_factory=dict, init=False, repr=False
    )
    _spotted: dict[tuple[tuple[Face, ...], bool], Spotted] = field(
        default_factory=dict, init=False, repr=False
    )

    def cutout(self, model: Model, face: Face, body: bool, quick: bool = False) -> Cutout:
        """One person's matte, which is kept for the next picture. A `quick` one is not spotted."""
        if (key := (face, body, quick)) not in self._cutouts:
            others = [other for other in self.faces if other is not face]
            spotted = None if quick else self._spot(model, self.faces if body else (face,), body)
            self._cutouts[key] = cut_out(model, self._flat, face, others, body, spotted)
        return self._cutouts[key]

    def cutouts(self, model: Model, faces: Sequence[Face], body: bool, quick: bool) -> list[Cutout]:
        """Several people's, on spare cores."""
        if faces and body and not quick:
            self._spot(model, self.faces, body)  # They share it.
        return each(lambda face: self.cutout(model, face, body, quick), faces)

    def _spot(self, model: Model, faces: tuple[Face, ...], body: bool) -> Spotted:
        if (faces, body) not in self._spotted:
            self._spotted[faces, body] = spot(model, self._flat, [f.frame for f in faces], body)
        return self._spotted[faces, body]

    @cached_property
    def _flat(self) -> Pixels:
        return flatten(self.image)

    @property
    def name(self) -> str:
        """What messages call it."""
        return name_of(self.source or self.image)


def read_photo(model: Model, source: Source, only_largest: bool = False) -> Photo:
    """Decodes a picture, and finds and reads its faces. `only_largest` may leave out the others."""
    image = read_image(source)
    with naming(name_of(source)):
        if not (faces := Finder(model).find(flatten(image), only_largest)):
            raise NoFaceError("no face found")
    path = Path(source) if isinstance(source, str | os.PathLike) else None
    return Photo(image, tuple(faces), path)


def largest(faces: Sequence[Face]) -> Face:
    return max(faces, key=lambda face: face.frame.size)


def foreground(faces: Sequence[Face]) -> list[Face]:
    """Everyone but bystanders, who are small, or too blurred or turned away to read."""
    clear = [face for face in faces if face.score >= HOPELESS] or faces
    return [face for face in clear if not _behind(face, largest(clear))]


def _behind(face: Face, nearest: Face) -> bool:
    blurred = face.focus < _BLURRED * nearest.focus and face.score < _PLAIN
    return face.frame.size < _BYSTANDER[blurred] * nearest.frame.size


def choose(faces: Sequence[Face], choice: str | tuple[int, ...]) -> list[Face]:
    """`choice` is "all", "foreground", "largest", or numbers that count from 1."""
    if choice == "largest":
        return [largest(faces)]
    if isinstance(choice, str):
        return list(faces) if choice == "all" else foreground(faces)
    if choice[-1] > len(faces):
        found = f"{len(faces)} faces were" if len(faces) > 1 else "1 face was"
        raise NoFaceError(f"there is no face {choice[-1]}; {found} found")
    return [faces[number - 1] for number in choice]


def drawable(
    faces: Sequence[Face], choice: str | tuple[int, ...], changed: bool = True
) -> list[Face]:
    """The chosen faces. A profile is passed over in a group, and otherwise refused.

    A face that is only cut out and not `changed` needs no landmarks, and may be a profile.
    """
    if choice == "largest":
        faces = [face for face in foreground(faces) if not face.in_profile] or faces
    chosen = choose(faces, choice)
    facing = [face for face in chosen if not face.in_profile]
    if not facing or (choice not in ("all", "foreground") and len(facing) < len(chosen)):
        if not changed:
            return chosen
        raise ProfileError("the face is a profile too steep to draw; both eyes must show")
    return facing
