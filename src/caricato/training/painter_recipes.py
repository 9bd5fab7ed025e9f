"""The painter's recipes: the shipped one, the paper's, and the paper's ablations."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

from caricato.training.recipes import Recipe


class Medium(NamedTuple):
    """How a style's examples are finished, and how closely its pictures must keep to the photo."""

    share: float
    """Of all samples."""
    coats: int
    smoothing: float
    modelling: float
    """How much light and shade are deepened."""
    likeness: float
    shading: float
    gain: float
    """How much stronger than in the photo a mark on the face may be."""
    grain: float
    """How strong a mark may be where the photo has none."""
    flatness: float
    """The weight against gradual shading, which leaves even fills and hard edges."""
    richness: float = 1.0
    """Saturation, against the photo's."""
    paleness: float = 0.0
    """How much lighter than the photo every colour is, as a share of white."""


MEDIA = {
    "paint": Medium(0.28, 0, 0, 0.16, 0.8, 2.0, 3.0, 0.03, 0.04, 1.17, 0.005),
    "comic": Medium(0.15, 1, 18, 0.0, 0.55, 0.5, 10.0, 0.015, 0.35, 1.22, 0.01),
    "pencil": Medium(0.18, 0, 0, 0.15, 0.5, 0.3, 5.0, 0.035, 0.0),
    "airbrush": Medium(0.1, 1, 28, 0.55, 0.35, 0.4, 4.0, 0.005, 0.0, 1.36),
    "watercolour": Medium(0.14, 0, 0, 0.0, 0.55, 0.4, 9.0, 0.03, 0.18, 1.2, 0.06),
    "ink": Medium(0.15, 1, 14, 0.1, 0.6, 0.5, 12.0, 0.012, 0.2),
}

BORROWED = {"paint": 1.0, "comic": 0.6, "pencil": 0.7, "watercolour": 0.4, "ink": 0.75}
"""The share of a style's examples that are `paint` works redone in its medium.

Works in the other media are few, and often too sparse to teach the modelling of a face.
"""

LEANINGS = {
    "paint": (0.0, -0.25, -0.3, -0.1),
    "comic": (0.2, -0.5, 0.5, -0.3),
    "pencil": (0.0, -0.7, 1.0, 0.0),
    "watercolour": (0.0, -0.3, -0.6, 0.0),
    "ink": (-0.3, -1.4, 0.7, 0.0),
}
"""The middle of an exported style's noise: line, grain, contrast and colour."""


@dataclass(frozen=True)
class PainterRecipe(Recipe):
    """The defaults are the paper's, with its gaps filled."""

    warped: bool = False
    """Warp first and repaint, in named styles; or else let the paper's U-Net do both."""
    width: int = 64
    face: int = 140
    """With `warped`: the size of face that is painted, in pixels."""
    paired: float = 1.0
    """With `warped`: the share of photos that show the caricature's own person."""
    block: int = 11
    """The side of a landmark's square in the mask."""
    sigma: float = 10.0
    """The width of a landmark's Gaussian in the heatmap."""
    mask_generator: bool = True
    mask_critic: bool = True
    fused: float = 1.0
    """The share of a batch that is also fused. Above 0, the content loss follows the heatmap."""
    repeated: float = 1.0
    """The share of a batch that is painted again with other noise, for the diversity loss."""
    content: float = 100.0
    diversity: float = 1.0
    slope: float = 1.0
    """How far apart the diversity loss wants features, for noises that are 1 apart."""
    likeness: float = 0.0
    shading: float = 0.0
    colour: float = 0.0
    invention: float = 0.0
    flatness: float = 0.0
    beta1: float = 0.5
    beta2: float = 0.9
    alternate: bool = True
    """Judge the fakes anew after the discriminator's step, as Algorithm 1 does."""
    decay: float = 0.0
    """The last share of the run, over which the learning rate falls."""
    average: int = 0
    """About how many steps the exported weights are averaged over."""


_PAPER = PainterRecipe(images=600_000, batch=4, rate=2e-4, size=256)
_MASK_IF = replace(_PAPER, repeated=0.0)
_MASK_G_D = replace(_MASK_IF, fused=0.0)

PRESETS = {
    "default": PainterRecipe(
        images=130_000,
        batch=6,
        rate=9e-4,
        size=160,
        warped=True,
        width=32,
        paired=0.5,
        block=9,
        sigma=8.0,
        fused=0.15,
        repeated=0.15,
        content=0.3,
        diversity=5.0,
        slope=0.08,
        likeness=1.25,
        shading=0.5,
        colour=2.0,
        invention=20.0,
        flatness=20.0,
        beta1=0.0,
        beta2=0.99,
        alternate=False,
        decay=0.4,
        average=300,
    ),
    "paper": _PAPER,
    "base-gan": replace(_MASK_G_D, mask_generator=False, mask_critic=False),
    "mask-g": replace(_MASK_G_D, mask_critic=False),
    "mask-g-d": _MASK_G_D,
    "mask-if": _MASK_IF,
}
