"""The folder layouts of public data sets, and of plain folders, read into one kind of entry."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from caricato.datasets.layouts import by_person, ccp, face_parts
from caricato.datasets.layouts.entries import RawItem, Split, Tree, pts_in, txt_in
from caricato.datasets.prepared import Credit
from caricato.errors import DataError

__all__ = ["LAYOUTS", "RawItem", "Split", "own_credit", "read_layout"]


@dataclass(frozen=True)
class FolderLayout:
    credit: Credit
    fits: Callable[[Tree], bool]
    entries: Callable[[Tree], Iterator[RawItem]]


def _plain(tree: Tree) -> Iterator[RawItem]:
    for path in tree.pictures:
        points = pts_in(tree.beside(path, f"{path.stem}.pts"))
        yield RawItem(path, points=points or txt_in(tree.beside(path, f"{path.stem}.txt")))


def _research(name: str) -> Credit:
    return Credit(name, "research only, no commercial use", commercial=False)


_OWN = Credit("own pictures", "as their owner allows", commercial=None)


def own_credit(name: str | None, research_only: bool) -> Credit:
    """The credit for folders whose layout does not tell where they came from."""
    name = name or _OWN.name
    return _research(name) if research_only else replace(_OWN, name=name)


# The first that fits a folder is taken.
LAYOUTS = {
    "webcaricature": FolderLayout(
        _research("WebCaricature (Huo et al. 2018)"),
        lambda tree: bool(tree.under("OriginalImages")),
        by_person.webcaricature,
    ),
    "cavi": FolderLayout(
        _research("CaVI (Garg et al. 2018)"),
        lambda tree: bool(tree.under("Caricature") and tree.under("Real")),
        partial(by_person.people, "real", "caricature"),
    ),
    "helen": FolderLayout(
        _research("HELEN (Le et al. 2012; labels by Smith et al. 2013)"),
        lambda tree: any(path.name.endswith("_lbl00.png") for path in tree.under("labels")),
        face_parts.helen,
    ),
    "helen-star": FolderLayout(
        _research("HELEN* (Le et al. 2012; labels by Lin et al. 2019; points by iBUG)"),
        lambda tree: any(path.name.lower().endswith("_label.png") for path in tree.pictures),
        face_parts.helen_star,
    ),
    "ccp": FolderLayout(_research("Clothing Co-Parsing (Yang et al. 2014)"), ccp.fits, ccp.entries),
    "lapa": FolderLayout(
        _research("LaPa (Liu et al. 2020)"),
        lambda tree: bool(tree.under("train/labels", "val/labels", "test/labels")),
        face_parts.lapa,
    ),
    "celebamask": FolderLayout(
        _research("CelebAMask-HQ (Lee et al. 2020)"),
        lambda tree: bool(tree.under("CelebA-HQ-img")),
        face_parts.celeba,
    ),
    "people": FolderLayout(
        _OWN,
        lambda tree: bool(tree.under("photos", "caricatures")),
        partial(by_person.people, "photos", "caricatures"),
    ),
    "labelled": FolderLayout(
        _OWN, lambda tree: bool(tree.under("images") and tree.under("labels")), face_parts.labelled
    ),
    "plain": FolderLayout(_OWN, lambda tree: True, _plain),
}


def read_layout(root: Path) -> tuple[str, list[RawItem]]:
    """The name of a folder's layout, and its entries."""
    tree = Tree(root)
    if not tree.pictures:
        raise DataError(f"{root}: not a folder with pictures")
    name = next(name for name, layout in LAYOUTS.items() if layout.fits(tree))
    return name, list(LAYOUTS[name].entries(tree))
