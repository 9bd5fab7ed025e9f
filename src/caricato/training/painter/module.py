"""The shipped generator: a light U-Net that repaints a photo which is already warped.

It has no normalisation over the picture, so a face is painted alike whatever surrounds it.
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from caricato.engine.layers import double
from caricato.papers.carigan.networks import generator_input
from caricato.training.painter.parts import Parts

STRIDE = 16
_CODE = 48
_SHARP = slice(1, 4)  # Hair, eyes and teeth, whose borders are wanted to the pixel.
_GAINS = (1, 1, 1, 0.3)  # Of those and of the paper, which varies far more.


class ModulatedConv(nn.Module):
    """A convolution whose channels the style and the noise turn up or down."""

    def __init__(self, inputs: int, outputs: int, stride: int = 1, gain: float = 1) -> None:
        super().__init__()
        self.conv = nn.Conv2d(inputs, outputs, 2 + stride, stride, 1, bias=False)
        self.tune = nn.Linear(_CODE, 2 * outputs)
        nn.init.normal_(self.conv.weight, std=gain * (2 / self.conv.weight[0].numel()) ** 0.5)
        nn.init.normal_(self.tune.weight, std=0.01)
        nn.init.zeros_(self.tune.bias)

    def forward(self, x: Tensor, code: Tensor, more: Tensor | None = None) -> Tensor:
        scale, shift = self.tune(code)[:, :, None, None].chunk(2, 1)
        x = torch.addcmul(0.3 * shift, _widened(self.conv, x, more), 1 + scale)
        return F.leaky_relu(x, 0.2, inplace=True)


def _widened(conv: nn.Conv2d, x: Tensor, more: Tensor | None) -> Tensor:
    """A convolution, with `more` weights for channels of `x` beyond its own."""
    weight = conv.weight if more is None else torch.cat([conv.weight, more], 1)
    return F.conv2d(x, weight, conv.bias, conv.stride, 1)


class Guidance(nn.Module):
    """The weights of a painter that is told the parts. At zero, it paints as one that is not."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.down = nn.Parameter(torch.zeros(width, len(Parts._fields), 4, 4))
        self.edges = nn.Parameter(torch.zeros(16, 4, 3, 3))
        self.gates = nn.Parameter(torch.zeros(3, 16, 1, 1))

    def _load_from_state_dict(self, state_dict: dict[str, Tensor], prefix: str, *rest: Any) -> None:
        """Training may start from a painter that was not told the parts."""
        for name, weight in self.named_parameters():
            state_dict.setdefault(prefix + name, torch.zeros_like(weight))
        super()._load_from_state_dict(state_dict, prefix, *rest)


class PainterNet(nn.Module):
    colourful: Tensor

    def __init__(self, width: int, colourful: Sequence[bool], guided: bool) -> None:
        """`colourful` says of each style whether it has colour; a `guided` painter takes parts."""
        super().__init__()
        widths = [width, 2 * width, 3 * width, 4 * width]
        self.register_buffer("colourful", torch.tensor(colourful).float(), persistent=False)
        self.styles = nn.Embedding(len(colourful), _CODE)
        self.manners = nn.Embedding(len(colourful), 4 * _CODE)
        nn.init.normal_(self.manners.weight, std=0.2)
        self.down = nn.ModuleList(
            ModulatedConv(a, b, 2) for a, b in itertools.pairwise([8, *widths])
        )
        self.inward = nn.ModuleList(ModulatedConv(w, w, gain=0.4) for w in widths)
        self.narrow = nn.ModuleList(nn.Conv2d(b, a, 1) for a, b in itertools.pairwise(widths))
        self.outward = nn.ModuleList(
            nn.ModuleList(ModulatedConv(w, w, gain=0.4) for _ in range(2)) for w in widths[:-1]
        )
        self.spread = nn.Conv2d(width, 16, 1)
        self.edges = nn.Conv2d(3, 16, 3, padding=1)
        self.finish = nn.Conv2d(16, 16, 3, padding=1)
        self.colour = nn.Conv2d(16, 3, 1)
        self.guidance = Guidance(width) if guided else None
        with torch.no_grad():
            self.down[0].get_parameter("conv.weight")[:, :3] *= 2
            self.down[0].get_parameter("conv.weight")[:, 3:] *= 0.05
            self.colour.weight *= 0.3

    def forward(
        self,
        photos: Tensor,
        masks: Tensor,
        noise: Tensor,
        styles: Tensor,
        parts: Tensor | None = None,
        paper: Tensor | None = None,
    ) -> Tensor:
        """A guided painter also takes the maps of `Parts`, and its medium's marks."""
        manners = self.manners(styles).unflatten(1, (4, _CODE))
        code = self.styles(styles) + (manners * noise[:, :, None]).sum(1)
        x, more, skips = generator_input(photos, masks, 0.25 * noise), None, []
        if self.guidance:
            assert parts is not None
            x, more = torch.cat([x, parts], 1), self.guidance.down
        for down, inward in zip(self.down, self.inward, strict=True):
            x, more = down(x, code, more), None
            skips.append(x := x + inward(x, code))
        for level in reversed(range(len(self.narrow))):
            x = double(self.narrow[level](x)) + skips[level]
            for conv in self.outward[level].children():
                x = x + conv(x, code)
        painted = self._finished(double(self.spread(x)), photos, parts, paper)
        grey = painted.mean(1, keepdim=True)
        return grey + (painted - grey) * self.colourful[styles][:, None, None, None]

    def _finished(
        self, x: Tensor, photos: Tensor, parts: Tensor | None, paper: Tensor | None
    ) -> Tensor:
        """The layers that work on every pixel."""

        def mixed(edges: Tensor) -> Tensor:
            joined = F.leaky_relu(x + edges, 0.2, inplace=True)
            return F.leaky_relu(self.finish(joined), 0.2, inplace=True)

        if not self.guidance:
            return photos + self.colour(mixed(self.edges(photos))).float()
        assert parts is not None and paper is not None
        shown = torch.cat([photos, parts[:, _SHARP], paper], 1)
        more = self.guidance.edges * photos.new_tensor(_GAINS)[:, None, None]
        last = mixed(_widened(self.edges, shown, more))
        # A sum cannot well erase a photo's grain, nor draw one dark line over any colour.
        erased, inked, marked = F.conv2d(last, self.guidance.gates).float().chunk(3, 1)
        grain = photos - double(F.avg_pool2d(photos, 2))
        painted = photos + self.colour(last).float() - erased * grain + 0.1 * marked * paper
        return (painted + 1) * (1 - inked) - 1
