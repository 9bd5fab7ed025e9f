"""What every layout is read into, and the folder that it is read from."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

import numpy as np

from caricato.core.arrays import Points
from caricato.datasets.prepared import Kind, read_map
from caricato.errors import DataError
from caricato.media.files import pictures_in, read_text, visible_files
from caricato.media.points import read_points

Split = Literal["train", "test"]


@dataclass(frozen=True)
class RawItem:
    """A picture as a data set has it. Labels load on demand, so one bad file spoils one entry."""

    image: Path
    kind: Kind = "photo"
    person: str | None = None
    parts: Callable[[], np.ndarray] | None = None
    points: Callable[[], Points] | None = None
    split: Split | None = None
    """None where the data set is not split."""
    squashed: bool = False
    label_shift: float = 0.0
    """How far right and down the parts lie of their place, as a share of the picture's sides."""
    regions: Callable[[], np.ndarray] | None = None
    """The `figures.Region` of each pixel of one person."""


class Tree:
    """A folder's files, looked up whatever the case of their names."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.pictures = pictures_in(root)
        self._files = {self.key(path): path for path in visible_files(root)}

    def key(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix().lower()

    def file(self, name: str) -> Path | None:
        return self._files.get(name.lower())

    def beside(self, path: Path, name: str) -> Path | None:
        return self.file(self.key(path.with_name(name)))

    def under(self, *folders: str) -> list[Path]:
        prefixes = tuple(f"{folder.lower()}/" for folder in folders)
        return [path for path in self.pictures if self.key(path).startswith(prefixes)]

    def lines(self, name: str) -> list[str]:
        path = self.file(name)
        lines = read_text(path, DataError).splitlines() if path else []
        return [line.strip() for line in lines if line.strip()]

    def person(self, path: Path) -> str | None:
        """The name of the folder below the top one."""
        folders = self.key(path).split("/")[1:-1]
        return folders[0].replace("_", " ") if folders else None


def ids_in(path: Path | None) -> Callable[[], np.ndarray] | None:
    return partial(read_map, path) if path else None


def pts_in(path: Path | None) -> Callable[[], Points] | None:
    """iBUG's files count pixels from 1."""
    return (lambda: read_points(path, 68) - 1) if path else None


def txt_in(path: Path | None) -> Callable[[], Points] | None:
    return partial(read_points, path, 17, 68) if path else None


def split_named(name: str) -> Split:
    return "test" if name in ("test", "val") else "train"
