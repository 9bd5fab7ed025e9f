"""What drawing gives back."""

from __future__ import annotations

import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar, Self

from caricato.core.arrays import Affine, Pixels, Points
from caricato.faces.face import Face
from caricato.geometry import affine
from caricato.media import encode
from caricato.media.files import refuse_input, write_bytes
from caricato.media.page import Area, Page, Placed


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

    def within(self, area: Area) -> DrawnFace:
        """The face once its picture lies in an area of a page."""
        return replace(self, shown=self.shown + area[:2])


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
    page: Page | None = field(default=None, repr=False)
    """Of a print or a poster: its pictures and its text, kept apart for PDF and SVG."""

    @classmethod
    def of(cls, page: Page, **fields: Any) -> Self:
        return cls(page.pixels(), page=page, **fields)

    def printed(self, page: Page, area: Area) -> Caricature:
        """The picture in an area of a page, under whatever the page holds."""
        page = page.under(Placed(self.image, area))
        faces = tuple(face.within(area) for face in self.faces)
        to_photo = self.to_photo
        if to_photo is not None:
            to_photo = affine.chain(affine.shifting(-area.left, -area.top), to_photo)
        return Caricature.of(
            page, faces=faces, settings=self.settings, to_photo=to_photo, source=self.source
        )

    def encode(self, format: str = "png") -> bytes:
        """The bytes of a png, jpg, webp or pdf file."""
        if format == "pdf":
            from caricato.media.pdf import encode_pdf  # fpdf2 is slow to import.

            return encode_pdf(self.page or Page.of(self.image), encode.note(self.settings))
        return encode.encode(
            self.image, format, self.settings, dpi=self.page.dpi if self.page else None
        )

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
