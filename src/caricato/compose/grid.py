"""Laying out a poster: a title, and rows of busts with a name under each."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from caricato.compose import bust
from caricato.compose.layout import Imprint, Layout, lay_out
from caricato.compose.lettering import fit
from caricato.errors import OptionError
from caricato.media.font import Font
from caricato.media.page import Area, Line, Page

# In shorter sides of the page:
_TITLE, _TITLE_HEIGHT, _TITLE_GAP = 0.088, 0.17, 0.015
_LARGEST_NAME = 0.045
_FOOT = 0.45  # The caption and the logo are this share of their size on a print.
# In widths of a bust:
_NAME, _NAME_HEIGHT = 0.12, 0.2
_NAME_GAP = 0.015
_NAME_WIDTH = 0.94
_ROW_GAP = 0.06  # It keeps a name nearer to its own bust than to the head below.
_COLUMN_GAP = 0.06
_MOST_GAP = 0.4  # Spare room is spread between the busts, up to this.
_ALIKE = 0.75  # Names share the size of the smallest, down to this share of the largest.
_HOLE = 0.02  # A grid counts as this much smaller for each empty place.
_UNEVEN = 0.15  # And by this power of how much more spare room it has one way than the other.
_LEAST_BUST = 16


@dataclass(frozen=True, eq=False)
class Grid:
    layout: Layout
    areas: Sequence[Area]
    """Of each bust, in reading order."""
    lines: Sequence[Line]
    """The title and the names."""


def lay_out_poster(
    pages: Sequence[Page], imprint: Imprint, title: str | None, names: Sequence[str]
) -> Grid:
    """On whichever of the pages holds the largest heads. A name may be blank."""
    count, tall = len(names), bust.HEIGHT + _ROW_GAP + (_NAME_GAP + _NAME_HEIGHT) * any(names)
    choices = []
    for page in pages:
        layout = lay_out(page, imprint, _FOOT)
        room, lines = _below_title(layout, title, imprint.font)
        for rows in range(1, count + 1):
            columns = math.ceil(count / rows)
            across = room.width / (columns * (1 + _COLUMN_GAP))
            width, roomier = sorted([across, room.height / (rows * tall)])
            worth = width * (1 - _HOLE * (rows * columns - count)) * (width / roomier) ** _UNEVEN
            choices.append((worth, width, rows, layout, room, lines))
    _, width, rows, layout, room, lines = max(choices, key=lambda choice: choice[0])
    if width < _LEAST_BUST:
        raise OptionError(f"the page is too small for {count} people")
    areas = _areas(room, _row_lengths(count, rows), int(width), tall)
    return Grid(layout, areas, [*lines, *_names(names, areas, imprint.font, layout)])


def _below_title(layout: Layout, title: str | None, font: Font) -> tuple[Area, list[Line]]:
    area, unit = layout.area, min(layout.page.width, layout.page.height)
    if not title:
        return area, []
    block = fit(title, font, area.width, _TITLE_HEIGHT * unit, _TITLE * unit)
    taken = round(block.height + _TITLE_GAP * unit)
    room = area._replace(top=area.top + taken, height=area.height - taken)
    return room, block.lines(area, layout.ink, centred=False)


def _row_lengths(count: int, rows: int) -> list[int]:
    """Rows differ by one at most, and the longer ones are spread evenly among the rest."""
    ends = [int(count * row / rows + 0.5) for row in range(rows + 1)]
    return [ends[row + 1] - ends[row] for row in range(rows)]


def _areas(room: Area, lengths: Sequence[int], width: int, tall: float) -> list[Area]:
    across = min(room.width / max(lengths), width * (1 + _MOST_GAP))
    down = min(room.height / len(lengths), width * (tall + _MOST_GAP))
    top = room.top + (room.height - (len(lengths) - 1) * down - tall * width) / 2
    return [
        Area(
            round(room.left + (room.width - (length - 1) * across - width) / 2 + column * across),
            round(top + row * down),
            width,
            round(width * bust.HEIGHT),
        )
        for row, length in enumerate(lengths)
        for column in range(length)
    ]


def _names(names: Sequence[str], areas: Sequence[Area], font: Font, layout: Layout) -> list[Line]:
    width, ink = areas[0].width, layout.ink
    largest = min(_NAME * width, _LARGEST_NAME * min(layout.page.width, layout.page.height))
    room = _NAME_WIDTH * width, _NAME_HEIGHT * width
    sizes = [fit(name, font, *room, largest).size for name in names]
    size = max(min(sizes), _ALIKE * max(sizes))
    return [
        line
        for name, area in zip(names, areas, strict=True)
        for line in fit(name, font, *room, size).lines(
            area._replace(top=area.top + area.height + round(_NAME_GAP * width)), ink, centred=False
        )
    ]
