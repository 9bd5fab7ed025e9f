"""A page as data: pictures and lines of text. It becomes pixels here, and SVG or PDF elsewhere."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeAlias

import numpy as np
from PIL import Image

from caricato.core.arrays import Pixels
from caricato.core.paper import DPI, Inches
from caricato.media.font import Font

Colour: TypeAlias = tuple[int, ...]
"""RGB."""


class Area(NamedTuple):
    """A rectangle of a page, in its pixels."""

    left: int
    top: int
    width: int
    height: int

    def holding(self, width: float, height: float) -> Area:
        """The largest area of a shape that fits in the middle of this one."""
        scale = min(self.width / width, self.height / height)
        across, down = max(round(scale * width), 1), max(round(scale * height), 1)
        left, top = self.left + (self.width - across) // 2, self.top + (self.height - down) // 2
        return Area(left, top, across, down)


@dataclass(frozen=True, eq=False)
class Placed:
    image: Pixels = field(repr=False)
    """RGB or RGBA. It is scaled to fill the area."""
    area: Area
    vectors: str | None = field(default=None, repr=False)
    """The same picture as SVG markup in the image's pixels, if its style has that."""
    name: str = "picture"


@dataclass(frozen=True)
class Line:
    text: str
    middle: float
    baseline: float
    size: float
    """The em, in pixels."""
    font: Font = field(repr=False)
    colour: Colour


@dataclass(frozen=True, eq=False)
class Page:
    width: int
    height: int
    pictures: Sequence[Placed]
    """Bottom first."""
    lines: Sequence[Line] = ()
    colour: Colour | None = None
    """None is transparent."""
    paper: Inches | None = None
    """The exact width and height, which pixels may miss by a fraction."""

    @classmethod
    def of(cls, image: Pixels, vectors: str | None = None, paper: Inches | None = None) -> Page:
        """The page that one picture fills."""
        height, width = image.shape[:2]
        return cls(width, height, [Placed(image, Area(0, 0, width, height), vectors)], paper=paper)

    @property
    def inches(self) -> Inches:
        return self.paper or (self.width / DPI, self.height / DPI)

    @property
    def dpi(self) -> int:
        return max(round(max(self.width, self.height) / max(self.inches)), 1)

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    def under(self, *pictures: Placed, lines: Sequence[Line] = ()) -> Page:
        """With more pictures below its own, and more text before its own."""
        return replace(self, pictures=[*pictures, *self.pictures], lines=[*lines, *self.lines])

    def pixels(self) -> Pixels:
        """RGB, or RGBA if the page has no colour."""
        size = self.width, self.height
        page = Image.new("RGB", size, self.colour) if self.colour else Image.new("RGBA", size)
        for picture in self.pictures:
            image = Image.fromarray(picture.image)
            _lay(page, image.resize(picture.area[2:], Image.Resampling.LANCZOS), *picture.area[:2])
        for line in self.lines:
            start = line.middle - line.size * line.font.width(line.text) / 2
            ink, left, top = line.font.ink(line.text, line.size, start, line.baseline)
            letters = Image.new("RGBA", ink.shape[::-1], line.colour)
            letters.putalpha(Image.fromarray(ink))
            _lay(page, letters, left, top)
        return np.array(page)


def _lay(page: Image.Image, image: Image.Image, left: int, top: int) -> None:
    if page.mode == image.mode == "RGBA":
        page.alpha_composite(image, (left, top))
    else:
        page.paste(image, (left, top), image if image.mode == "RGBA" else None)
