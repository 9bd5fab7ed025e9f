"""A page as SVG markup, in its pixels. Text stays text, and carries the letters that it needs."""

from __future__ import annotations

import base64
import io
import re
from html import escape

import numpy as np
from PIL import Image

from caricato.core.arrays import Pixels
from caricato.media import svg
from caricato.media.font import right_to_left
from caricato.media.page import Line, Page, Placed

_FAMILY = "caricato-lettering"


def page_markup(page: Page) -> str:
    """What goes inside an `<svg>` element."""
    parts = [_picture(picture) for picture in page.pictures]
    if page.colour:
        size = f'width="{page.width}" height="{page.height}"'
        parts.insert(0, f'<rect id="paper" {size} fill="{svg.colour(page.colour)}"/>')
    if page.lines:
        font = page.lines[0].font
        source = _data_uri("font/ttf", font.subset(page.text))
        # Editors pass over an embedded font, and look for an installed one of the family.
        installed = re.sub(r"[^\w ]", "", font.family)
        parts += [
            f"<style>@font-face{{font-family:{_FAMILY};src:url({source})}}</style>",
            f'<g id="lettering" font-family="{_FAMILY}, \'{installed}\', sans-serif"'
            f' text-anchor="middle">{"".join(map(_text, page.lines))}</g>',
        ]
    return "\n".join([*parts, ""])


def _picture(picture: Placed) -> str:
    (left, top, width, height), name = picture.area, picture.name
    size = f'width="{width}" height="{height}"'
    if picture.vectors is None:
        place = f'x="{left}" y="{top}" {size} preserveAspectRatio="none"'
        return f'<image id="{name}" {place} href="{_data_uri("image/png", _png(picture.image))}"/>'
    rows, columns = picture.image.shape[:2]
    placing = np.array([[width / columns, 0, left], [0, height / rows, top]])
    edge = f'<rect width="{columns}" height="{rows}"/>'
    return svg.group(svg.clipped(picture.vectors, edge, name), name, placing)


def _text(line: Line) -> str:
    place = f'x="{line.middle:.1f}" y="{line.baseline:.1f}" font-size="{line.size:.2f}"'
    way = ' direction="rtl"' if right_to_left(line.text) else ""
    return f'<text {place} fill="{svg.colour(line.colour)}"{way}>{escape(line.text)}</text>'


def _png(image: Pixels) -> bytes:
    Image.fromarray(image).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def _data_uri(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"
