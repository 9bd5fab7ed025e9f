"""Training the detector."""

from __future__ import annotations

from typing import ClassVar

import cv2
import numpy as np
import torch
from torch import Tensor, nn

from caricato.core.arrays import Pixels
from caricato.datasets.prepared import Item
from caricato.engine.losses import focal, weighted_mean
from caricato.engine.recipes import Recipe, Share
from caricato.engine.task import Graph, Minibatch, NetworkTask, Sampler, Step, fine_tuning
from caricato.training.detector.lookalikes import find_lookalikes
from caricato.training.detector.module import USUAL_SIZE, DetectorNet
from caricato.training.detector.mosaics import Mosaics
from caricato.training.detector.samples import DetectorSamples


class DetectorRecipe(Recipe):
    drawn: Share = 0.35
    """About the share of pasted faces that are caricatures."""


class _Exported(nn.Module):
    """Gives each cell's score, and its box's offset, width and height in pixels, and tilt."""

    def __init__(self, network: DetectorNet) -> None:
        super().__init__()
        self.network = network

    def forward(self, pictures: Tensor) -> Tensor:
        score, offset, shape, angle = self.network(pictures).split([1, 2, 2, 1], 1)
        size = USUAL_SIZE * shape.mean(1, keepdim=True).exp()
        return torch.cat([score.sigmoid(), offset * size, USUAL_SIZE * shape.exp(), angle], 1)


class DetectorTask(NetworkTask[DetectorRecipe]):
    presets: ClassVar = {"default": DetectorRecipe(images=50_000, batch=8, rate=1.5e-3, size=256)}
    takes_faceless = True

    def __init__(self, recipe: DetectorRecipe) -> None:
        super().__init__(recipe)
        self.modules["network"] = self.network = DetectorNet()

    def study(self, items: list[Item]) -> None:
        """A run that starts from a trained detector learns most from that one's mistakes."""
        faceless = [item for item in items if item.kind == "faceless"]
        self.notes["lookalikes"] = find_lookalikes(_Exported(self.network).eval(), faceless)

    def optimisers(self) -> dict[str, torch.optim.Optimizer]:
        return {"detector": fine_tuning(self.network, self.recipe.rate)}

    def sampler(self, items: list[Item]) -> Sampler:
        lookalikes = self.notes.get("lookalikes")
        return DetectorSamples(Mosaics(items, self.recipe.size, self.recipe.drawn, lookalikes))

    def learn(self, batch: Minibatch, step: Step) -> dict[str, Tensor]:
        cells = self.network(batch["picture"])
        error = (cells[:, 1:] - batch["boxes"]).abs().sum(1)
        losses = {
            "centres": focal(cells[:, 0], batch["peaks"], batch["counted"]),
            "boxes": 1.5 * weighted_mean(error, batch["weights"]),
        }
        step.descend({"detector": losses["centres"] + losses["boxes"]}, step.warm_cosine())
        return losses

    def preview(self, batch: Minibatch) -> list[Pixels]:
        pictures = batch["picture"][:8]
        found = self.network(pictures)[:, 0].sigmoid()
        maps = torch.stack([found, batch["peaks"][:8], 1 - batch["counted"][:8]], 3).cpu().numpy()
        shown = [cv2.resize(255 * cells, pictures.shape[1:3]).astype(np.uint8) for cells in maps]
        return [*pictures.cpu().numpy(), *shown]

    def graph(self) -> Graph:
        pictures = torch.randint(256, (2, 128, 96, 3), dtype=torch.uint8)
        return Graph(_Exported(self.network), {"pictures": pictures}, ("cells",), stride=32)
