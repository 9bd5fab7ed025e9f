"""Data sets that have a folder of photos and caricatures for each person."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from caricato.datasets.layouts.entries import (
    RawItem,
    Split,
    Tree,
    txt_in,
)
from caricato.datasets.prepared import Kind

_WEBCARICATURE_TEST = (
    "EvaluationProtocols/FaceVerification/UnRestricted/UnRestrictedView1_DevTest.txt"
)


def _by_person(
    tree: Tree, entries: Iterator[RawItem], listed: Sequence[str] = ()
) -> Iterator[RawItem]:
    """Holds out the people that `test_people.txt` names, or else those `listed` by the set."""
    names = tree.lines("test_people.txt") or listed
    held_out = {name.lower().replace("_", " ") for name in names}
    for entry in entries:
        split: Split = "test" if entry.person in held_out else "train"
        yield replace(entry, split=split) if held_out else entry


def webcaricature(tree: Tree) -> Iterator[RawItem]:
    def entry(path: Path) -> RawItem:
        points = txt_in(tree.file(f"FacialPoints/{path.parent.name}/{path.stem}.txt"))
        kind: Kind = "caricature" if path.name[0] in "cC" else "photo"
        return RawItem(path, kind, tree.person(path), points=points)

    # After a count, each line is a name and its numbers of caricatures and photos.
    listed = [" ".join(line.split()[:-2]) for line in tree.lines(_WEBCARICATURE_TEST)[1:]]
    return _by_person(tree, map(entry, tree.under("OriginalImages")), listed)


def people(photos: str, caricatures: str, tree: Tree) -> Iterator[RawItem]:
    def entry(path: Path) -> RawItem:
        kind: Kind = "photo" if tree.key(path).startswith(f"{photos}/") else "caricature"
        points = txt_in(tree.beside(path, f"{path.stem}.txt"))
        return RawItem(path, kind, tree.person(path), points=points)

    return _by_person(tree, map(entry, tree.under(photos, caricatures)))
