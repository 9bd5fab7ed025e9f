"""From a labelled photo set to a labelled caricature set, by shape and texture adaptation."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator
from PIL import Image

from caricato.core import parts
from caricato.core.arrays import Pixels, Points
from caricato.datasets.labelling import beside, save_map
from caricato.datasets.prepared import Credit, FaceLabel, Item, Prepared, load_prepared, read_map
from caricato.engine.outlines import as_drawn
from caricato.errors import DataError
from caricato.faces.face import likeliest
from caricato.geometry import affine, lens
from caricato.geometry.box import Box
from caricato.geometry.view import View
from caricato.geometry.warp import Warp
from caricato.media.files import building
from caricato.media.sheets import tile
from caricato.papers.parsing.shape_sets import CLUSTERS
from caricato.papers.parsing.warper_task import WarperTask

SIDE = 256
Texture = Callable[[Pixels, Points, Item, np.ndarray, Generator], Pixels]
"""Takes a picture, its landmarks, the photo that it shows, and each pixel's place in that."""


@dataclass(frozen=True)
class Adaptations:
    warper: WarperTask | None
    texture: Texture | None
    credits: list[Credit]
    outlined: bool = False
    """Whether the texture draws the features anew, so that their labels must follow."""


def synthesize(
    data: Sequence[Path],
    output: Path,
    adaptations: Adaptations,
    copies: int = 1,
    seed: int = 0,
    track: Callable[[Sequence[Any]], Iterable[Any]] = iter,
) -> int:
    """Writes a prepared set, with `preview.jpg` in it, and returns its size."""
    source = load_prepared(data)
    photos = [item for item in source.items if item.given_parts and item.points is not None]
    if not photos:
        raise DataError("there are no pictures with their parts labelled")
    with building(output) as folder:
        items = [
            _adapt(
                photo,
                folder / f"{number:06}.jpg",
                adaptations,
                np.random.default_rng([seed, number]),
            )
            for number, photo in enumerate(track(photos * copies))
        ]
        Prepared(items, list(dict.fromkeys(source.credits + adaptations.credits))).save(folder)
        shown = [
            (item.pixels(), parts.PALETTE[read_map(beside(item, "parts"))]) for item in items[:16]
        ]
        Image.fromarray(tile([x for pair in shown for x in pair], columns=8)).save(
            folder / "preview.jpg"
        )
    return len(items)


def _adapt(photo: Item, path: Path, adaptations: Adaptations, rng: Generator) -> Item:
    """Image, labels and landmarks all go through the one warp."""
    assert photo.parts and photo.points is not None
    view = View.square(photo.faces[0].box, SIDE)
    rays, points = affine.grid(SIDE, SIDE), view.locate(photo.points)
    if adaptations.warper:
        rays = adaptations.warper.rays(photo.points, int(rng.integers(CLUSTERS)), SIDE)
        points = Warp(rays - affine.grid(SIDE, SIDE), affine.shifting(0, 0)).forward(points)
    where = affine.apply(view.matrix, rays).astype(np.float32)
    image = affine.sample(photo.pixels(), where, view.scale)
    if adaptations.texture:
        image = adaptations.texture(image, points, photo, where, rng)
    ids = read_map(photo.parts)
    image[~affine.falls_on(ids, where)] = lens.FILL
    Image.fromarray(image).save(path, quality=96, subsampling=0)
    adapted = adaptations.warper or adaptations.texture
    mark = FaceLabel(Box.around(points), points, photo.faces[0].origin)
    item = Item(
        path, "caricature" if adapted else "photo", photo.name, faces=(mark,), given_parts=True
    )
    one_hot = np.eye(len(parts.PARTS), dtype=np.float32)[ids]
    ids = likeliest(one_hot, where)
    if adaptations.outlined:
        ids = as_drawn(ids, mark.box.size)
    return replace(item, parts=save_map(ids, beside(item, "parts")))
