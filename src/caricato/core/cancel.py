"""Stopping work whose result nobody waits for any more."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from caricato.errors import CaricatoError

_signal = ContextVar[threading.Event | None]("signal", default=None)


class CancelledError(CaricatoError):
    """The work was stopped before its end."""


@contextmanager
def cancelled_by(signal: threading.Event) -> Iterator[None]:
    """Once `signal` is set, this thread's work inside ends at its next `stop_if_cancelled`."""
    token = _signal.set(signal)
    try:
        yield
    finally:
        _signal.reset(token)


def stop_if_cancelled() -> None:
    if (signal := _signal.get()) and signal.is_set():
        raise CancelledError("cancelled")
