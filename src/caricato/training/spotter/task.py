"""Training the spotter."""

from __future__ import annotations

from collections import deque
from typing import ClassVar

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from caricato.core.arrays import Pixels
from caricato.datasets.prepared import Item
from caricato.engine.recipes import Count, Recipe
from caricato.engine.task import Graph, Minibatch, NetworkTask, Sampler, Step
from caricato.faces.spotter import PATCH
from caricato.training.spotter.module import SpotterNet
from caricato.training.spotter.samples import SpotterSamples

_DECAY, _REMEMBERED = 0.1, 3000


class SpotterRecipe(Recipe):
    again: Count = 6
    """How many earlier samples join each new one. The trunk's work on them is kept."""


class _Exported(nn.Module):
    """Gives the weights the names that training can start from."""

    def __init__(self, network: SpotterNet) -> None:
        super().__init__()
        self.network = network

    def forward(self, views: Tensor) -> Tensor:
        return self.network(views)


class SpotterTask(NetworkTask[SpotterRecipe]):
    presets: ClassVar = {"default": SpotterRecipe(images=7000, batch=2, rate=2e-3, size=256)}
    takes_faceless = True

    def __init__(self, recipe: SpotterRecipe) -> None:
        super().__init__(recipe)
        self.modules["network"] = self.network = SpotterNet()
        self.memory: deque[tuple[Tensor, ...]] = deque(maxlen=_REMEMBERED)

    def optimisers(self) -> dict[str, torch.optim.Optimizer]:
        head = [parameter for parameter in self.network.parameters() if parameter.requires_grad]
        return {
            "spotter": torch.optim.AdamW(head, self.recipe.rate, weight_decay=_DECAY, fused=True)
        }

    def sampler(self, items: list[Item]) -> Sampler:
        return SpotterSamples(items, self.recipe.size)

    def learn(self, batch: Minibatch, step: Step) -> dict[str, Tensor]:
        features = self.network.features(batch["view"]).bfloat16()
        new = list(zip(features, batch["anyone"], batch["weight"], strict=True))
        self.memory += new
        rng = np.random.default_rng([self.recipe.seed, step.number])
        old = [
            self.memory[n]
            for n in rng.integers(len(self.memory), size=self.recipe.again * len(new))
        ]
        features, anyone, weight = map(torch.stack, zip(*new, *old, strict=True))
        logits = self.network.head(
            features if torch.is_autocast_enabled(features.device.type) else features.float()
        )
        loss = F.binary_cross_entropy_with_logits(logits, anyone, weight)
        step.descend({"spotter": loss}, step.warm_cosine())
        return {"anyone": loss}

    def preview(self, batch: Minibatch) -> list[Pixels]:
        """The views; then people as found, as wanted, and where that is not known."""
        views = batch["view"][:8]
        maps = [self.network(views).sigmoid(), batch["anyone"][:8], 1 - batch["weight"][:8]]
        shown = (255 * torch.stack(maps, 3)).cpu().numpy().astype(np.uint8)
        return [*views.cpu().numpy(), *(cv2.resize(x, views.shape[2:0:-1]) for x in shown)]

    def graph(self) -> Graph:
        views = torch.randint(256, (2, 7 * PATCH, 5 * PATCH, 3), dtype=torch.uint8)
        return Graph(
            _Exported(self.network),
            {"views": views},
            ("logits",),
            stride=PATCH,
            floats=("network.trunk.patches", "network.taps"),
            transformer=True,
            int8_error=0.25,
        )
