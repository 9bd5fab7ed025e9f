"""The reader: parts, outline, landmarks and a face score from one view of a face."""

from __future__ import annotations

from typing import NamedTuple

import torch
from torch import Tensor, nn

from caricato.core import landmarks, parts
from caricato.engine.layers import Merge, double, signed, unit
from caricato.engine.resnet import Block, ResNet


class ReaderOutput(NamedTuple):
    maps: Tensor
    """Logits at half the view's size: one for each part, then the person's outline."""
    heat: Tensor
    """Log-probabilities of each landmark's position, at a quarter of the view's size."""
    points: Tensor
    """batch × landmarks × 2, in the view's frame, whose edges are at ±1."""
    score: Tensor
    """The logit of there being a face in the middle of the view."""


def cell_centres(count: int, device: torch.device) -> Tensor:
    return (2 * torch.arange(count, device=device) + 1) / count - 1


class ReaderNet(nn.Module):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.trunk = ResNet((2, 2, 2))
        self.context = nn.Sequential(unit(256, 128, stride=2), Block(128, 128), Block(128, 128))
        self.whole = nn.Conv2d(128, 128, 1)
        # The view is aligned, so where a feature lies says much about what it is.
        self.place = nn.Parameter(torch.zeros(1, 256, size // 16, size // 16))
        self.sixteenth = Merge(128, 256, 128)
        self.eighth = Merge(128, 128, 96)
        self.quarter = Merge(96, 64, 64)
        self.narrow = nn.Conv2d(64, 16, 1, bias=False)
        self.edges = nn.Conv2d(64, 16, 1, bias=False)
        self.maps = nn.Sequential(
            nn.BatchNorm2d(16), nn.ReLU(inplace=True), nn.Conv2d(16, len(parts.PARTS) + 1, 3, 1, 1)
        )
        self.heat = nn.Conv2d(64, landmarks.COUNT, 1, bias=False)
        self.score = nn.Conv2d(128, 1, 1)

    def forward(self, views: Tensor) -> ReaderOutput:
        """`views` is uint8, batch × size × size × 3."""
        half, quarter, eighth, sixteenth = self.trunk(signed(views))
        sixteenth = sixteenth.add(self.place.to(sixteenth.dtype), alpha=4)
        context = self.context(sixteenth)
        pooled = context.mean((2, 3), keepdim=True)
        x = self.sixteenth(context + self.whole(pooled), sixteenth)
        x = self.quarter(self.eighth(x, eighth), quarter)
        # The gains let fresh heads grow sharp within a short run.
        maps = 2 * self.maps(double(self.narrow(x)) + self.edges(half)).float()
        logits = 3 * self.heat(x).float().contiguous()
        heat = logits.flatten(2).log_softmax(2).view_as(logits)
        chance, steps = heat.exp(), cell_centres(heat.shape[2], heat.device)
        points = torch.stack([(chance.sum(axis) * steps).sum(2) for axis in (2, 3)], 2)
        return ReaderOutput(maps, heat, points, 3 * self.score(pooled).float().flatten())
