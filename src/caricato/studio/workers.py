"""Running slow jobs in threads: in the order asked, a few at once, and within a pixel budget."""

from __future__ import annotations

import asyncio
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from starlette.types import Receive

from caricato.core.cancel import cancelled_by, stop_if_cancelled
from caricato.core.threads import usable_cores

T = TypeVar("T")
MOST_JOBS = 4
MOST_PIXELS = 128_000_000
"""Of all running jobs together, read and drawn. A larger job runs alone."""


@dataclass(eq=False)
class _Turn:
    pixels: int
    abandoned: threading.Event = field(default_factory=threading.Event)
    ready: asyncio.Event = field(default_factory=asyncio.Event)


class Workers:
    def __init__(self, count: int | None = None) -> None:
        self._count = count or min(usable_cores(), MOST_JOBS)
        self._waiting: deque[_Turn] = deque()
        self._running: set[_Turn] = set()

    async def run(self, receive: Receive, pixels: int, job: Callable[[], T]) -> T:
        """The job's result. It is cancelled if its client leaves, which `receive` tells.

        The request's body must have been read.
        """
        turn = _Turn(pixels)
        self._waiting.append(turn)
        self._admit()
        watching = asyncio.create_task(_watch(receive, turn))
        try:
            await turn.ready.wait()
            with cancelled_by(turn.abandoned):
                stop_if_cancelled()
                return await asyncio.to_thread(job)
        finally:
            watching.cancel()
            turn.abandoned.set()  # A job outlives this only when the server is stopped.
            (self._running if turn in self._running else self._waiting).remove(turn)
            self._admit()

    def _admit(self) -> None:
        while self._waiting and len(self._running) < self._count:
            in_work = sum(turn.pixels for turn in self._running)
            if self._running and in_work + self._waiting[0].pixels > MOST_PIXELS:
                return
            self._running.add(turn := self._waiting.popleft())
            turn.ready.set()


async def _watch(receive: Receive, turn: _Turn) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
    turn.abandoned.set()
    turn.ready.set()
