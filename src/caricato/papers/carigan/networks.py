"""CariGAN's generator and discriminator as the paper has them, after pix2pix."""

from __future__ import annotations

import itertools

import torch
from torch import Tensor, nn


def generator_input(photos: Tensor, masks: Tensor, noise: Tensor) -> Tensor:
    """The photo, the mask and the four noise values spread over the picture: eight channels."""
    spread = noise[:, :, None, None].expand(-1, -1, photos.shape[2], photos.shape[3])
    planes = [x.permute(0, 2, 3, 1) for x in (photos, masks, spread)]
    return torch.cat(planes, 3).permute(0, 3, 1, 2)  # Joined so that channels stay last in memory.


def _down(inputs: int, outputs: int, stride: int = 2, normalise: bool = True) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, 4, stride, 1, bias=not normalise),
        nn.BatchNorm2d(outputs) if normalise else nn.Identity(),
        nn.LeakyReLU(0.2),
    )


class UNet(nn.Module):
    """Halves a picture of `size` px down to one pixel, or as near as its size allows."""

    def __init__(self, size: int, width: int) -> None:
        super().__init__()
        levels = (size & -size).bit_length() - 1
        widths = [8] + [width * min(2**level, 8) for level in range(levels)]
        self.down = nn.ModuleList(
            _down(a, b, normalise=0 < level < levels - 1)
            for level, (a, b) in enumerate(itertools.pairwise(widths))
        )
        outputs = widths[-2:0:-1]
        inputs = [widths[-1]] + [2 * width for width in outputs]
        self.up = nn.ModuleList(
            nn.Sequential(
                nn.ConvTranspose2d(a, b, 4, 2, 1, bias=False), nn.BatchNorm2d(b), nn.ReLU()
            )
            for a, b in zip(inputs, outputs, strict=False)
        )
        self.colour = nn.ConvTranspose2d(inputs[-1], 3, 4, 2, 1)

    def forward(self, photos: Tensor, masks: Tensor, noise: Tensor) -> Tensor:
        x, skips = generator_input(photos, masks, noise), []
        for layer in self.down:
            skips.append(x := layer(x))
        for layer, skip in zip(self.up, skips[-2::-1], strict=True):
            x = torch.cat([layer(x), skip], 1)
        return self.colour(x).float().tanh()


class PatchCritic(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.body = nn.Sequential(
            _down(4, width, normalise=False),
            _down(width, 2 * width),
            _down(2 * width, 4 * width),
            _down(4 * width, 8 * width, stride=1)[:-1],
        )
        self.head = nn.Sequential(nn.LeakyReLU(0.2), nn.Conv2d(8 * width, 1, 4, 1, 1))

    def features(self, images: Tensor, masks: Tensor) -> Tensor:
        """The last hidden convolution's output before its activation, for equation 7."""
        return self.body(torch.cat([images, masks], 1))

    def forward(self, images: Tensor, masks: Tensor) -> Tensor:
        """A map of how real the pictures are. The sigmoid is left to the loss."""
        return self.head(self.features(images, masks)).float()
