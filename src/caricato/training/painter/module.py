"""The shipped generator: a light U-Net that repaints a photo which is already warped.

It has no normalisation over the picture, so a face is painted alike whatever surrounds it.
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from caricato.engine.layers import double
from caricato.papers.carigan.networks import generator_input

STRIDE = 16
_CODE = 48


class Stroke(nn.Module):
    """A convolution whose channels the style and the noise turn up or down."""

    def __init__(self, inputs: int, outputs: int, stride: int = 1, gain: float = 1) -> None:
        super().__init__()
        self.conv = nn.Conv2d(inputs, outputs, 2 + stride, stride, 1, bias=False)
        self.tune = nn.Linear(_CODE, 2 * outputs)
        nn.init.normal_(self.conv.weight, std=gain * (2 / self.conv.weight[0].numel()) ** 0.5)
        nn.init.normal_(self.tune.weight, std=0.01)
        nn.init.zeros_(self.tune.bias)

    def forward(self, x: Tensor, code: Tensor) -> Tensor:
        scale, shift = self.tune(code)[:, :, None, None].chunk(2, 1)
        return F.leaky_relu(torch.addcmul(0.3 * shift, self.conv(x), 1 + scale), 0.2, inplace=True)


class PainterNet(nn.Module):
    colourful: Tensor

    def __init__(self, width: int, colourful: Sequence[bool]) -> None:
        """`colourful` says of each style whether it has colour."""
        super().__init__()
        widths = [width, 2 * width, 3 * width, 4 * width]
        self.register_buffer("colourful", torch.tensor(colourful).float(), persistent=False)
        self.styles = nn.Embedding(len(colourful), _CODE)
        self.manners = nn.Embedding(len(colourful), 4 * _CODE)
        nn.init.normal_(self.manners.weight, std=0.2)
        self.down = nn.ModuleList(Stroke(a, b, 2) for a, b in itertools.pairwise([8, *widths]))
        self.inward = nn.ModuleList(Stroke(w, w, gain=0.4) for w in widths)
        self.narrow = nn.ModuleList(nn.Conv2d(b, a, 1) for a, b in itertools.pairwise(widths))
        self.outward = nn.ModuleList(
            nn.ModuleList(Stroke(w, w, gain=0.4) for _ in range(2)) for w in widths[:-1]
        )
        self.spread = nn.Conv2d(width, 16, 1)
        self.edges = nn.Conv2d(3, 16, 3, padding=1)
        self.finish = nn.Conv2d(16, 16, 3, padding=1)
        self.colour = nn.Conv2d(16, 3, 1)
        with torch.no_grad():
            self.down[0].get_parameter("conv.weight")[:, :3] *= 2
            self.down[0].get_parameter("conv.weight")[:, 3:] *= 0.05
            self.colour.weight *= 0.3

    def forward(self, photos: Tensor, masks: Tensor, noise: Tensor, styles: Tensor) -> Tensor:
        manners = self.manners(styles).unflatten(1, (4, _CODE))
        code = self.styles(styles) + (manners * noise[:, :, None]).sum(1)
        x, skips = generator_input(photos, masks, 0.25 * noise), []
        for down, inward in zip(self.down, self.inward, strict=True):
            x = down(x, code)
            skips.append(x := x + inward(x, code))
        for level in reversed(range(len(self.narrow))):
            x = double(self.narrow[level](x)) + skips[level]
            for stroke in self.outward[level].children():
                x = x + stroke(x, code)
        x = F.leaky_relu(double(self.spread(x)) + self.edges(photos), 0.2, inplace=True)
        painted = photos + self.colour(F.leaky_relu(self.finish(x), 0.2, inplace=True)).float()
        grey = painted.mean(1, keepdim=True)
        return grey + (painted - grey) * self.colourful[styles][:, None, None, None]
