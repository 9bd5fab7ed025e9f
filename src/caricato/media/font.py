"""A font, and text shaped in it by HarfBuzz, so that every script joins and runs as it should."""

from __future__ import annotations

import io
import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from typing import IO, TypeAlias

import numpy as np
import uharfbuzz as hb

from caricato.core.limits import MAX_FONT_BYTES
from caricato.errors import FontError, LimitError

FontSource: TypeAlias = str | os.PathLike[str] | bytes | IO[bytes]

_BUNDLED = Path(__file__).parent / "fonts" / "Nunito-ExtraBold.ttf"
_WEIGHT = 700  # Of a variable font, whose own default may be a hairline.
_OUTLINES = {"glyf", "CFF ", "CFF2"}
_MOST_SHOWN = 6


class Font:
    """Lengths are in ems, with y up from the baseline."""

    def __init__(self, content: bytes, name: str) -> None:
        self.name, self._face = name, hb.Face(content)
        if not _OUTLINES & set(self._face.table_tags) or not self._face.unicodes:
            raise FontError(f"{name}: not a TrueType or OpenType font with outlines (.ttf, .otf)")
        self._axes = {axis.tag: axis.default_value for axis in self._face.axis_infos}
        if "wght" in self._axes:
            self._axes["wght"] = _WEIGHT
        self._font = hb.Font(self._face)
        self._font.set_variations(self._axes)

    @property
    def family(self) -> str:
        ids = hb.OTNameIdPredefined
        names = (self._face.get_name(id) for id in (ids.TYPOGRAPHIC_FAMILY, ids.FONT_FAMILY))
        return next(filter(None, names), "")

    def check(self, text: str) -> None:
        """Raises unless the font can write all of a text."""
        words = [word for word in text.split() if self._lacks(word)]
        missing = dict.fromkeys(c for word in words for c in word if self._lacks(c))
        if words:
            shown = " ".join(list(missing or words)[:_MOST_SHOWN])
            raise FontError(
                f"{self.name} cannot write {shown} in {text!r}; give one that can with --font FILE"
            )

    def width(self, text: str) -> float:
        steps = (place.x_advance for run in self._shaped(text) for place in run.glyph_positions)
        return sum(steps) / self._face.upem

    def ink(self, text: str, size: float, x: float, y: float) -> tuple[np.ndarray, int, int]:
        """One line's coverage (uint8), and the column and row of its top left.

        `size` is the em in pixels, and the baseline starts at (x, y).
        """
        raster, scale = hb.RasterDraw(), size / self._face.upem
        for run in self._shaped(text):
            for glyph, place in zip(run.glyph_infos, run.glyph_positions, strict=True):
                at = x + scale * place.x_offset, y - scale * place.y_offset
                raster.transform = (scale, 0, 0, -scale, *at)
                raster.draw_glyph(self._font, glyph.codepoint)
                x += scale * place.x_advance
        image = raster.render()
        box = image.extents
        rows = np.frombuffer(image.buffer or b"", np.uint8).reshape(box.height, box.stride)
        return rows[:, : box.width], box.x_origin, box.y_origin

    def subset(self, text: str) -> bytes:
        """A small font file of one weight that holds what a text needs."""
        wanted = hb.SubsetInput()
        forms = unicodedata.normalize("NFC", text) + unicodedata.normalize("NFD", text)
        wanted.unicode_set.update({ord(character) for character in f"{forms} "})
        wanted.flags = hb.SubsetFlags.NOTDEF_OUTLINE | hb.SubsetFlags.DOWNGRADE_CFF2
        for tag, value in self._axes.items():
            wanted.pin_axis_location(self._face, tag, value)
        try:
            return bytes(hb.subset(self._face, wanted).blob.data)
        except RuntimeError as error:
            raise FontError(f"{self.name}: the font is damaged, and cannot be embedded") from error

    def _lacks(self, text: str) -> bool:
        return any(glyph.codepoint == 0 for run in self._shaped(text) for glyph in run.glyph_infos)

    def _shaped(self, text: str) -> Iterator[hb.Buffer]:
        """From left to right. Each word is shaped alone, by the rules of its own script."""
        for run, backwards in _runs(text):
            words = re.findall(" |[^ ]+", run)
            for word in reversed(words) if backwards else words:
                buffer = hb.Buffer()
                buffer.add_str(word)
                buffer.direction, buffer.language = "rtl" if backwards else "ltr", "und"
                buffer.guess_segment_properties()
                hb.shape(self._font, buffer)
                yield buffer


def right_to_left(text: str) -> bool:
    """Whether a text starts in a script such as Arabic or Hebrew."""
    kinds = (unicodedata.bidirectional(character) for character in text)
    return next((kind for kind in kinds if kind in ("L", "R", "AL")), "L") != "L"


def _runs(text: str) -> list[tuple[str, bool]]:
    """The stretches of one direction from left to right, and whether each is read backwards."""
    if not any(map(right_to_left, text)):
        return [(text, False)]
    from fpdf.bidi import BidiParagraph

    runs = [(run, way.value == "RTL") for run, way in BidiParagraph(text).get_bidi_fragments()]
    return runs[::-1] if right_to_left(text) else runs


@cache
def bundled_font() -> Font:
    return Font(_BUNDLED.read_bytes(), "the built-in font")


def read_font(source: FontSource | None) -> Font:
    """Of a collection (.ttc), the first font. None is the bundled one."""
    if source is None:
        return bundled_font()
    name = os.fspath(source) if isinstance(source, str | os.PathLike) else "the font"
    try:
        with ExitStack() as stack:
            if isinstance(source, str | os.PathLike):
                source = stack.enter_context(Path(source).open("rb"))
            content = source.read(MAX_FONT_BYTES + 1) if hasattr(source, "read") else source
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise FontError(f"{name}: {cause}; --font takes a .ttf or .otf file") from error
    if not isinstance(content, bytes):
        raise FontError(f"font must be a path, bytes or a binary file, not {type(source).__name__}")
    if len(content) > MAX_FONT_BYTES:
        raise LimitError(f"{name}: too large; the limit is {MAX_FONT_BYTES} bytes")
    font = Font(content, name)
    if not _whole(content):
        raise FontError(f"{name}: the font is cut off or damaged")
    return font


def _whole(content: bytes) -> bool:
    """HarfBuzz would take half a font too, and leave the lost letters blank."""
    from fontTools.ttLib import TTFont, TTLibError

    try:
        tables = TTFont(io.BytesIO(content), fontNumber=0, lazy=True).reader.tables
    except TTLibError:
        return False
    return all(table.offset + table.length <= len(content) for table in tables.values())
