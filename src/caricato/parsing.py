"""What parsing gives back."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from caricato.core import parts
from caricato.core.arrays import Pixels
from caricato.faces import parser
from caricato.faces.face import Face
from caricato.geometry import lens
from caricato.geometry.view import View
from caricato.media.encode import encode
from caricato.media.images import flatten
from caricato.results import Saveable
from caricato.weights.model import Model


@dataclass(frozen=True, eq=False)
class Parsing(Saveable):
    formats: ClassVar = ("png",)
    ids: np.ndarray = field(repr=False)
    """uint8, height × width: each pixel's index into `caricato.PARTS`."""
    faces: tuple[Face, ...]
    picture: Pixels = field(repr=False)

    @classmethod
    def of(
        cls, model: Model, picture: Pixels, faces: Sequence[Face], source: Path | None
    ) -> Parsing:
        ids, whole = np.zeros(picture.shape[:2], np.uint8), View.whole(picture)
        for face in sorted(faces, key=lambda face: face.frame.size):
            parts_at = (
                parser.read(model, picture, face) if "parser" in model.entries else face.parts_at
            )
            window, at = whole.window(lens.reach(face.view))
            for tile, within in window.tiles():
                known, found = ids[at][within], parts_at(tile.grid())
                # One face's hair does not cover another's features.
                wins = (found > 0) & ((found != parts.HAIR) | (known == 0))
                np.copyto(known, found, where=wins)
        return cls(ids, tuple(faces), picture, source=source)

    def mask(self, part: str) -> np.ndarray:
        """bool, height × width: where a part is."""
        return self.ids == parts.part_id(part)

    def overlay(self, legend: bool = True) -> Pixels:
        """The picture with each part tinted, above a legend."""
        picture = flatten(self.picture)
        tinted = cv2.addWeighted(picture, 0.45, parts.PALETTE[self.ids], 0.55, 0)
        shown = np.where(self.ids[..., None] > 0, tinted, picture)
        return np.vstack([shown, _legend(picture.shape[1])]) if legend else shown

    def svg(self) -> str:
        """Each part's outlines as one path, in the picture's pixels."""
        height, width = self.ids.shape
        lines = [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
            f'width="{width}" height="{height}" fill-rule="evenodd" fill-opacity="0.4">'
        ]
        for name, (red, green, blue) in list(parts.COLOURS.items())[1:]:
            mask = self.mask(name).view(np.uint8)
            contours, _ = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
            rings = [cv2.approxPolyDP(line, 0.7, True)[:, 0] + 0.5 for line in contours]
            path = "".join(
                f"M{' '.join(f'{x},{y}' for x, y in ring)}Z" for ring in rings if len(ring) > 2
            )
            colour = f"#{red:02x}{green:02x}{blue:02x}"
            if path:
                lines.append(f'<path id="{name}" fill="{colour}" stroke="{colour}" d="{path}"/>')
        return "\n".join([*lines, "</svg>\n"])

    def encode(self, format: str = "png") -> bytes:
        """The class ids as a palette PNG."""
        image = Image.fromarray(self.ids)
        image.putpalette(parts.PALETTE.tobytes())
        return encode(image, "png", {"made": "parts"})

    def encode_overlay(self) -> bytes:
        return encode(self.overlay(), "png", {"made": "overlay"})

    def encode_mask(self, part: str) -> bytes:
        """A grey PNG that is white on a part."""
        return encode(Image.fromarray(self.mask(part)).convert("L"), "png", {"made": "mask"})


def _legend(width: int) -> Pixels:
    names, columns = parts.PARTS[1:], 5 if width >= 440 else 2
    letters = max(9, width // (8 * columns))
    row, rows = round(1.7 * letters), -(-len(names) // columns)
    strip = Image.new("RGB", (width, rows * row + letters // 2), "white")
    pen, font = ImageDraw.Draw(strip), ImageFont.load_default(letters)
    for index, name in enumerate(names):
        x, y = index % columns * width / columns + letters / 3, index // columns * row + letters / 2
        pen.rectangle((x, y, x + letters, y + letters), parts.COLOURS[name])
        pen.text((x + 1.3 * letters, y + letters / 2), name.replace("_", " "), "#222", font, "lm")
    return np.asarray(strip)
