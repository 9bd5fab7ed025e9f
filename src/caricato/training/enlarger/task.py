"""Training the enlarger to double paint and keep it crisp."""

from __future__ import annotations

from typing import Annotated, ClassVar

import numpy as np
import torch
from pydantic import Field
from torch import Tensor, nn
from torch.nn import functional as F

from caricato.core.arrays import Pixels
from caricato.datasets.prepared import Item
from caricato.engine.layers import signed, to_pixels
from caricato.engine.muon import Muon
from caricato.engine.recipes import Recipe, Width
from caricato.engine.task import Graph, Minibatch, NetworkTask, Sampler, Step, total
from caricato.errors import DataError
from caricato.paint.enlarger import NO_CHANGE
from caricato.training.enlarger.module import EnlargerNet
from caricato.training.enlarger.samples import EnlargerSamples

_RIM = 4  # Pixels of the result that see the network's padding.
_SHARPNESS, _SOFT = 0.7, 0.06


class EnlargerRecipe(Recipe):
    width: Width = 16
    cell: Annotated[int, Field(ge=1, le=2)] = 1
    depth: Annotated[int, Field(ge=0, le=64)] = 3
    muon: bool = False
    """In place of Adam."""


def _steepness(greys: Tensor) -> Tensor:
    """The steepest slope near each place. An edge whose place is unsure must still be sharp."""
    slopes = greys.diff(dim=2)[..., 1:].abs() + greys.diff(dim=3)[:, :, 1:].abs()
    return F.max_pool2d(slopes, 4, 2)


class _Exported(nn.Module):
    def __init__(self, network: EnlargerNet) -> None:
        super().__init__()
        self.network = network

    def forward(self, greys: Tensor) -> Tensor:
        detail = self.network.detail(greys.float() * (1 / 127.5) - 1).permute(0, 2, 3, 1)
        levels = (127.5 * detail + (NO_CHANGE + 0.5)).clamp(0, 255).to(torch.uint8)
        side = 2 * self.network.cell
        squares = levels.unflatten(3, (side, side)).transpose(2, 3)
        return squares.reshape(greys.shape[0], 2 * greys.shape[1], 2 * greys.shape[2])


class EnlargerTask(NetworkTask[EnlargerRecipe]):
    presets: ClassVar = {
        "default": EnlargerRecipe(
            images=150_000, batch=16, rate=4e-3, size=96, width=32, depth=3, cell=2, muon=True
        )
    }

    def __init__(self, recipe: EnlargerRecipe) -> None:
        super().__init__(recipe)
        self.modules["network"] = self.network = EnlargerNet(
            recipe.width, recipe.depth, recipe.cell
        )

    def optimisers(self) -> dict[str, torch.optim.Optimizer]:
        weights, rate = self.network.parameters(), self.recipe.rate
        if self.recipe.muon:
            return {"enlarger": Muon(self.network, rate)}
        return {"enlarger": torch.optim.Adam(weights, rate, (0.9, 0.99), fused=True)}

    def sampler(self, items: list[Item]) -> Sampler:
        if not (drawn := [item for item in items if item.kind == "caricature"]):
            raise DataError("the enlarger needs caricatures")
        return EnlargerSamples(drawn, self.recipe.size)

    def learn(self, batch: Minibatch, step: Step) -> dict[str, Tensor]:
        inner = np.s_[..., _RIM:-_RIM, _RIM:-_RIM]
        made = self.network(signed(batch["small"])).mean(1, keepdim=True)[inner]
        wanted = signed(batch["large"]).mean(1, keepdim=True)[inner]
        steep, steeper = _steepness(made), _steepness(wanted)
        # Soft paint counts as much as pen and ink.
        weight = (steeper.mean((1, 2, 3), keepdim=True) + _SOFT).reciprocal()
        error = (made - wanted) * weight
        losses = {
            "pixels": error.abs().mean(),
            "edges": (error.diff(dim=2).abs().mean() + error.diff(dim=3).abs().mean()) / 2,
            "sharpness": _SHARPNESS * ((steep - steeper).abs() * weight).mean(),
        }
        step.descend({"enlarger": total(losses)}, step.warm_cosine())
        return losses

    def preview(self, batch: Minibatch) -> list[Pixels]:
        made = to_pixels(self.network(signed(batch["small"][:8])))
        return list(torch.cat([batch["large"][:8], made]).cpu().numpy())

    def graph_inputs(self, batch: Minibatch, graph: Graph) -> dict[str, Tensor]:
        return {"greys": batch["small"][..., 1]}

    def graph(self) -> Graph:
        greys = torch.randint(256, (2, 40, 24), dtype=torch.uint8)
        cell = self.recipe.cell
        return Graph(_Exported(self.network), {"greys": greys}, ("detail",), cell, {"cell": cell})
