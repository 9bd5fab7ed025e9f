"""Section 2.3: training the parser."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Annotated, ClassVar

import cv2
import numpy as np
import torch
from numpy.random import Generator
from pydantic import Field
from torch import Tensor, nn

from caricato.core import parts
from caricato.core.arrays import Pixels
from caricato.datasets.prepared import Item, read_map
from caricato.engine.losses import cross_entropy, mirrored_ids, shares, soft_iou
from caricato.engine.recipes import Recipe, Weight
from caricato.engine.task import (
    Graph,
    Minibatch,
    NetworkTask,
    Sample,
    Sampler,
    Step,
    fine_tuning,
    total,
    trunk_and_heads,
)
from caricato.errors import DataError
from caricato.geometry import affine, lens
from caricato.geometry.view import View
from caricato.papers.parsing.parser import Parser


class ParserRecipe(Recipe):
    batch: Annotated[int, Field(ge=2, le=4096)]
    """The pyramid's coarsest level has one cell, which normalising needs two of."""
    bottleneck: bool = True
    """ResNet-50, or else ResNet-18."""
    stages: Annotated[int, Field(ge=3, le=4)] = 4
    """Without its last stage, the ResNet trains about three times as fast."""
    zoom: Annotated[float, Field(ge=1 / 8, le=8)] = 2.0
    """Crops are scaled by up to this factor, either way."""
    auxiliary: Weight = 0.2
    power: Weight = 0.9
    adam: bool = False
    """AdamW in place of SGD."""
    overlap: Weight = 0.0
    """The weight of a soft IoU loss."""


@dataclass(frozen=True)
class ParserSamples:
    items: list[Item]
    recipe: ParserRecipe

    def __call__(self, rng: Generator) -> Sample:
        item = self.items[rng.integers(len(self.items))]
        assert item.parts
        box, zoom = item.faces[0].box, self.recipe.zoom ** rng.uniform(-1, 1)
        x, y = (box.x, box.y) + box.size * rng.uniform(-1, 1, 2) * (abs(1 - 1 / zoom) / 2 + 0.05)
        angle = box.angle + np.radians(rng.uniform(-10, 10))
        view = View.square(replace(box, x=x, y=y, angle=angle), self.recipe.size, zoom=zoom)
        crop = view.cut(item.pixels(), lens.FILL)
        ids = affine.sample(read_map(item.parts), view.grid(), 1, cv2.INTER_NEAREST, parts.UNKNOWN)
        if rng.random() < 0.5:
            crop, ids = cv2.flip(crop, 1), mirrored_ids(ids)
        return {"crop": crop, "ids": ids}


class _Exported(nn.Module):
    def __init__(self, network: Parser) -> None:
        super().__init__()
        self.network = network

    def forward(self, crops: Tensor) -> Tensor:
        return self.network(crops)[0].softmax(1).permute(0, 2, 3, 1)


_PAPER = ParserRecipe(images=60_000, batch=16, rate=1e-3, size=256)


class ParserTask(NetworkTask[ParserRecipe]):
    presets: ClassVar = {
        # In a short run, SGD on cross-entropy alone finds skin and none of the small parts.
        "default": _PAPER.but(
            images=2400,
            batch=4,
            rate=1e-3,
            size=160,
            bottleneck=False,
            zoom=1.25,
            adam=True,
            overlap=2.0,
        ),
        "paper": _PAPER,
    }

    def __init__(self, recipe: ParserRecipe) -> None:
        super().__init__(recipe)
        self.modules["network"] = self.network = Parser(
            recipe.size, recipe.bottleneck, recipe.stages
        )

    def optimisers(self) -> dict[str, torch.optim.Optimizer]:
        if self.recipe.adam:
            return {"parser": fine_tuning(self.network, self.recipe.rate)}
        groups = trunk_and_heads(self.network, self.recipe.rate, 10 * self.recipe.rate)
        return {"parser": torch.optim.SGD(groups, momentum=0.9, weight_decay=1e-4)}

    def sampler(self, items: list[Item]) -> Sampler:
        if not (labelled := [item for item in items if item.given_parts]):
            raise DataError("the parser needs pictures with their parts labelled")
        return ParserSamples(labelled, self.recipe)

    def learn(self, batch: Minibatch, step: Step) -> dict[str, Tensor]:
        main, auxiliary = self.network(batch["crop"])
        truth = shares(batch["ids"], main)
        losses = {
            "parts": cross_entropy(main, truth),
            "auxiliary": self.recipe.auxiliary * cross_entropy(auxiliary, truth),
        }
        if self.recipe.overlap:
            losses["overlap"] = self.recipe.overlap * soft_iou(main, truth)
        step.descend({"parser": total(losses)}, (1 - step.progress) ** self.recipe.power)
        return losses

    def preview(self, batch: Minibatch) -> list[Pixels]:
        crops = batch["crop"][:8]
        ids = self.network(crops)[0].argmax(1).cpu().numpy()
        return [*crops.cpu().numpy(), *parts.PALETTE[ids]]

    def graph(self) -> Graph:
        size = self.recipe.size
        crops = torch.randint(256, (2, size, size, 3), dtype=torch.uint8)
        return Graph(
            _Exported(self.network), {"crops": crops}, ("chances",), details={"size": size}
        )
