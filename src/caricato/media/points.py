"""Landmark files: one "x y" a line."""

from __future__ import annotations

import re
from pathlib import Path

import numpy as np

from caricato.core.arrays import Points
from caricato.errors import LandmarkError
from caricato.media.files import read_text

# What iBUG's .pts files and LaPa's files have around their points.
_WRAPPING = re.compile(r"version:.*|n_points:.*|[{}]|106")


def read_points(path: Path, *counts: int) -> Points:
    """As many finite points as one of `counts`. Blanks, a comma or a semicolon part x from y."""
    points = []
    for number, line in enumerate(read_text(path, LandmarkError).splitlines(), 1):
        fields = re.findall(r"[^\s,;]+", line)
        if not fields or _WRAPPING.fullmatch(line.strip()):
            continue
        try:
            x, y = map(float, fields)
        except ValueError:
            raise LandmarkError(
                f'{path}: line {number} should be two numbers, "x y", not {line[:40]!r}'
            ) from None
        if not np.isfinite([x, y]).all():
            raise LandmarkError(f"{path}: line {number} is not finite")
        points.append((x, y))
    if len(points) not in counts:
        count = " or ".join(map(str, counts))
        raise LandmarkError(f"{path}: expected {count} landmarks, found {len(points)}")
    return np.array(points)


def format_points(points: Points) -> bytes:
    return "".join(f"{x:.2f} {y:.2f}\n" for x, y in points).encode()
