"""Shape adaptation: a conditional spatial transformer on landmark maps, and its critic."""

from __future__ import annotations

import itertools

import torch
from torch import Tensor, nn
from torch.nn import functional as F


def _halving(*widths: int) -> nn.Sequential:
    layers = nn.Sequential()
    for inputs, outputs in itertools.pairwise(widths):
        layers.extend([nn.Conv2d(inputs, outputs, 4, 2, 1), nn.LeakyReLU(0.2)])
    return layers


def resample(maps: Tensor, grid: Tensor) -> Tensor:
    return F.grid_sample(maps, grid, padding_mode="border", align_corners=False)


class Warper(nn.Module):
    def __init__(self, channels: int, domains: int, size: int) -> None:
        super().__init__()
        self.size, self.domains = size, domains
        self.encode = _halving(channels + domains, 32, 64, 64, 64)
        self.spacings = nn.Sequential(
            nn.Flatten(),
            nn.Linear(64 * (size // 16) ** 2, 256),
            nn.LeakyReLU(0.2),
            last := nn.Linear(256, 2 * 8 * 8),
        )
        nn.init.zeros_(last.weight)
        nn.init.zeros_(last.bias)

    def forward(self, maps: Tensor, domains: Tensor) -> Tensor:
        """A sampling grid from -1 to 1, batch × size × size × 2, that takes maps to a domain.

        It is the running sums of positive spacings, so each row and column keeps its order.
        """
        wanted = F.one_hot(domains, self.domains)[:, :, None, None].expand(-1, -1, *maps.shape[2:])
        coarse = self.spacings(self.encode(torch.cat([maps, wanted], 1))).float().view(-1, 2, 8, 8)
        across, down = F.interpolate(coarse.tanh(), self.size, mode="bicubic").unbind(1)
        steps = (across.softmax(2), 2), (down.softmax(1), 1)
        return torch.stack([2 * step.cumsum(axis) - step - 1 for step, axis in steps], 3)


class ShapeCritic(nn.Module):
    """Gives a Wasserstein score, and logits of the domain that a map belongs to."""

    def __init__(self, channels: int, domains: int, size: int) -> None:
        super().__init__()
        self.body = _halving(channels, 32, 64, 64, 64)
        self.head = nn.Linear(64 * (size // 16) ** 2, 1 + domains)

    def forward(self, maps: Tensor) -> tuple[Tensor, Tensor]:
        opinions = self.head(self.body(maps).flatten(1)).float()
        return opinions[:, 0], opinions[:, 1:]
