"""The one training loop, on Lightning Fabric."""

from __future__ import annotations

import itertools
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from PIL import Image
from torch import Tensor
from torch.utils.data import DataLoader, Dataset
from torch.utils.tensorboard import SummaryWriter

from caricato.datasets.prepared import Item
from caricato.engine.checkpoint import Checkpoint, Run, save_checkpoint
from caricato.engine.launch import launch
from caricato.engine.machine import Machine
from caricato.engine.task import Minibatch, NetworkTask, Sample, Sampler, Step
from caricato.errors import OutputError, TrainingError
from caricato.media.files import writing
from caricato.media.sheets import tile

Report = Callable[[Run, float, dict[str, float]], None]
"""Hears of the run, its progress from 0 to 1, and the mean losses since it last heard."""
_REPORT_STEPS = 25


@dataclass(frozen=True)
class _Samples(Dataset[Sample]):
    sampler: Sampler
    seed: int

    def __getitem__(self, index: int) -> Sample:
        return self.sampler(np.random.default_rng([self.seed, index]))


class Trainer:
    """Everything random in a step follows from the seed and the step's number, so a run that is
    resumed from its weights and optimisers goes on exactly as an unbroken one."""

    def __init__(self, task: NetworkTask[Any], run: Run, folder: Path, machine: Machine) -> None:
        self.task, self.run, self.folder, self.machine = task, run, folder, machine
        self.fabric = launch(machine)
        task.modules.to(self.fabric.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.optimisers = task.optimisers()
        self.rates = {
            name: [group["lr"] for group in optimiser.param_groups]
            for name, optimiser in self.optimisers.items()
        }

    def resume(self, checkpoint: Checkpoint) -> None:
        checkpoint.restore(self.task.modules, self.optimisers)

    def train(self, items: list[Item], report: Report) -> None:
        run, recipe, fabric = self.run, self.task.recipe, self.fabric
        samples = _Samples(self.task.sampler(items), recipe.seed)
        stride = recipe.batch * fabric.world_size
        firsts = itertools.count(run.images + fabric.global_rank * recipe.batch, stride)
        order = (range(first, first + recipe.batch) for first in firsts)
        batches = iter(DataLoader(samples, batch_sampler=order, num_workers=self.machine.workers))  # type: ignore[arg-type]
        board = self._board() if fabric.is_global_zero else None
        recent: dict[str, list[float]] = defaultdict(list)
        saved = time.monotonic()
        progress, _ = self._agree(saved)
        while progress < 1:
            began = time.monotonic()
            batch = fabric.to_device(next(batches))
            loaded = time.monotonic()
            losses = self._step(batch, progress)
            run.step, run.images = run.step + 1, run.images + stride
            run.seconds += time.monotonic() - began
            losses["loading_share"] = (loaded - began) / (time.monotonic() - began)
            for name, value in losses.items():
                recent[name].append(value)
            progress, due = self._agree(saved)
            if board and (run.step % _REPORT_STEPS == 0 or progress >= 1):
                means = {name: float(np.mean(recent.pop(name))) for name in list(recent)}
                for name, mean in means.items():
                    board.add_scalar(name, mean, run.images)
                report(run, min(progress, 1), means)
            if due or progress >= 1:
                if board:
                    self._save(batch, board)
                saved = time.monotonic()
        if board:
            board.close()
        fabric.barrier()

    def _board(self) -> SummaryWriter:
        try:
            return SummaryWriter(str(self.folder / "curves"))
        except OSError as error:
            raise OutputError(f"{self.folder}: cannot be written: {error.strerror}") from error

    def _agree(self, saved: float) -> tuple[float, bool]:
        """The run's progress and whether a checkpoint is due, by the first process's clock."""
        budget = self.machine.minutes
        by_time = self.run.seconds / (60 * budget) if budget else 0
        progress = max(self.run.images / self.task.recipe.images, by_time)
        due = time.monotonic() - saved >= self.machine.save_seconds
        return self.fabric.broadcast((progress, due))

    def _step(self, batch: Minibatch, progress: float) -> dict[str, float]:
        seed = [self.task.recipe.seed, self.run.step, self.fabric.global_rank]
        torch.manual_seed(int(np.random.SeedSequence(seed).generate_state(1)[0]))
        self.task.modules.train()
        with self.fabric.autocast():
            losses = self.task.learn(batch, Step(self.run.step, progress, self._descend))
        return {name: loss.item() for name, loss in losses.items()}

    def _descend(self, losses: dict[str, Tensor], share: float) -> None:
        with torch.autocast(self.fabric.device.type, enabled=False):
            for number, (name, loss) in enumerate(losses.items(), 1):
                groups = self.optimisers[name].param_groups
                parameters = [parameter for group in groups for parameter in group["params"]]
                self.optimisers[name].zero_grad()
                loss.backward(inputs=parameters, retain_graph=number < len(losses))
                self._average([p.grad for p in parameters if p.grad is not None])
                if not (torch.nn.utils.clip_grad_norm_(parameters, 50) + loss).isfinite():
                    raise TrainingError(
                        f"{self.folder}: the {name} loss is not finite at step {self.run.step + 1};"
                        " the last checkpoint is intact"
                    )
                for group, rate in zip(groups, self.rates[name], strict=True):
                    group["lr"] = share * rate
            for name in losses:
                self.optimisers[name].step()
        torch.clear_autocast_cache()  # It holds bfloat16 copies of the weights just changed.

    def _average(self, gradients: list[Tensor]) -> None:
        """Done by hand, since DistributedDataParallel allows one backward pass per forward."""
        if self.fabric.world_size > 1:
            flat = torch.cat([gradient.flatten() for gradient in gradients])
            mean = self.fabric.strategy.all_reduce(flat, reduce_op="mean")
            for gradient, part in zip(
                gradients, mean.split([g.numel() for g in gradients]), strict=True
            ):
                gradient.copy_(part.view(gradient.shape))

    def _save(self, batch: Minibatch, board: SummaryWriter) -> None:
        save_checkpoint(self.folder, self.run, self.task.modules, self.optimisers)
        self.task.modules.eval()
        with torch.no_grad(), self.fabric.autocast():
            sheet = tile(self.task.preview(batch), columns=8)
        board.add_image("samples", sheet, self.run.images, dataformats="HWC")
        with writing(self.folder / "samples.jpg", overwrite=True) as path:
            Image.fromarray(sheet).save(path, "JPEG", quality=92)
