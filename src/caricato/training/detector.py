"""Training the detector."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import ClassVar

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from caricato.core.arrays import Pixels
from caricato.datasets.prepared import Item
from caricato.networks.detector import CELL, USUAL_SIZE, Detector
from caricato.training.losses import focal, weighted_mean
from caricato.training.mosaics import LARGEST, SMALLEST, Mosaics
from caricato.training.recipes import Recipe
from caricato.training.task import Batch, Graph, Moment, NetworkTask, Sample, Sampler, fine_tuning


@dataclass(frozen=True)
class DetectorRecipe(Recipe):
    drawn: float = 0.35
    """About the share of pasted faces that are caricatures."""


@dataclass(frozen=True)
class DetectorSamples:
    mosaics: Mosaics

    def __call__(self, rng: Generator) -> Sample:
        picture, faces = self.mosaics(rng)
        size = len(picture)
        if rng.random() < 0.5:
            picture = picture[:, ::-1].copy()
            faces = [(replace(b, x=size - 1 - b.x, angle=-b.angle), sure) for b, sure in faces]
        centres = (np.arange(size // CELL, dtype=np.float32) + 0.5) * CELL
        peaks = np.zeros((len(centres),) * 2, np.float32)
        counted, weights = np.ones_like(peaks), np.zeros_like(peaks)
        boxes = np.zeros((5, *peaks.shape), np.float32)
        for box, sure in faces:
            x, y = np.meshgrid((box.x - centres) / box.size, (box.y - centres) / box.size)
            whole = min(box.x, box.y, size - box.x, size - box.y) > 0.15 * box.size
            if not (sure and whole and 0.9 * SMALLEST < box.size < 1.1 * LARGEST):
                counted[np.hypot(x, y) < 0.35 + CELL / box.size] = 0
                continue
            bump = np.exp(-(x**2 + y**2) / (2 * max(0.1, 0.6 * CELL / box.size) ** 2))
            bump /= bump.max()
            near = (bump > 0.25) & (bump > peaks)
            shape = [np.log(box.width / USUAL_SIZE), np.log(box.height / USUAL_SIZE), box.angle]
            boxes[:2, near], boxes[2:, near] = (x[near], y[near]), np.array(shape)[:, None]
            weights[near] = bump[near] / bump[near].sum()
            peaks = np.maximum(peaks, bump, dtype=np.float32)
        targets = {"peaks": peaks, "counted": counted, "boxes": boxes, "weights": weights}
        return {"picture": picture} | targets


class _Shipped(nn.Module):
    """Gives each cell's score, and its box's offset, width and height in pixels, and tilt."""

    def __init__(self, network: Detector) -> None:
        super().__init__()
        self.network = network

    def forward(self, pictures: Tensor) -> Tensor:
        score, offset, shape, angle = self.network(pictures).split([1, 2, 2, 1], 1)
        size = USUAL_SIZE * shape.mean(1, keepdim=True).exp()
        return torch.cat([score.sigmoid(), offset * size, USUAL_SIZE * shape.exp(), angle], 1)


class DetectorTask(NetworkTask[DetectorRecipe]):
    presets: ClassVar = {"default": DetectorRecipe(images=50_000, batch=8, rate=1.5e-3, size=256)}

    def __init__(self, recipe: DetectorRecipe) -> None:
        super().__init__(recipe)
        self.modules["network"] = self.network = Detector()

    def optimisers(self) -> dict[str, torch.optim.Optimizer]:
        return {"detector": fine_tuning(self.network, self.recipe.rate)}

    def sampler(self, items: list[Item]) -> Sampler:
        return DetectorSamples(Mosaics(items, self.recipe.size, self.recipe.drawn))

    def step(self, batch: Batch, moment: Moment) -> dict[str, Tensor]:
        cells = self.network(batch["picture"])
        error = (cells[:, 1:] - batch["boxes"]).abs().sum(1)
        losses = {
            "centres": focal(cells[:, 0], batch["peaks"], batch["counted"]),
            "boxes": 1.5 * weighted_mean(error, batch["weights"]),
        }
        moment.descend({"detector": losses["centres"] + losses["boxes"]}, moment.warm_cosine())
        return losses

    def preview(self, batch: Batch) -> list[Pixels]:
        pictures = batch["picture"][:8]
        found = self.network(pictures)[:, 0].sigmoid()
        maps = torch.stack([found, batch["peaks"][:8], 1 - batch["counted"][:8]], 3).cpu().numpy()
        shown = [cv2.resize(255 * cells, pictures.shape[1:3]).astype(np.uint8) for cells in maps]
        return [*pictures.cpu().numpy(), *shown]

    def graph(self) -> Graph:
        pictures = torch.randint(256, (2, 128, 96, 3), dtype=torch.uint8)
        return Graph(_Shipped(self.network), {"pictures": pictures}, ("cells",), stride=32)
