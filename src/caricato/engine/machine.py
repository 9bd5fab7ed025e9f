"""Where and for how long a run trains. None of this is part of its recipe."""

from __future__ import annotations

import math
from dataclasses import dataclass

from caricato.core.declare import check_all, option

_ONE_UP, _ZERO_UP = (1, math.inf), (0, math.inf)


@dataclass(frozen=True, kw_only=True)
class Machine:
    device: str = option("cpu", "what to train on", choices=("cpu", "cuda"))
    devices: int = option(
        1, "GPUs on each node, or processes on a CPU", "N", kind=int, within=_ONE_UP
    )
    nodes: int = option(1, "machines that train together", "N", kind=int, within=_ONE_UP)
    threads: int | None = option(None, "threads of each process", "N", kind=int, within=_ONE_UP)
    workers: int = option(
        0, "processes that load data for each device", "N", kind=int, within=_ZERO_UP
    )
    precision: str = option(
        "auto",
        "auto takes mixed bfloat16 where the hardware has it",
        choices=("auto", "bfloat16", "float32"),
    )
    minutes: float | None = option(
        None,
        "a time budget for the whole run; the learning rate's schedule is fitted into it",
        "M",
        kind=float,
        within=_ZERO_UP,
    )
    save_seconds: float = option(
        120, "the time between checkpoints", "S", kind=float, within=_ZERO_UP
    )

    def __post_init__(self) -> None:
        check_all(self)
