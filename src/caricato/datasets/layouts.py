"""The folder layouts of public data sets, and of plain folders, read into one kind of entry."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal

import numpy as np

from caricato.core import parts
from caricato.core.arrays import Points
from caricato.core.errors import DataError
from caricato.datasets.prepared import Credit, Kind, read_map
from caricato.media.files import pictures_in, read_text, visible_files
from caricato.media.points import read_points

Split = Literal["train", "test"]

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


@dataclass(frozen=True)
class Entry:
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


@dataclass(frozen=True)
class Layout:
    credit: Credit
    fits: Callable[[_Tree], bool]
    entries: Callable[[_Tree], Iterator[Entry]]


class _Tree:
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


def _ids(path: Path | None) -> Callable[[], np.ndarray] | None:
    return partial(read_map, path) if path else None


def _pts(path: Path | None) -> Callable[[], Points] | None:
    """iBUG's files count pixels from 1."""
    return (lambda: read_points(path, 68) - 1) if path else None


def _txt(path: Path | None) -> Callable[[], Points] | None:
    return partial(read_points, path, 17, 68) if path else None


def _split(name: str) -> Split:
    return "test" if name in ("test", "val") else "train"


def _by_person(tree: _Tree, entries: Iterator[Entry]) -> Iterator[Entry]:
    """Holds out the people that `test_people.txt` names."""
    held_out = {name.lower().replace("_", " ") for name in tree.lines("test_people.txt")}
    for entry in entries:
        split: Split = "test" if entry.person in held_out else "train"
        yield replace(entry, split=split) if held_out else entry


def _webcaricature(tree: _Tree) -> Iterator[Entry]:
    def entry(path: Path) -> Entry:
        points = _txt(tree.file(f"FacialPoints/{path.parent.name}/{path.stem}.txt"))
        kind: Kind = "caricature" if path.name[0] in "cC" else "photo"
        return Entry(path, kind, tree.person(path), points=points)

    return _by_person(tree, map(entry, tree.under("OriginalImages")))


def _people(photos: str, caricatures: str, tree: _Tree) -> Iterator[Entry]:
    def entry(path: Path) -> Entry:
        kind: Kind = "photo" if tree.key(path).startswith(f"{photos}/") else "caricature"
        points = _txt(tree.beside(path, f"{path.stem}.txt"))
        return Entry(path, kind, tree.person(path), points=points)

    return _by_person(tree, map(entry, tree.under(photos, caricatures)))


def _helen(tree: _Tree) -> Iterator[Entry]:
    def ids(name: str) -> np.ndarray:
        layers = [tree.file(f"labels/{name}/{name}_lbl{k:02}.png") for k in range(len(parts.PARTS))]
        if not all(layers):
            raise DataError("some of its label files are missing")
        return np.argmax([read_map(layer) for layer in layers if layer], 0).astype(np.uint8)

    lists = tree.lines("testing.txt") + tree.lines("tuning.txt")
    held_out = {line.replace(",", " ").split()[-1] for line in lists}
    for path in tree.under("images"):
        split: Split = "test" if path.stem in held_out else "train"
        yield Entry(path, parts=partial(ids, path.stem), split=split)


def _helen_star(tree: _Tree) -> Iterator[Entry]:
    for path in tree.pictures:
        if path.stem.lower().endswith("_image"):
            name, folders = path.stem[: -len("_image")], tree.key(path).split("/")[:-1]
            yield Entry(
                path,
                parts=_ids(tree.beside(path, f"{name}_label.png")),
                points=_pts(tree.beside(path, f"{name}.pts")),
                split=_split(folders[0]) if folders else None,
                squashed=name.startswith("squashed"),
            )


def _lapa(tree: _Tree) -> Iterator[Entry]:
    def points(path: Path) -> Points:
        return read_points(path, 106)[_LAPA]

    for folder in ("train", "val", "test"):
        for path in tree.under(f"{folder}/images"):
            marks = tree.file(f"{folder}/landmarks/{path.stem}.txt")
            yield Entry(
                path,
                parts=_ids(tree.file(f"{folder}/labels/{path.stem}.png")),
                points=partial(points, marks) if marks else None,
                split=_split(folder),
            )


def _celeba(tree: _Tree) -> Iterator[Entry]:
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

    return (Entry(path, parts=partial(ids, path.stem)) for path in tree.under("CelebA-HQ-img"))


def _labelled(tree: _Tree) -> Iterator[Entry]:
    for path in tree.under("images"):
        name = Path(tree.key(path)).relative_to("images").with_suffix(".png").as_posix()
        yield Entry(path, parts=_ids(tree.file(f"labels/{name}")))


def _plain(tree: _Tree) -> Iterator[Entry]:
    for path in tree.pictures:
        points = _pts(tree.beside(path, f"{path.stem}.pts"))
        yield Entry(path, points=points or _txt(tree.beside(path, f"{path.stem}.txt")))


def _research(name: str) -> Credit:
    return Credit(name, "research only, no commercial use", commercial=False)


_OWN = Credit("own pictures", "as their owner allows", commercial=None)


def own_credit(name: str | None, research_only: bool) -> Credit:
    """The credit for folders whose layout does not tell where they came from."""
    name = name or _OWN.name
    return _research(name) if research_only else replace(_OWN, name=name)


# The first that fits a folder is taken.
LAYOUTS = {
    "webcaricature": Layout(
        _research("WebCaricature (Huo et al. 2018)"),
        lambda tree: bool(tree.under("OriginalImages")),
        _webcaricature,
    ),
    "cavi": Layout(
        _research("CaVI (Garg et al. 2018)"),
        lambda tree: bool(tree.under("Caricature") and tree.under("Real")),
        partial(_people, "real", "caricature"),
    ),
    "helen": Layout(
        _research("HELEN (Le et al. 2012; labels by Smith et al. 2013)"),
        lambda tree: any(path.name.endswith("_lbl00.png") for path in tree.under("labels")),
        _helen,
    ),
    "helen-star": Layout(
        _research("HELEN* (Le et al. 2012; labels by Lin et al. 2019; points by iBUG)"),
        lambda tree: any(path.name.lower().endswith("_label.png") for path in tree.pictures),
        _helen_star,
    ),
    "lapa": Layout(
        _research("LaPa (Liu et al. 2020)"),
        lambda tree: bool(tree.under("train/labels", "val/labels", "test/labels")),
        _lapa,
    ),
    "celebamask": Layout(
        _research("CelebAMask-HQ (Lee et al. 2020)"),
        lambda tree: bool(tree.under("CelebA-HQ-img")),
        _celeba,
    ),
    "people": Layout(
        _OWN,
        lambda tree: bool(tree.under("photos", "caricatures")),
        partial(_people, "photos", "caricatures"),
    ),
    "labelled": Layout(
        _OWN, lambda tree: bool(tree.under("images") and tree.under("labels")), _labelled
    ),
    "plain": Layout(_OWN, lambda tree: True, _plain),
}


def read_layout(root: Path) -> tuple[str, list[Entry]]:
    """The name of a folder's layout, and its entries."""
    tree = _Tree(root)
    if not tree.pictures:
        raise DataError(f"{root}: not a folder with pictures")
    name = next(name for name, layout in LAYOUTS.items() if layout.fits(tree))
    return name, list(LAYOUTS[name].entries(tree))
