"""Noticing the photos that arrive in a folder, and when they have stopped growing."""

from __future__ import annotations

import os
import stat
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import watchfiles

from caricato.media import files

SETTLE = 1.0
"""The seconds for which a file must stay the same before it is read."""
PATIENCE = 15.0
"""The seconds for which a file that is cut off may stay so before it counts as bad."""
_TICK = 0.25
_RESCAN = 3.0  # Network drives tell of no changes, so the folder is also listed this often.
_BLANK_TAIL = 4096


@dataclass
class Arrival:
    path: Path
    version: tuple[int, int]
    """The file's size, and the time of its last change."""
    since: float
    """When this version came, in seconds since the epoch."""
    due: float | None
    """When to read it, by the monotonic clock; None once it is dealt with."""
    deadline: float
    """When patience with it ends."""

    def put_off(self) -> bool:
        """Gives a file that looks unfinished more time. False if it has had enough."""
        self.due = self.deadline if time.monotonic() < self.deadline else None
        return self.due is not None


def arrivals(folder: Path, output: Path, stop: threading.Event) -> Iterator[Arrival]:
    """The photos in and below a folder, oldest first, and then each new or changed one."""
    known: dict[Path, Arrival] = {}
    listed = None
    for changed in _ticks(folder, stop):
        if changed or listed is None or time.monotonic() > listed + _RESCAN:
            found = _photos(folder, output)
            known = {
                path: _arrival(path, status, known.get(path), listed is None)
                for path, status in found.items()
            }
            listed = time.monotonic()
        due = [one for one in known.values() if one.due is not None and one.due <= time.monotonic()]
        for arrival in sorted(due, key=lambda one: one.since):
            if stop.is_set():
                return
            if _ready(arrival):
                arrival.due = None
                yield arrival


def _ticks(folder: Path, stop: threading.Event) -> Iterator[bool]:
    """Several times a second, whether the system told of a change in the folder."""
    tick = round(1000 * _TICK)
    # watchfiles gives up at a name that is not UTF-8, and when the system has no watches left.
    with suppress(RuntimeError, OSError):
        for changes in watchfiles.watch(
            folder,
            watch_filter=None,
            debounce=tick,
            rust_timeout=tick,
            yield_on_timeout=True,
            stop_event=stop,
        ):
            yield bool(changes)
    while not stop.wait(_TICK):
        yield False


def _photos(folder: Path, output: Path) -> dict[Path, os.stat_result]:
    """Going by endings passes over RAW files, and the names that downloads have until whole."""
    root, outputs = folder.resolve(), output.resolve()
    own = folder / outputs.relative_to(root) if root in outputs.parents else None
    found = {}
    for path in files.pictures_in(folder):
        with suppress(OSError):  # It is gone again.
            if stat.S_ISREG((status := path.stat()).st_mode) and own not in path.parents:
                found[path] = status
    return found


def _version(status: os.stat_result) -> tuple[int, int]:
    return status.st_size, status.st_mtime_ns


def _arrival(path: Path, status: os.stat_result, before: Arrival | None, first: bool) -> Arrival:
    if before and before.version == _version(status):
        return before
    # A camera's clock may be ahead, and the file system's own time for a file is not.
    since = min(status.st_mtime, status.st_ctime) if first else time.time()
    now = time.monotonic()
    return Arrival(path, _version(status), since, now + SETTLE, now + PATIENCE)


def _ready(arrival: Arrival) -> bool:
    """Some programs give a file its full size at once, as zeros, and a JPEG decodes even so."""
    try:
        if _version(arrival.path.stat()) != arrival.version:
            return False
        with arrival.path.open("rb") as file:
            file.seek(max(arrival.version[0] - _BLANK_TAIL, 0))
            finished = any(file.read())
    except FileNotFoundError:
        return False
    except OSError:  # Windows locks a file while it is written.
        finished = False
    return finished or not arrival.put_off()
