"""The shipped painter's recipe."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field

from caricato.engine.recipes import Share, Weight
from caricato.papers.carigan.recipes import WeakPairRecipe
from caricato.training.painter.styles import STYLES, Style


class PainterRecipe(WeakPairRecipe):
    """CariGAN's settings, and those of the losses in `faithfulness`."""

    warped: bool = True
    face: Annotated[int, Field(ge=16, le=2048)] = 140
    """The size of face that is painted, in pixels."""
    paired: Share = 1.0
    """The share of photos that show the caricature's own person."""
    styles: Annotated[dict[str, Style], Field(min_length=1)] = STYLES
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
