"""Clothing Co-Parsing, with its 59 classes merged into six."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from caricato.datasets.figures import Region
from caricato.datasets.layouts.entries import RawItem, Tree, split_named
from caricato.datasets.prepared import read_map
from caricato.errors import DataError

# Its background, skin, hair, hat, glasses and clothes.
_REGIONS = np.array(
    [Region.NONE, Region.BARE, Region.HAIR, Region.HEADWEAR, Region.HEADWEAR, Region.CLOTHES], "u1"
)
_FOLDERS = ("", "train/", "test/")


def fits(tree: Tree) -> bool:
    """Its files have four-digit names, and its ids stop short of a labelled face's nose."""
    labels = tree.under(*(f"{folder}labels" for folder in _FOLDERS))
    if not labels or not all(len(path.stem) == 4 and path.stem.isdecimal() for path in labels):
        return False
    try:
        return bool(read_map(labels[0]).max() == len(_REGIONS) - 1)
    except OSError:
        return False


def entries(tree: Tree) -> Iterator[RawItem]:
    for folder in _FOLDERS:
        for path in tree.under(f"{folder}images"):
            labels = tree.file(f"{folder}labels/{path.stem}.png")
            yield RawItem(
                path,
                regions=partial(_regions, labels) if labels else None,
                split=split_named(folder[:-1]) if folder else None,
            )


def _regions(path: Path) -> np.ndarray:
    ids = read_map(path)
    if ids.ndim != 2 or ids.max() >= len(_REGIONS):
        raise DataError(f"its labels are not class ids from 0 to {len(_REGIONS) - 1}")
    return _REGIONS[ids]
