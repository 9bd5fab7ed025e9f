"""Where and for how long a run trains. None of this is part of its recipe."""

from __future__ import annotations

from typing import Literal

from pydantic import BaseModel

from caricato.core.declare import option


class Machine(BaseModel, frozen=True):
    device: Literal["cpu", "cuda"] = option("cpu", "what to train on")
    devices: int = option(1, "GPUs on each node, or processes on a CPU", "N", ge=1, le=64)
    nodes: int = option(1, "machines that train together", "N", ge=1, le=1024)
    threads: int | None = option(None, "threads of each process", "N", ge=1, le=1024)
    workers: int = option(0, "processes that load data for each device", "N", ge=0, le=256)
    precision: Literal["auto", "bfloat16", "float32"] = option(
        "auto",
        "auto takes mixed bfloat16 where the hardware has it",
    )
    minutes: float | None = option(
        None,
        "a time budget for the whole run; the learning rate's schedule is fitted into it",
        "M",
        gt=0,
    )
    save_seconds: float = option(120, "the time between checkpoints", "S", ge=0)
