"""Data sets that label the parts of a face."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from caricato.core import landmarks, parts
from caricato.core.arrays import Points
from caricato.datasets.layouts.entries import (
    RawItem,
    Split,
    Tree,
    ids_in,
    pts_in,
    split_named,
)
from caricato.datasets.prepared import read_map
from caricato.errors import DataError
from caricato.geometry import affine
from caricato.geometry.box import Box
from caricato.media.points import read_points

# LaPa's 106 points that are iBUG's 68.
_LAPA = [
    *range(0, 33, 2),
    *range(33, 38),
    *range(42, 47),
    *(51, 52, 53, 54, 58, 59, 60, 61, 62, 66, 67, 69, 70, 71, 73, 75, 76, 78, 79, 80, 82),
    *range(84, 104),
]
# In painting order. CelebAMask-HQ's left is the person's, so the image's right.
_CELEBA = {
    "skin": "skin",
    "l_ear": "background",
    "r_ear": "background",
    "nose": "nose",
    "r_brow": "left_brow",
    "l_brow": "right_brow",
    "r_eye": "left_eye",
    "l_eye": "right_eye",
    "mouth": "inner_mouth",
    "u_lip": "upper_lip",
    "l_lip": "lower_lip",
    "hair": "hair",
    "hat": "background",
}
_CELEBA_MAPPING = "CelebA-HQ-to-CelebA-mapping.txt"
_CELEBA_LAST_TRAINING = 162_770  # CelebA's later files are for validation and testing.
_JAW_SLACK = 0.03  # How far a cheek may lie beyond its landmarks, in sizes of the face.


def helen(tree: Tree) -> Iterator[RawItem]:
    def ids(name: str) -> np.ndarray:
        layers = [tree.file(f"labels/{name}/{name}_lbl{k:02}.png") for k in range(len(parts.PARTS))]
        if not all(layers):
            raise DataError("some of its label files are missing")
        return np.argmax([read_map(layer) for layer in layers if layer], 0).astype(np.uint8)

    lists = tree.lines("testing.txt") + tree.lines("tuning.txt")
    held_out = {line.replace(",", " ").split()[-1] for line in lists}
    for path in tree.under("images"):
        split: Split = "test" if path.stem in held_out else "train"
        yield RawItem(path, parts=partial(ids, path.stem), split=split)


def helen_star(tree: Tree) -> Iterator[RawItem]:
    for path in tree.pictures:
        if path.stem.lower().endswith("_image"):
            name, folders = path.stem[: -len("_image")], tree.key(path).split("/")[:-1]
            yield RawItem(
                path,
                parts=ids_in(tree.beside(path, f"{name}_label.png")),
                points=pts_in(tree.beside(path, f"{name}.pts")),
                split=split_named(folders[0]) if folders else None,
                squashed=name.startswith("squashed"),
            )


def lapa(tree: Tree) -> Iterator[RawItem]:
    def points(path: Path) -> Points:
        return read_points(path, 106)[_LAPA]

    def earless(labels: Path, marks: Path) -> np.ndarray:
        return _without_ears(read_map(labels), points(marks))

    for folder in ("train", "val", "test"):
        for path in tree.under(f"{folder}/images"):
            marks = tree.file(f"{folder}/landmarks/{path.stem}.txt")
            labels = tree.file(f"{folder}/labels/{path.stem}.png")
            yield RawItem(
                path,
                parts=partial(earless, labels, marks) if labels and marks else ids_in(labels),
                points=partial(points, marks) if marks else None,
                split=split_named(folder),
            )


def _without_ears(ids: np.ndarray, points: Points) -> np.ndarray:
    """Parts less the skin that lies below the brows and beyond the jaw line of 68 landmarks."""
    if ids.ndim != 2:
        raise DataError("its labels are not class ids")
    box, jaw = Box.around(points), points[landmarks.JAW]
    face = np.vstack([jaw, jaw[[-1, 0]] - 4 * box.matrix[:, 1]]).round().astype(np.int32)
    outside = cv2.fillPoly(np.ones(ids.shape, np.uint8), [face], 0)
    beyond = cv2.distanceTransform(outside, cv2.DIST_L2, 3) > _JAW_SLACK * box.size
    below_brows = affine.grid(ids.shape[1], len(ids), affine.invert(box.matrix))[..., 1] > -1
    return np.where((ids == parts.SKIN) & beyond & below_brows, parts.BACKGROUND, ids)


def celeba(tree: Tree) -> Iterator[RawItem]:
    def ids(name: str) -> np.ndarray:
        number = int(name)
        stem = f"CelebAMask-HQ-mask-anno/{number // 2000}/{number:05}"
        masks = {part: path for part in _CELEBA if (path := tree.file(f"{stem}_{part}.png"))}
        if "skin" not in masks:
            raise DataError("its masks are missing")
        layers = {part: np.atleast_3d(read_map(path))[..., 0] > 0 for part, path in masks.items()}
        result = np.zeros(layers["skin"].shape, np.uint8)
        for part, layer in layers.items():
            result[layer] = parts.part_id(_CELEBA[part])
        return result

    # After a heading, each line is a picture's number here, and its index and file in CelebA.
    rows = re.findall(r"^(\d+)\s+\d+\s+(\d+)\.", "\n".join(tree.lines(_CELEBA_MAPPING)), re.M)
    training = {int(own) for own, file in rows if int(file) <= _CELEBA_LAST_TRAINING}
    held_out = {int(own) for own, _ in rows} - training
    for path in tree.under("CelebA-HQ-img"):
        split: Split = "test" if path.stem.isdecimal() and int(path.stem) in held_out else "train"
        yield RawItem(path, parts=partial(ids, path.stem), split=split if rows else None)


def labelled(tree: Tree) -> Iterator[RawItem]:
    for path in tree.under("images"):
        name = Path(tree.key(path)).relative_to("images").with_suffix(".png").as_posix()
        yield RawItem(path, parts=ids_in(tree.file(f"labels/{name}")))
