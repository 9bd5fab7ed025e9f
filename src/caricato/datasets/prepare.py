"""Turning folders of any known layout into one prepared set."""

from __future__ import annotations

import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from PIL import Image

from caricato.core import parts
from caricato.datasets.figures import one_person
from caricato.datasets.labelling import Labeller, beside, save_map
from caricato.datasets.layouts import LAYOUTS, RawItem, Split, read_layout
from caricato.datasets.layouts.entries import split_named
from caricato.datasets.prepared import INDEX, Credit, Item, Kind, Prepared, load_prepared
from caricato.errors import CaricatoError, DataError, OutputError
from caricato.geometry import affine
from caricato.media.files import building
from caricato.media.images import flatten, read_image

LONGEST_SIDE = 768


@dataclass
class Report:
    layouts: dict[Path, str] = field(default_factory=dict)
    kept: int = 0
    skipped: list[tuple[Path, str]] = field(default_factory=list)
    """Each picture left out, and why."""


def prepare(
    sources: Sequence[Path],
    output: Path,
    label: Labeller,
    split: Split = "train",
    kind: Kind | None = None,
    credit: Credit | None = None,
    track: Callable[[Sequence[Any]], Iterable[Any]] = iter,
    label_shift: float = 0.0,
) -> Report:
    """Copies, scales and labels the pictures of `sources`, which may be prepared sets themselves.

    `kind`, `credit` and `label_shift` stand in for what a folder cannot say of itself.
    """
    if any(output.resolve().is_relative_to(source.resolve()) for source in sources):
        raise OutputError(f"{output}: lies inside a source; choose a folder beside it")
    report, credits = Report(), list[Credit]()

    def told(entry: RawItem) -> RawItem:
        return replace(entry, kind=kind or entry.kind, label_shift=label_shift)

    jobs = [
        job for source in sources for job in _jobs(source, split, told, credit, credits, report)
    ]
    with building(output) as folder:
        items = []
        for number, (path, make) in enumerate(track(jobs)):
            try:
                item = make(folder / f"{number:06}.jpg")
            except (CaricatoError, OSError, ValueError) as error:
                report.skipped.append((path, str(error).removeprefix(f"{path}: ")))
                continue
            if item.kind != "faceless":
                item = label(item)
            if item.faces or item.kind == "faceless":
                items.append(item)
            else:
                report.skipped.append((path, "no face found"))
        if not items:
            reason = f": {report.skipped[0][1]}" if report.skipped else ""
            raise DataError(f"no picture could be prepared{reason}")
        Prepared(items, list(dict.fromkeys(credits))).save(folder)
    report.kept = len(items)
    return report


def _jobs(
    source: Path,
    split: Split,
    told: Callable[[RawItem], RawItem],
    own: Credit | None,
    credits: list[Credit],
    report: Report,
) -> Iterator[tuple[Path, Callable[[Path], Item]]]:
    if (source / INDEX).exists():
        _check_split(source, split, is_split=False)
        prepared = load_prepared([source], faceless=True)
        report.layouts[source] = "prepared"
        credits += prepared.credits
        yield from ((item.image, partial(_copy, item)) for item in prepared.items)
        return
    report.layouts[source], entries = read_layout(source)
    _check_split(source, split, any(entry.split for entry in entries))
    known = LAYOUTS[report.layouts[source]].credit
    credits.append(own if own and known.commercial is None else known)
    for entry in entries:
        if entry.split in (None, split):
            yield entry.image, partial(_convert, told(entry))
        else:
            report.skipped.append((entry.image, f"in the {entry.split} split"))


def _check_split(source: Path, split: Split, is_split: bool) -> None:
    """The pictures of an unsplit folder are those trained on, unless its name holds them out."""
    if split == "test" and not is_split and split_named(source.resolve().name.lower()) != "test":
        raise DataError(
            f"{source}: has no test split, so these would be its training pictures; "
            "add the data set's list of test pictures, or leave out --split to take them all"
        )


def _copy(item: Item, path: Path) -> Item:
    copy = replace(item, image=shutil.copyfile(item.image, path), parts=None, figures=None)
    if item.parts and item.given_parts:
        copy = replace(copy, parts=shutil.copyfile(item.parts, beside(copy, "parts")))
    if item.outline:
        copy = replace(copy, outline=shutil.copyfile(item.outline, beside(copy, "outline")))
    if item.figures and item.given_figures:
        copy = replace(copy, figures=shutil.copyfile(item.figures, beside(copy, "figures")))
    return copy


def _convert(entry: RawItem, path: Path) -> Item:
    original = flatten(read_image(entry.image))
    image, matrix = affine.rescale(original, min(1, LONGEST_SIDE / max(original.shape)))
    height, width = image.shape[:2]
    if entry.parts and entry.label_shift:  # Ids cannot move by part of a pixel; the picture can.
        shift = affine.shifting(entry.label_shift * width, entry.label_shift * height)
        image = affine.transform(image, affine.invert(shift), (width, height), cv2.INTER_LANCZOS4)
        matrix = affine.chain(matrix, shift)
    item = Item(path, entry.kind, entry.image.stem, entry.person, squashed=entry.squashed)

    def fitted(ids: np.ndarray, suffix: str) -> Path:
        if abs(ids.shape[1] * height / (ids.shape[0] * width) - 1) > 0.02:
            raise DataError("its labels and the picture differ in shape")
        ids = cv2.resize(ids.astype("u1"), (width, height), interpolation=cv2.INTER_NEAREST_EXACT)
        return save_map(ids, beside(item, suffix))

    if entry.points:
        item = replace(item, given_points=affine.apply(matrix, entry.points()))
    if entry.parts:
        ids = entry.parts()
        if ids.ndim != 2 or ids.max() >= len(parts.PARTS):
            raise DataError(f"its labels are not class ids from 0 to {len(parts.PARTS) - 1}")
        item = replace(item, parts=fitted(ids, "parts"), given_parts=True)
    if entry.regions:
        found = fitted(one_person(entry.regions()), "figures")
        item = replace(item, figures=found, given_figures=True)
    Image.fromarray(image).save(path, quality=96, subsampling=0)
    return item
