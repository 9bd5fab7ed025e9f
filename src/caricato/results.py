"""What drawing gives back."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

from caricato.core.arrays import Affine, Pixels, Points
from caricato.faces.face import Face
from caricato.media import encode
from caricato.media.files import refuse_input, write_bytes


@dataclass(frozen=True, eq=False)
class DrawnFace:
    """A face in the upright photo's pixels."""

    number: int
    """Among all the photo's faces, from 1 on the left."""
    box: tuple[float, float, float, float]
    """Left, top, right, bottom."""
    landmarks: Points
    """The 17 landmarks in the photo."""
    target: Points
    """Where the exaggeration put them."""
    shown: Points
    """The target in the pixels of the drawn picture."""


def describe(face: Face | DrawnFace) -> dict[str, Any]:
    """A face as JSON."""
    points = {"landmarks": face.landmarks}
    if isinstance(face, DrawnFace):
        points["target"] = face.target
    rounded = {name: values.round(2).tolist() for name, values in points.items()}
    return {"box": [round(edge, 2) for edge in face.box]} | rounded


@dataclass(frozen=True, eq=False, kw_only=True)
class Saveable:
    formats: ClassVar[tuple[str, ...]] = encode.STILL
    source: Path | None = field(default=None, repr=False)
    """The input's file, which is never replaced."""

    def encode(self, format: str = "png") -> bytes:
        raise NotImplementedError

    def save(self, path: str | os.PathLike[str], overwrite: bool = False) -> Path:
        """Writes the format that the name ends in. An existing file is replaced only if asked."""
        path = Path(path)
        if self.source:
            refuse_input(path, self.source)
        write_bytes(path, self.encode(encode.format_of(path, self.formats)), overwrite)
        return path


@dataclass(frozen=True, eq=False)
class Caricature(Saveable):
    image: Pixels = field(repr=False)
    """uint8, height × width × RGB, or RGBA where any of it may be transparent."""
    faces: tuple[DrawnFace, ...] = field(repr=False)
    settings: dict[str, Any]
    """The options that draw it again. They are recorded in its file."""
    to_photo: Affine | None = field(default=None, repr=False)
    """2 × 3: from its pixels to the photo's, before the warp. A sheet has none."""

    def encode(self, format: str = "png") -> bytes:
        """The bytes of a png, jpg or webp file."""
        return encode.encode(self.image, format, self.settings)

    def _repr_png_(self) -> bytes:
        return self.encode()


@dataclass(frozen=True, eq=False)
class Animation(Saveable):
    formats: ClassVar = encode.MOVING
    frames: list[Pixels] = field(repr=False)
    milliseconds: list[int] = field(repr=False)
    faces: tuple[DrawnFace, ...] = field(repr=False)
    settings: dict[str, Any]

    def encode(self, format: str = "gif") -> bytes:
        """The bytes of a gif or webp file."""
        return encode.encode_animation(self.frames, self.milliseconds, format, self.settings)
