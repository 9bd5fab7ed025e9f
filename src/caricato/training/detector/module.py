"""The face detector: a short ResNet that marks face centres on a grid."""

from __future__ import annotations

import torch
from torch import Tensor, nn

from caricato.engine.layers import Merge, signed, unit
from caricato.engine.resnet import Block, ResNet

CELL = 8
USUAL_SIZE = 48


class DetectorNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.trunk = ResNet((1, 1, 1))
        self.context = nn.Sequential(unit(256, 96, stride=2), Block(96, 96))
        self.sixteenth = Merge(96, 256, 96)
        self.eighth = Merge(96, 128, 64)
        self.head = nn.Conv2d(64, 6, 3, padding=1)
        with torch.no_grad():
            self.head.weight *= 0.2
            self.head.bias.copy_(torch.tensor([-4.0, 0, 0, 0, 0, 0]))  # type: ignore[union-attr]

    def forward(self, pictures: Tensor) -> Tensor:
        """For uint8 pictures, channels last, six values a cell.

        They are the logit of a face's centre lying in the cell; the centre's offset in face sizes;
        the logarithms of width and height over USUAL_SIZE; and the tilt.
        """
        _, _, eighth, sixteenth = self.trunk(signed(pictures))
        x = self.eighth(self.sixteenth(self.context(sixteenth), sixteenth), eighth)
        return self.head(x).float()
