"""A running mean of a network's weights, which is steadier than the latest ones."""

from __future__ import annotations

from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel


class Average(AveragedModel):
    """`module` holds the mean over about `steps` steps, and over fewer early in a run."""

    def __init__(self, network: nn.Module, steps: int) -> None:
        def blend(mean: Tensor, latest: Tensor, count: Tensor | int) -> Tensor:
            weight = 1 / (1 + min(steps, int(count) / 8))
            return mean.lerp(latest, weight) if mean.is_floating_point() else latest

        super().__init__(network, avg_fn=blend, use_buffers=True)
        self.requires_grad_(False)

    def follow(self, network: nn.Module, step_number: int) -> None:
        # The count is the run's own, so a checkpoint need hold only `module`.
        self.n_averaged.fill_(step_number)
        self.update_parameters(network)
