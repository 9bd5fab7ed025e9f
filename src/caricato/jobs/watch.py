"""Working on each photo that arrives in a folder, until told to stop."""

from __future__ import annotations

import glob
import itertools
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from caricato.errors import ImageError, OptionError
from caricato.jobs.arrivals import Arrival, arrivals
from caricato.jobs.batch import Batch, Job, Outcome
from caricato.media import files
from caricato.media.encode import is_generated

WorkOf = Callable[[Batch], Callable[[Job, Outcome], None]]


def watch(
    folder: Path,
    output: Path,
    work_of: WorkOf,
    overwrite: bool = False,
    also_read: Sequence[Path] = (),
    stop: threading.Event | None = None,
) -> Iterator[Outcome]:
    """An outcome for each photo that is in the folder or comes later. Usage is checked at once."""
    if not os.path.isdir(folder):  # noqa: PTH112  A Path's own test can raise.
        raise OptionError(f"{folder} is not a folder, so it cannot be watched")
    if not output.is_dir() and (output.exists() or files.names_format(output.suffix)):
        raise OptionError(f"{output} names one file; to watch, give a folder")
    work_of(Batch([], "skip"))
    return _outcomes(folder, output, work_of, overwrite, also_read, stop or threading.Event())


def _outcomes(
    folder: Path,
    output: Path,
    work_of: WorkOf,
    overwrite: bool,
    also_read: Sequence[Path],
    stop: threading.Event,
) -> Iterator[Outcome]:
    owners: dict[str, Path] = {}
    accessories = {files.identity(path) for path in also_read} - {None}  # Such as the logo.
    for arrival in arrivals(folder, output, stop):
        path = arrival.path
        if files.identity(path) in accessories or is_generated(path):
            continue
        stem = output / path.relative_to(folder).with_suffix("")
        if owners.setdefault(str(stem).casefold(), path) != path:
            stem = stem.with_name(path.name)
        inputs = [*also_read, *_namesakes(path)]
        # A camera may use a name again, and the picture of the earlier photo must be kept.
        for number in itertools.count(1):
            job = Job(path, stem if number == 1 else stem.with_name(f"{stem.name} ({number})"))
            batch = Batch([job], "overwrite" if overwrite else "skip", inputs)
            [outcome] = batch.run(work_of(batch), 1)
            if outcome.error or not _of_earlier_photo(outcome, arrival):
                break
        if not (isinstance(outcome.error, ImageError) and arrival.put_off()):
            yield outcome


def _namesakes(path: Path) -> list[Path]:
    """The photos that an output could be named like, if it goes beside its input."""
    alike = path.parent.glob(f"{glob.escape(path.stem)}*")
    photos = (other for other in alike if other.suffix.lower() in files.PICTURE_SUFFIXES)
    return [other for other in photos if other.is_file() and not is_generated(other)]


def _of_earlier_photo(outcome: Outcome, arrival: Arrival) -> bool:
    """Whether every output was there before the photo came."""
    with suppress(OSError):  # A printer's program may take them away at any time.
        times = [path.stat().st_mtime for path in outcome.outputs]
        return not outcome.written and bool(times) and max(times) < arrival.since
    return False
