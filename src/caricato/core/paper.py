"""Sizes of paper and of pictures, as users write them."""

from __future__ import annotations

import re
from typing import Any, TypeAlias

from caricato.core.declare import check_number
from caricato.core.limits import MAX_SIZE, MIN_SIZE
from caricato.errors import OptionError

DPI = 300
Inches: TypeAlias = tuple[float, float]
Size: TypeAlias = int | tuple[int, int]
"""In pixels: the longer side, or the width and the height."""

PAPERS = {
    "4x6": "4x6in",
    "5x7": "5x7in",
    "8x10": "8x10in",
    "A5": "148x210mm",
    "A4": "210x297mm",
    "A3": "297x420mm",
    "A2": "420x594mm",
    "letter": "8.5x11in",
}
PAPER_HELP = f"{', '.join(PAPERS)}, or a size such as 10x15cm, 90x130mm or 11x17in"
_PER_INCH = {"in": 1, "cm": 2.54, "mm": 25.4}
_BY = r" ?[x×] ?"
_LENGTH = r"(\d{1,6}(?:\.\d{1,6})?)"


def parse_paper(text: str) -> Inches:
    """The shorter side and the longer."""
    given = str(text).strip().lower()
    named = {name.lower(): size for name, size in PAPERS.items()}
    found = re.fullmatch(f"{_LENGTH}{_BY}{_LENGTH} ?(in|cm|mm)", named.get(given, given))
    if not found:
        raise OptionError(f"unknown paper {text!r}; give {PAPER_HELP}")
    short, long = sorted(float(side) / _PER_INCH[found[3]] for side in found.group(1, 2))
    if short * DPI < MIN_SIZE or long * DPI > MAX_SIZE:
        raise OptionError(
            f"the paper {text} is {short * DPI:.0f} × {long * DPI:.0f} px at {DPI} dpi; "
            f"a side must be from {MIN_SIZE} to {MAX_SIZE} px"
        )
    return short, long


def pixels_of(inches: Inches) -> tuple[int, int]:
    return round(inches[0] * DPI), round(inches[1] * DPI)


def longer_side(size: Size | None, paper: str | None = None) -> int | None:
    """In pixels; None where the picture decides."""
    if size is None:
        return max(pixels_of(parse_paper(paper))) if paper else None
    return max(size) if isinstance(size, tuple) else size


def parse_size(given: Any) -> Size:
    """From a number, a pair, or text such as 1800 or 1800x1200."""
    text = "x".join(map(str, given)) if isinstance(given, list | tuple) else str(given)
    found = re.fullmatch(rf"(\d{{1,9}})(?:\.0)?(?:{_BY}(\d{{1,9}}))?", text.strip().lower())
    if not found:
        raise OptionError(
            f"size must be a whole number from {MIN_SIZE} to {MAX_SIZE}, "
            f"or two as in 1800x1200; not {given!r}"
        )
    sides = [int(side) for side in found.groups() if side]
    for side in sides:
        check_number("size", side, MIN_SIZE, MAX_SIZE, whole=True)
    return sides[0] if len(sides) == 1 else (sides[0], sides[1])
