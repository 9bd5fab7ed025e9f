"""ResNet trunks whose parameters are named as in timm's checkpoints."""

from __future__ import annotations

from collections.abc import Sequence

from torch import Tensor, nn
from torch.nn import functional as F

from caricato.engine.layers import ImageNetColours, pretrained_weights


class Block(nn.Module):
    """A residual block: two 3×3 layers, or ResNet-50's bottleneck of three."""

    def __init__(
        self, inputs: int, width: int, stride: int = 1, dilation: int = 1, bottleneck: bool = False
    ) -> None:
        super().__init__()
        self.outputs = 4 * width if bottleneck else width
        basic = [(inputs, width, 3, stride), (width, width, 3, 1)]
        narrow = [(inputs, width, 1, 1), (width, width, 3, stride), (width, self.outputs, 1, 1)]
        layers = narrow if bottleneck else basic
        self.depth = len(layers)
        for number, (before, after, kernel, step) in enumerate(layers, 1):
            padding = dilation * (kernel // 2)
            conv = nn.Conv2d(before, after, kernel, step, padding, dilation, bias=False)
            self.add_module(f"conv{number}", conv)
            self.add_module(f"bn{number}", nn.BatchNorm2d(after))
        self.downsample = nn.Sequential()
        if stride > 1 or inputs != self.outputs:
            self.downsample.append(nn.Conv2d(inputs, self.outputs, 1, stride, bias=False))
            self.downsample.append(nn.BatchNorm2d(self.outputs))

    def forward(self, x: Tensor) -> Tensor:
        shortcut = self.downsample(x)
        for number in range(1, self.depth + 1):
            x = getattr(self, f"bn{number}")(getattr(self, f"conv{number}")(x))
            x = F.relu(x + shortcut if number == self.depth else x, inplace=True)
        return x


class ResNet(nn.Module):
    """The first stages of ResNet-18, or of ResNet-50 with `bottleneck`.

    `dilated` keeps the last two of four stages at an eighth of the input's size. `weights` is
    timm's tag of the checkpoint that `load_pretrained` takes.
    """

    def __init__(
        self,
        depths: Sequence[int],
        bottleneck: bool = False,
        dilated: bool = False,
        weights: str = "tv_in1k",
    ) -> None:
        super().__init__()
        self.source = f"timm/resnet{50 if bottleneck else 18}.{weights}"
        self.colours = ImageNetColours()
        self.conv1 = nn.Conv2d(3, 64, 7, 2, 3, bias=False)
        self.bn1 = nn.BatchNorm2d(64)
        self.widths = [64]
        for stage, depth in enumerate(depths):
            dilation = 2 ** (stage - 1) if dilated and stage > 1 else 1
            stride = 2 if stage and dilation == 1 else 1
            blocks, inputs = nn.Sequential(), self.widths[-1]
            for index in range(depth):
                block = Block(inputs, 64 << stage, 1 if index else stride, dilation, bottleneck)
                blocks.append(block)
                inputs = block.outputs
            self.add_module(f"layer{stage + 1}", blocks)
            self.widths.append(inputs)

    def load_pretrained(self) -> None:
        weights = pretrained_weights(self.source)
        self.load_state_dict({name: weights[name] for name in self.state_dict()})

    def forward(self, images: Tensor) -> list[Tensor]:
        """The stem's features, then each stage's, for images from -1 to 1."""
        features = [F.relu(self.bn1(self.conv1(self.colours(images))), inplace=True)]
        x = F.max_pool2d(features[0], 3, 2, 1)
        for stage in range(1, len(self.widths)):
            features.append(x := getattr(self, f"layer{stage}")(x))
        return features
