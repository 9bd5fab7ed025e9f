"""The losses that tie a repainted picture to its own photo, which CariGAN does not have.

Pictures are batch × channel × height × width, from -1 to 1. `weights` has one value a picture,
and `counted` one a pixel.
"""

from __future__ import annotations

import torch
from torch import Tensor
from torch.nn import functional as F


def enriched(images: Tensor, richness: Tensor, paleness: Tensor) -> Tensor:
    """The colours that a medium is meant to give a photo."""
    grey = images.mean(1, keepdim=True)
    return (grey.lerp(images, richness.view(-1, 1, 1, 1)) + 2 * paleness.view(-1, 1, 1, 1)).clamp(
        -1, 1
    )


def graded(images: Tensor, colour: Tensor) -> Tensor:
    """Richer, with warm lights and cool shadows, as far as each `colour` is above 0."""
    grey, colour = images.mean(1, keepdim=True), colour[:, None, None, None]
    warmth = (grey - F.interpolate(F.avg_pool2d(grey, 32), grey.shape[2:], mode="bilinear")).tanh()
    tint = warmth * grey.new_tensor([0.08, 0, -0.08])[:, None, None]
    return images + colour * (0.13 * (images - grey) + tint)


def likeness_loss(fake: Tensor, photo: Tensor, counted: Tensor) -> Tensor:
    """The cosine distance between two pictures' features, place by place."""
    distance = 1 - F.cosine_similarity(fake.float(), photo.float())
    return (distance * F.adaptive_avg_pool2d(counted, distance.shape[-1])[:, 0]).mean()


def shading_loss(fake: Tensor, photo: Tensor, counted: Tensor) -> Tensor:
    """How light and dark lie differently, whatever the overall brightness and contrast."""

    def shading(images: Tensor) -> Tensor:
        grey = F.avg_pool2d(images.mean(1, keepdim=True), 6, 3)
        deviation, mean = torch.std_mean(grey, (2, 3), keepdim=True)
        return (grey - mean) / (deviation + 0.15)

    return ((shading(fake) - shading(photo)).abs() * F.avg_pool2d(counted, 6, 3)).mean()


def invention_loss(
    fake: Tensor, photo: Tensor, counted: Tensor, gain: Tensor, grain: Tensor
) -> Tensor:
    """Wrinkles and blotches: marks past each pixel's `gain` times the photo's, plus `grain`."""

    def marks(images: Tensor) -> Tensor:
        grey = F.avg_pool2d(images.mean(1, keepdim=True), 2)
        return (grey - F.avg_pool2d(grey, 5, 1, 2, count_include_pad=False)).abs()

    allowed = -F.max_pool2d(-gain, 2) * F.avg_pool2d(marks(photo), 3, 1, 1)
    excess = marks(fake) - allowed - grain.view(-1, 1, 1, 1)
    return (excess.relu() * F.avg_pool2d(counted, 2)).mean()


def dullness_loss(fake: Tensor, photo: Tensor, counted: Tensor) -> Tensor:
    """How far the brighter half of what is `counted` falls short of a little more light."""
    shown, light = fake.mean(1, keepdim=True), photo.mean(1, keepdim=True)
    mean = (light * counted).sum((2, 3), keepdim=True) / (counted.sum((2, 3), keepdim=True) + 1)
    return ((light + 0.25 * (1 - light) - shown).relu() * counted * (light > mean)).mean()


def flatness_loss(fake: Tensor, weights: Tensor) -> Tensor:
    """Gentle slopes of lightness. A hard edge costs no more than a faint one."""
    grey = F.avg_pool2d(fake.mean(1, keepdim=True), 2)
    slopes = [grey.diff(dim=axis).abs().clamp(max=0.06).mean((1, 2, 3)) for axis in (2, 3)]
    return ((slopes[0] + slopes[1]) * weights).mean()


def colour_loss(fake: Tensor, wanted: Tensor, skin: Tensor, weights: Tensor) -> Tensor:
    """The change of hue everywhere, and of mean colour on the `skin`."""
    change = (fake - wanted) * weights[:, None, None, None]
    coarse = F.avg_pool2d(change, 8)
    hue = (coarse - coarse.mean(1, keepdim=True)).abs().mean()
    tone = ((change * skin).sum((2, 3)) / (skin.sum((2, 3)) + 10)).abs().mean()
    return 1.2 * hue + tone + 0.15 * F.avg_pool2d(coarse, 2).abs().mean()
