"""Texture adaptation: a conditional style network, and the VGG that its losses look through."""

from __future__ import annotations

from collections.abc import Collection
from typing import Literal

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from caricato.engine.layers import ImageNetColours, pretrained_weights

Layer = Literal[
    "conv1_1", "conv1_2", "conv2_1", "conv2_2",
    "conv3_1", "conv3_2", "conv3_3", "conv4_1", "conv4_2"
]  # fmt: skip


class Styled(nn.Module):
    """A convolution with instance normalisation whose scale and shift the style chooses."""

    def __init__(self, inputs: int, outputs: int, styles: int, stride: int = 1) -> None:
        super().__init__()
        self.conv = nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False, padding_mode="reflect")
        self.tuning = nn.Parameter(torch.zeros(styles, 2, outputs))

    def forward(self, x: Tensor, styles: Tensor) -> Tensor:
        x = self.conv(x)
        scale, shift = (5 * self.tuning[styles])[..., None, None].to(x.dtype).unbind(1)
        return F.group_norm(x, x.shape[1]) * (1 + scale) + shift


class Styler(nn.Module):
    def __init__(self, styles: int, width: int) -> None:
        super().__init__()
        steps = [(3, width, 1), (width, 2 * width, 2), (2 * width, 4 * width, 2)]
        self.encode = nn.ModuleList(Styled(a, b, styles, stride) for a, b, stride in steps)
        self.blocks = nn.ModuleList(Styled(4 * width, 4 * width, styles) for _ in range(2 * 6))
        self.decode = nn.ModuleList(Styled(b, a, styles) for a, b, _ in steps[:0:-1])
        self.colour = nn.Conv2d(width, 3, 3, padding=1, padding_mode="reflect")

    def forward(self, x: Tensor, styles: Tensor) -> Tensor:
        for layer in self.encode:
            x = layer(x, styles).relu()
        blocks = iter(self.blocks)
        for first, second in zip(blocks, blocks, strict=True):
            x = x + second(first(x, styles).relu(), styles)
        for layer in self.decode:
            x = layer(F.interpolate(x, scale_factor=2.0), styles).relu()
        return self.colour(x).float().tanh()


class VGG(nn.Module):
    """VGG-16 as far as conv4_2, frozen."""

    def __init__(self) -> None:
        super().__init__()
        self.colours, self.features = ImageNetColours(), nn.Sequential()
        self.names: dict[int, str] = {}
        inputs = 3
        for block, (width, depth) in enumerate([(64, 2), (128, 2), (256, 3), (512, 2)], 1):
            for layer in range(1, depth + 1):
                self.features.extend(
                    [nn.Conv2d(inputs, width, 3, padding=1), nn.ReLU(inplace=True)]
                )
                self.names[len(self.features) - 1], inputs = f"conv{block}_{layer}", width
            self.features.append(nn.MaxPool2d(2))
        self.requires_grad_(False)

    def load_pretrained(self) -> None:
        weights = pretrained_weights("timm/vgg16.tv_in1k")
        self.load_state_dict({name: weights[name] for name in self.state_dict()})

    def forward(self, images: Tensor, layers: Collection[str]) -> dict[str, Tensor]:
        x, found = self.colours(images), {}
        for index, layer in enumerate(self.features):
            x = layer(x)
            if self.names.get(index) in layers:
                found[self.names[index]] = x
            if len(found) == len(set(layers)):
                break
        return found
