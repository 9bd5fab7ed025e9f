"""Training the enlarger to restore caricatures from half their size."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from caricato.core.arrays import Pixels
from caricato.core.errors import DataError
from caricato.datasets.prepared import Item
from caricato.geometry import affine
from caricato.networks.enlarger import Enlarger
from caricato.networks.layers import signed, to_pixels
from caricato.training.recipes import Recipe
from caricato.training.task import Batch, Graph, Moment, NetworkTask, Sample, Sampler, total

_RIM = 4  # Pixels of the result that see the network's padding.


@dataclass(frozen=True)
class EnlargerRecipe(Recipe):
    width: int = 16
    depth: int = 3


@dataclass(frozen=True)
class EnlargerSamples:
    items: list[Item]
    size: int

    def __call__(self, rng: Generator) -> Sample:
        image = self.items[rng.integers(len(self.items))].pixels()
        # Shrinking a little and smoothing leave crisp lines and none of JPEG's marks.
        scale = max(rng.uniform(0.6, 0.95), self.size / min(image.shape[:2]))
        image, _ = affine.rescale(image, scale)
        top, left = rng.integers(np.array(image.shape[:2]) - self.size + 1)
        crop = np.rot90(image[top : top + self.size, left : left + self.size], int(rng.integers(4)))
        large = cv2.bilateralFilter(np.ascontiguousarray(crop), 5, 30, 1.5)
        small = affine.resize(large, self.size // 2, self.size // 2).astype(np.float32)
        # Paint comes both softer and harder than art that is merely shrunk.
        small += rng.uniform(-0.5, 0.5) * (small - cv2.GaussianBlur(small, (3, 3), 0))
        small += rng.uniform(0, 3) * rng.standard_normal(small.shape, np.float32)
        return {"small": small.clip(0, 255).round().astype(np.uint8), "large": large}


class _Shipped(nn.Module):
    def __init__(self, network: Enlarger) -> None:
        super().__init__()
        self.network = network

    def forward(self, pictures: Tensor) -> Tensor:
        return to_pixels(self.network(signed(pictures)))


class EnlargerTask(NetworkTask[EnlargerRecipe]):
    presets: ClassVar = {"default": EnlargerRecipe(images=60_000, batch=8, rate=3e-3, size=96)}

    def __init__(self, recipe: EnlargerRecipe) -> None:
        super().__init__(recipe)
        self.modules["network"] = self.network = Enlarger(recipe.width, recipe.depth)

    def optimisers(self) -> dict[str, torch.optim.Optimizer]:
        adam = torch.optim.Adam(
            self.network.parameters(), self.recipe.rate, (0.9, 0.99), fused=True
        )
        return {"enlarger": adam}

    def sampler(self, items: list[Item]) -> Sampler:
        if not (drawn := [item for item in items if item.kind == "caricature"]):
            raise DataError("the enlarger needs caricatures")
        return EnlargerSamples(drawn, self.recipe.size)

    def step(self, batch: Batch, moment: Moment) -> dict[str, Tensor]:
        error = self.network(signed(batch["small"])) - signed(batch["large"])
        error = error[..., _RIM:-_RIM, _RIM:-_RIM]
        edges = error.diff(dim=2).abs().mean() + error.diff(dim=3).abs().mean()
        losses = {"pixels": 10 * error.abs().mean(), "edges": 5 * edges}
        moment.descend({"enlarger": total(losses)}, moment.warm_cosine())
        return losses

    def preview(self, batch: Batch) -> list[Pixels]:
        made = to_pixels(self.network(signed(batch["small"][:8])))
        return list(torch.cat([batch["large"][:8], made]).cpu().numpy())

    def graph(self) -> Graph:
        pictures = torch.randint(256, (2, 40, 24, 3), dtype=torch.uint8)
        return Graph(_Shipped(self.network), {"pictures": pictures}, ("enlarged",), stride=1)
