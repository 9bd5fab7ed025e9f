"""Times a training step of the `paper` CariGAN, as `caricato train` takes it and in plain float32.

`python benchmarks/training.py PREPARED`, on an idle machine.
"""

from __future__ import annotations

import sys
import tempfile
from pathlib import Path

import torch

from caricato.datasets.prepared import Item, load_prepared
from caricato.engine.checkpoint import Run
from caricato.engine.loop import Trainer
from caricato.engine.machine import Machine
from caricato.papers.carigan.task import CariGANTask

STEPS = 4


def measure(items: list[Item], plain: bool) -> tuple[float, float]:
    """Seconds a step, after one to warm up, and the share of that spent loading data."""
    recipe = CariGANTask.presets["paper"]
    task, run, means = CariGANTask(recipe), Run("painter", "paper", recipe.model_dump(), []), {}
    with tempfile.TemporaryDirectory() as folder:
        trainer = Trainer(
            task, run, Path(folder), Machine(precision="float32" if plain else "auto")
        )
        if plain:
            task.modules.to(memory_format=torch.contiguous_format)
        for steps in (1, 1 + STEPS):
            task.recipe, run.seconds = recipe.but(images=steps * recipe.batch), 0
            trainer.train(items, lambda _run, _progress, losses: means.update(losses))
    return run.seconds / STEPS, means["loading_share"]


def main() -> None:
    items = load_prepared([Path(sys.argv[1])]).items
    (plain, _), (ours, loading) = measure(items, True), measure(items, False)
    print(f"plain float32  {plain:.2f} s a step")
    print(f"as trained     {ours:.2f} s a step, {plain / ours:.1f}× as fast, {loading:.1%} loading")


if __name__ == "__main__":
    main()
