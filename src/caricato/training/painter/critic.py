"""The shipped painter's discriminator: one head on pixels, three on a frozen ResNet's stages.

Heads on pretrained features teach a painter in minutes what pixels alone teach in days
(Sauer et al., Projected GANs, NeurIPS 2021).
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.utils.fusion import fuse_conv_bn_eval
from torch.nn.utils.parametrizations import spectral_norm

from caricato.engine.resnet import ResNet

_DEPTHS = (2, 2, 2)


class CriticOutput(NamedTuple):
    logits: list[Tensor]
    """Each head's map of how real the pictures are. The sigmoid is left to the loss."""
    last: Tensor
    """The pixel head's last features before their activation, for CariGAN's equation 7."""
    content: Tensor
    """The frozen trunk's features, which say what the pictures show."""


def _fold(network: nn.Module) -> nn.Module:
    """Folds each normalisation into the convolution before it."""
    for parent in list(network.eval().modules()):
        for (first, conv), (second, norm) in itertools.pairwise(list(parent.named_children())):
            if isinstance(conv, nn.Conv2d) and isinstance(norm, nn.BatchNorm2d):
                setattr(parent, first, fuse_conv_bn_eval(conv, norm))
                setattr(parent, second, nn.Identity())
    return network.requires_grad_(False)


class FrozenResNet(ResNet):
    def __init__(self) -> None:
        super().__init__(_DEPTHS)
        _fold(self)

    def load_pretrained(self) -> None:
        whole = ResNet(_DEPTHS)
        whole.load_pretrained()
        self.load_state_dict(_fold(whole).state_dict())


class CriticHead(nn.Module):
    """Judges features and the mask, for a given style and noise."""

    def __init__(self, widths: Sequence[int], strides: Sequence[int], styles: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(
            spectral_norm(nn.Conv2d(a, b, 2 + stride, stride, 1))
            for (a, b), stride in zip(itertools.pairwise(widths), strides, strict=True)
        )
        self.mask = nn.Conv2d(1, widths[-1], 1, bias=False)
        self.styles = styles
        self.opinions = nn.Conv2d(widths[-1], 1 + 5 * styles, 1)
        nn.init.normal_(self.mask.weight, std=0.05)

    def last(self, x: Tensor, masks: Tensor) -> Tensor:
        for number, layer in enumerate(self.layers):
            x = layer(F.leaky_relu(x, 0.2) if number else x)
        return x + self.mask(F.adaptive_avg_pool2d(masks, (x.shape[2], x.shape[3])))

    def judge(self, last: Tensor, noise: Tensor, styles: Tensor) -> Tensor:
        """One opinion for all pictures, one for the style, and one for each of its noise values."""
        chosen = (
            F.one_hot(styles, self.styles)[:, :, None] * F.pad(noise / 2, (1, 0), value=1)[:, None]
        )
        weights = F.pad(chosen.flatten(1), (1, 0), value=1)[:, :, None, None]
        return (self.opinions(F.leaky_relu(last, 0.2)).float() * weights).sum(1)


class ProjectedCritic(nn.Module):
    def __init__(self, styles: int) -> None:
        super().__init__()
        self.trunk = FrozenResNet()
        self.pixels = CriticHead((3, 32, 64, 96), (2, 2, 2), styles)
        self.stages = nn.ModuleList(
            [
                CriticHead((64, 64, 96), (2, 1), styles),
                CriticHead((128, 96, 96), (1, 2), styles),
                CriticHead((256, 128, 128), (1, 1), styles),
            ]
        )

    def last(self, images: Tensor, masks: Tensor) -> Tensor:
        return self.pixels.last(2 * images, masks)

    def forward(self, images: Tensor, masks: Tensor, noise: Tensor, styles: Tensor) -> CriticOutput:
        last, features = self.last(images, masks), self.trunk(images)[1:]
        logits = [self.pixels.judge(last, noise, styles)]
        for head, stage in zip(self.stages, features, strict=True):
            assert isinstance(head, CriticHead)
            logits.append(head.judge(head.last(2 * stage, masks), noise, styles))
        # Place by place, paint soon passes for art; the sum of all places does not.
        logits += [3 * opinion.mean((1, 2)) for opinion in logits[-2:]]
        return CriticOutput(logits, last, features[-1])
