"""CariGAN's settings, and the rows of its ablation."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field

from caricato.engine.recipes import Positive, Recipe, Share, Weight, Width

Beta = Annotated[float, Field(ge=0, lt=1)]


class WeakPairRecipe(Recipe):
    """What the paper's painter and the shipped one share. The defaults are the paper's."""

    warped: bool = False
    """Whether the photo is warped before it is painted. This tells the two painters apart."""
    width: Width = 64
    block: Annotated[int, Field(ge=1, le=2048)] = 11
    """The side of a landmark's square in the mask."""
    sigma: Positive = 10.0
    """The width of a landmark's Gaussian in the heatmap."""
    mask_generator: bool = True
    mask_critic: bool = True
    fused: Share = 1.0
    """The share of a batch that is also fused. Above 0, the content loss follows the heatmap."""
    repeated: Share = 1.0
    """The share of a batch that is painted again with other noise, for the diversity loss."""
    content: Weight = 100.0
    diversity: Weight = 1.0
    slope: Weight = 1.0
    """How far apart the diversity loss wants features, for noises that are 1 apart."""
    beta1: Beta = 0.5
    beta2: Beta = 0.9
    alternate: bool = True
    """Judge the fakes anew after the discriminator's step, as Algorithm 1 does."""
    decay: Share = 0.0
    """The last share of the run, over which the learning rate falls."""
    average: Annotated[int, Field(ge=0)] = 0
    """About how many steps the exported weights are averaged over."""


class CariGANRecipe(WeakPairRecipe):
    """The paper's own painter, whose U-Net both moves and paints the face."""

    margin: Share | None = 0.15
    """The room around the 17 landmarks in a crop; see `masks.paper_alignment`."""
    normalised: bool = True
    """Whether the heatmap is scaled to a mean of 1 in the content loss."""


_PAPER = CariGANRecipe(images=600_000, batch=4, rate=2e-4, size=256)
_MASK_IF = _PAPER.but(repeated=0.0)
_MASK_G_D = _MASK_IF.but(fused=0.0)
_MASK_G = _MASK_G_D.but(mask_critic=False)

PRESETS = {
    "paper": _PAPER,
    "base-gan": _MASK_G.but(mask_generator=False),
    "mask-g": _MASK_G,
    "mask-g-d": _MASK_G_D,
    "mask-if": _MASK_IF,
}
