"""Doubles the size of a painted picture and keeps its lines crisp.

Only lightness is sharpened, so no colour is invented and grey stays grey.
"""

from __future__ import annotations

from torch import Tensor, nn
from torch.nn import functional as F

from caricato.engine.layers import double


class EnlargerNet(nn.Module):
    def __init__(self, width: int, depth: int) -> None:
        super().__init__()
        self.first = nn.Conv2d(1, width, 3, padding=1)
        self.middle = nn.ModuleList(nn.Conv2d(width, width, 3, padding=1) for _ in range(depth))
        self.last = nn.Conv2d(width, 4, 3, padding=1)
        nn.init.zeros_(self.last.weight)

    def forward(self, images: Tensor) -> Tensor:
        x = self.first(2 * images.mean(1, keepdim=True))
        for layer in self.middle:
            x = x + layer(x.relu())
        return double(images) + F.pixel_shuffle(self.last(x).float(), 2) / 4
