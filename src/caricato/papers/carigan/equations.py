"""CariGAN's equations (Li et al. 2018).

Pictures are batch × channel × height × width, from -1 to 1.
"""

from __future__ import annotations

from torch import Tensor
from torch.nn import functional as F


def fuse(fake: Tensor, real: Tensor, heat: Tensor) -> Tensor:
    """Equation 4: the fake around the landmarks, and the real caricature elsewhere."""
    return heat * fake + (1 - heat) * real


def critic_loss(real: Tensor, fakes: Tensor) -> Tensor:
    """Equation 5 negated, from logits.

    `fakes` holds the generated pictures and then the fused ones. With as many of one as of the
    other, the mean gives each the paper's half; with no fused ones, this is equation 2.
    """
    return F.softplus(-real).mean() + F.softplus(fakes).mean()


def generator_loss(fakes: Tensor) -> Tensor:
    """The generator's side of equation 5, in the non-saturating form that pix2pix trains with."""
    return F.softplus(-fakes).mean()


def content_loss(fake: Tensor, real: Tensor, heat: Tensor) -> Tensor:
    """Equation 6, as a mean over pixels. With a heatmap of ones it is equation 3."""
    return ((real - fake) * heat).abs().mean()


def normalised(heat: Tensor) -> Tensor:
    """A heatmap with a mean of 1, with which equation 6 weighs as much as equation 3.

    The paper does not do this. Without it, turning on fusion also weakens the content loss.
    """
    return heat / heat.mean().clamp(min=1e-6)


def diversity_loss(f1: Tensor, f2: Tensor, z1: Tensor, z2: Tensor, slope: float = 1) -> Tensor:
    """Equation 7: features should differ as much as their noises do, times `slope`."""

    def apart(a: Tensor, b: Tensor) -> Tensor:
        a, b = a.flatten(1).float(), b.flatten(1).float()
        return (a - b).square().sum(1) / (a.square().sum(1) + b.square().sum(1) + 1e-8)

    return (apart(f1, f2) - slope * apart(z1, z2)).square().mean()
