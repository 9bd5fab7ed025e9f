"""Joining the calls that several threads make of one network, since a GPU likes batches."""

from __future__ import annotations

import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field

import numpy as np

Inputs = dict[str, np.ndarray]
MOST_JOINED = 16


@dataclass(eq=False)
class _Call:
    inputs: Inputs
    outputs: Future[list[np.ndarray]] = field(default_factory=Future)

    @property
    def shapes(self) -> dict[str, tuple[int, ...]]:
        return {name: values.shape for name, values in self.inputs.items()}


class Batcher:
    """Calls gather while the network is busy, so a lone call never waits for company."""

    def __init__(self, run: Callable[[Inputs], list[np.ndarray]]) -> None:
        self._run, self._turn = run, threading.Lock()
        self._waiting: list[_Call] = []

    def __call__(self, inputs: Inputs) -> list[np.ndarray]:
        self._waiting.append(call := _Call(inputs))
        with self._turn:
            if not call.outputs.done():
                others = [c for c in self._waiting[:] if c is not call and c.shapes == call.shapes]
                self._answer([call, *others][:MOST_JOINED])
        return call.outputs.result()

    def _answer(self, calls: list[_Call]) -> None:
        for call in calls:
            self._waiting.remove(call)
        joined = {name: np.concatenate([c.inputs[name] for c in calls]) for name in calls[0].inputs}
        try:
            shares = [np.split(output, len(calls)) for output in self._run(joined)]
        except BaseException as error:
            for call in calls:
                call.outputs.set_exception(error)
            return
        for number, call in enumerate(calls):
            call.outputs.set_result([share[number].copy() for share in shares])
