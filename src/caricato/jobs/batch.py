"""Many inputs at once: where each output goes, and carrying on past a bad file."""

# A Path's own tests raise where a file is closed to us, and that must not end a batch.
# ruff: noqa: PTH110, PTH112, PTH113

from __future__ import annotations

import os
import threading
from collections import Counter, deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from os.path import exists, isdir, isfile
from pathlib import Path
from typing import Any, Literal

from caricato.errors import CaricatoError, ImageError, OptionError, OutputError, naming
from caricato.media import files
from caricato.media.encode import is_generated
from caricato.media.images import is_picture

Existing = Literal["refuse", "overwrite", "skip"]


@dataclass(frozen=True)
class Job:
    source: Path
    stem: Path
    """The output's path, less its ending."""
    suffix: str | None = None
    """The ending, where the user named the file."""

    def output(self, tag: str, suffix: str) -> Path:
        return self.stem.with_name(f"{self.stem.name}{tag}{self.suffix or suffix}")


@dataclass
class Outcome:
    source: Path
    outputs: list[Path] = field(default_factory=list)
    faces: list[dict[str, Any]] = field(default_factory=list)
    error: CaricatoError | None = None
    written: int = 0


def plan(
    inputs: Sequence[Path], output: Path, suffixes: Collection[str], videos: bool = False
) -> list[Job]:
    """A job for each file given or found. `output` is a file if it ends in one of `suffixes`."""
    suffix = "" if isdir(output) else output.suffix.lower()
    named = suffix in suffixes
    if suffix and not named and files.names_format(suffix):
        raise OptionError(
            f"{output}: {suffix} is not written; the endings are {', '.join(suffixes)}"
        )
    if named and (len(inputs) > 1 or isdir(inputs[0])):
        raise OptionError(f"{output} names one file; for several inputs, give a folder")
    if named:
        return [Job(inputs[0], output.with_suffix(""), output.suffix)]
    places: dict[Path, Path] = {}
    for given in inputs:
        found = _search(given, output, videos) if isdir(given) else []
        for source in found or [given]:
            places.setdefault(source, source.relative_to(given) if found else Path(source.name))
    # What would share an output keeps its extension, and then its folder's name too.
    stems = {
        source: place.with_name(place.stem) if place.name else Path("_")
        for source, place in places.items()
    }
    for longer in (
        lambda source: places[source],
        lambda source: source.resolve().parent.name / places[source],
    ):
        taken = Counter(str(stem).casefold() for stem in stems.values())
        stems = {
            s: longer(s) if taken[str(stem).casefold()] > 1 else stem for s, stem in stems.items()
        }
    return [Job(source, output / stem) for source, stem in stems.items()]


def _search(folder: Path, output: Path, videos: bool) -> list[Path]:
    """A folder's pictures, less what an earlier run wrote into it, and folders that won't open."""
    known = files.PICTURE_SUFFIXES | (files.VIDEO_SUFFIXES if videos else set())
    closed: list[Path] = []
    found = files.visible_files(folder, lambda error: closed.append(Path(error.filename)))
    found = [path for path in found if isfile(path) or not exists(path)]  # A pipe would block.
    if (within := files.identity(output)) == files.identity(folder):
        found = [path for path in found if not is_generated(path)]
    elif within is not None:
        below = {parent for path in found for parent in path.relative_to(folder).parents}
        outputs = [folder / place for place in below if files.identity(folder / place) == within]
        found = [path for path in found if not any(map(path.is_relative_to, outputs))]
    return [path for path in found if path.suffix.lower() in known or is_picture(path)] + closed


@contextmanager
def _any_failure() -> Iterator[None]:
    """Makes every failure one of ours, so that it costs one input and not the batch."""
    try:
        yield
    except CaricatoError:
        raise
    except MemoryError:
        raise CaricatoError("there is not enough memory for it") from None
    except Exception as error:
        unforeseen = f"failed with {type(error).__name__}: {' '.join(str(error).split())}"
        raise CaricatoError(getattr(error, "strerror", None) or unforeseen) from error


class Batch:
    """Runs jobs and guards their outputs."""

    def __init__(
        self, jobs: Sequence[Job], existing: Existing, also_read: Iterable[Path] = ()
    ) -> None:
        self.jobs, self.existing = jobs, existing
        self._inputs = {
            files.identity(path) for path in [*(job.source for job in jobs), *also_read]
        }
        self._inputs.discard(None)
        self._owners: dict[str, Path] = {}
        self._lock = threading.Lock()
        self.stopping = threading.Event()

    def needed(self, outcome: Outcome, paths: Sequence[Path]) -> list[Path]:
        """Claims an input's outputs and returns those still to be written."""
        for path in paths:
            with self._lock:
                owner = self._owners.setdefault(str(path).casefold(), outcome.source)
            if owner != outcome.source:
                raise OutputError(f"{path} is already the output of {owner}")
            if files.identity(path) in self._inputs:
                raise OutputError(
                    f"{path} is an input, which is never replaced; choose another output"
                )
            if self.existing == "refuse" and os.path.lexists(path):
                raise OutputError(f"{path} already exists; use --overwrite or --skip-existing")
        kept = [path for path in paths if self.existing == "skip" and os.path.lexists(path)]
        outcome.outputs += kept
        return [path for path in paths if path not in kept]

    def write(self, outcome: Outcome, path: Path, content: bytes) -> None:
        if not self.stopping.is_set():
            files.write_bytes(path, content, self.existing == "overwrite")
            outcome.outputs.append(path)
            outcome.written += 1

    def run(self, work: Callable[[Job, Outcome], None], workers: int) -> Iterator[Outcome]:
        """Outcomes in the jobs' order. While one job decodes or encodes, another can draw."""

        def attempt(job: Job) -> Outcome:
            outcome = Outcome(job.source)
            try:
                with naming(job.source), _any_failure():
                    if isdir(job.source):
                        os.scandir(job.source).close()  # It may be closed to us, and not empty.
                        raise ImageError("no pictures in this folder")
                    work(job, outcome)
            except CaricatoError as error:
                outcome.error = error.with_traceback(None)
            return outcome

        if workers == 1 or len(self.jobs) == 1:
            yield from map(attempt, self.jobs)
            return
        with ThreadPoolExecutor(workers) as pool:
            pending: deque[Future[Outcome]] = deque()
            try:
                for job in self.jobs:
                    pending.append(pool.submit(attempt, job))
                    if len(pending) > 2 * workers:
                        yield pending.popleft().result()
                while pending:
                    yield pending.popleft().result()
            finally:
                self.stopping.set()
                pool.shutdown(cancel_futures=True)
