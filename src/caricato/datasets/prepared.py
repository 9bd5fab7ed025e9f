"""A prepared set: pictures of one size range and their labels, listed in `prepared.json`."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import asdict, astuple, dataclass, replace
from pathlib import Path
from typing import Any, Literal

import numpy as np
from PIL import Image

from caricato.core.arrays import Pixels, Points
from caricato.core.formats import VERSIONS, check_version
from caricato.errors import DataError, naming
from caricato.geometry.box import Box
from caricato.media.files import write_bytes

INDEX = "prepared.json"
Kind = Literal["photo", "caricature", "faceless"]


@dataclass(frozen=True)
class Credit:
    """Where pictures came from, and what may be done with weights trained on them."""

    name: str
    terms: str
    commercial: bool | None
    """None where the terms are the user's to know."""


@dataclass(frozen=True)
class FaceLabel:
    """One face of a picture."""

    box: Box
    points: Points | None = None
    origin: Literal["given", "teacher", "reader"] = "teacher"
    """`given` is the data set's own label; the others are model-labelled."""
    score: float = 1.0


@dataclass(frozen=True)
class Item:
    image: Path
    kind: Kind
    name: str
    person: str | None = None
    faces: tuple[FaceLabel, ...] = ()
    """The picture's subject comes first, and `parts` is that face's."""
    given_points: Points | None = None
    """The data set's own 17 or 68 landmarks."""
    parts: Path | None = None
    given_parts: bool = False
    outline: Path | None = None
    squashed: bool = False
    """The picture's aspect was changed, so its shapes are not the person's."""
    figures: Path | None = None
    """Two channels, the owner and the region of each pixel; see `datasets.figures`."""
    given_figures: bool = False

    def pixels(self) -> Pixels:
        return read_map(self.image)

    @property
    def points(self) -> Points | None:
        return self.faces[0].points if self.faces else None


@dataclass(frozen=True)
class Prepared:
    items: list[Item]
    credits: list[Credit]

    def save(self, folder: Path) -> None:
        index = {
            "format": VERSIONS["prepared set"],
            "credits": [asdict(credit) for credit in self.credits],
            "items": [vars(item) for item in self.items],
        }

        def plain(value: Any) -> Any:
            if isinstance(value, Path):
                return value.relative_to(folder).as_posix()
            if isinstance(value, FaceLabel):
                return vars(value) | {"box": np.array(astuple(value.box))}
            return value.astype(float).round(3).tolist()

        write_bytes(folder / INDEX, json.dumps(index, default=plain).encode(), overwrite=True)


def read_map(path: Path) -> np.ndarray:
    """A file's stored values: the ids of a label map, or a prepared picture's pixels."""
    with Image.open(path) as image:
        return np.asarray(image)


def load_prepared(folders: Iterable[Path], faceless: bool = False) -> Prepared:
    """The sets' items, which all have a face unless those that are `faceless` are asked for."""
    items: list[Item] = []
    credits: list[Credit] = []
    for folder in folders:
        with naming(folder):
            try:
                index = json.loads((folder / INDEX).read_bytes())
                check_version("prepared set", index, DataError)
                items += [_item(stored, folder) for stored in index["items"]]
                credits += [Credit(**credit) for credit in index["credits"]]
            except OSError as error:
                raise DataError("not a prepared set; make one with `caricato prepare`") from error
            except (ValueError, KeyError, TypeError, AttributeError) as error:
                raise DataError(f"{INDEX} is damaged ({error})") from error
    items = [item for item in items if faceless or item.kind != "faceless"]
    return Prepared(items, list(dict.fromkeys(credits)))


def _item(stored: dict[str, Any], folder: Path) -> Item:
    def array(points: list[list[float]] | None) -> Points | None:
        return None if points is None else np.array(points)

    names = ("image", "parts", "outline", "figures")  # Version 1 has no figures.
    files = {key: folder / stored[key] for key in names if stored.get(key)}
    faces = tuple(
        FaceLabel(Box(*face["box"]), array(face["points"]), face["origin"], face["score"])
        for face in stored["faces"]
    )
    item = Item(**stored | files)
    return replace(item, faces=faces, given_points=array(stored["given_points"]))
