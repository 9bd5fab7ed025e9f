"""The parsing paper's network: a dilated ResNet with pyramid pooling."""

from __future__ import annotations

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from caricato.core import parts
from caricato.engine.layers import signed, unit
from caricato.engine.resnet import ResNet

_BINS = (1, 2, 3, 6)


def _pooling(cells: int, bins: int) -> Tensor:
    """Adaptive average pooling along one axis, as a matrix, which ONNX can hold at any size."""
    return F.adaptive_avg_pool1d(torch.eye(cells), bins)


class Parser(nn.Module):
    def __init__(self, size: int, bottleneck: bool, stages: int = 4) -> None:
        """ResNet-50 with `bottleneck`, as in the paper, or else ResNet-18."""
        super().__init__()
        self.size = size
        depths = (3, 4, 6, 3) if bottleneck else (2, 2, 2, 2)
        self.trunk = ResNet(depths[:stages], bottleneck, dilated=True)
        third, last = self.trunk.widths[-2:]
        self.pyramid = nn.ModuleList(unit(last, last // 4, 1) for _ in _BINS)
        for bins in _BINS:
            self.register_buffer(f"pool{bins}", _pooling(size // 8, bins), persistent=False)
        self.head, self.auxiliary = (
            nn.Sequential(
                unit(n, last // 4), nn.Dropout2d(0.1), nn.Conv2d(last // 4, len(parts.PARTS), 1)
            )
            for n in (2 * last, third)
        )

    def forward(self, crops: Tensor) -> tuple[Tensor, Tensor]:
        """Logits at the size of the uint8 crops: the head's, and the auxiliary head's."""
        *_, third, last = self.trunk(signed(crops))
        levels = [last]
        for bins, level in zip(_BINS, self.pyramid, strict=True):
            pool = self.get_buffer(f"pool{bins}")
            levels.append(
                F.interpolate(level(pool.T @ last @ pool), last.shape[2:], mode="bilinear")
            )
        main, auxiliary = (
            F.interpolate(logits.float(), self.size, mode="bilinear")
            for logits in (self.head(torch.cat(levels, 1)), self.auxiliary(third))
        )
        return main, auxiliary
