"""What training any generator against a discriminator on weak pairs has in common."""

from __future__ import annotations

from typing import TypeVar

import torch
from torch import Tensor, nn

from caricato.datasets.styles import NOISE
from caricato.engine.averaging import Average
from caricato.engine.task import NetworkTask
from caricato.papers.carigan.recipes import WeakPairRecipe

W = TypeVar("W", bound=WeakPairRecipe)


class AdversarialTask(NetworkTask[W]):
    """The generator's averaged weights are the ones exported."""

    def __init__(self, recipe: W, generator: nn.Module, critic: nn.Module) -> None:
        super().__init__(recipe)
        self.average = Average(generator, recipe.average)
        self.modules.update(
            {"generator": generator, "critic": critic, "network": self.average.module}
        )

    def adopt(self, weights: dict[str, Tensor]) -> None:
        super().adopt(weights)
        self.modules["generator"].load_state_dict(self.average.module.state_dict())

    def optimisers(self) -> dict[str, torch.optim.Optimizer]:
        def adam(module: nn.Module) -> torch.optim.Optimizer:
            learning = [parameter for parameter in module.parameters() if parameter.requires_grad]
            betas = (self.recipe.beta1, self.recipe.beta2)
            return torch.optim.Adam(learning, self.recipe.rate, betas, fused=True)

        return {name: adam(self.modules[name]) for name in ("critic", "generator")}


def example_inputs(height: int, width: int, styles: int) -> dict[str, Tensor]:
    """What drawing gives every exported painter."""
    return {
        "photos": torch.randint(256, (2, height, width, 3), dtype=torch.uint8),
        "masks": (torch.rand(2, height, width) < 0.05).float(),
        "noise": torch.randn(2, NOISE),
        "styles": torch.tensor([0, styles - 1]),
    }
