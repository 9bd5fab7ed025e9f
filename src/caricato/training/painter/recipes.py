"""The shipped painter's recipe."""

from __future__ import annotations

from typing import Annotated, NamedTuple

from pydantic import Field

from caricato.engine.recipes import Share, Weight
from caricato.papers.carigan.recipes import WeakPairRecipe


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


class PainterRecipe(WeakPairRecipe):
    """CariGAN's settings, and those of the losses in `faithfulness`."""

    warped: bool = True
    face: Annotated[int, Field(ge=16, le=2048)] = 140
    """The size of face that is painted, in pixels."""
    paired: Share = 1.0
    """The share of photos that show the caricature's own person."""
    likeness: Weight = 0.0
    shading: Weight = 0.0
    colour: Weight = 0.0
    invention: Weight = 0.0
    flatness: Weight = 0.0


PRESETS = {
    "default": PainterRecipe(
        images=130_000,
        batch=6,
        rate=9e-4,
        size=160,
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
}
