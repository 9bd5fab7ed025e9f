"""The styles that the painter learns. They are part of its recipe, so each run keeps its own."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field

from caricato.engine.recipes import Record, Share, Weight

Deviations = Annotated[float, Field(ge=-2, le=2)]
Level = Annotated[float, Field(ge=0, le=255)]


class Leaning(Record):
    """The middle of an exported style's noise, in the order of the noise's four values."""

    line: Deviations = 0.0
    grain: Deviations = 0.0
    contrast: Deviations = 0.0
    colour: Deviations = 0.0


class Grey(Record):
    """The levels of a style that has no colour."""

    black: Annotated[float, Field(ge=-1, le=1)]
    """How far above an example's own darkest level black lies, as a share of white."""
    white: Annotated[float, Field(ge=-1, le=1)]
    """Likewise white, above its lightest."""
    dark_skin: Level
    light_skin: Level


class Style(Record):
    share: Share
    """Of all samples."""

    # How its examples are made.
    borrowed: Share = 0.0
    """The share of them that are `paint` works redone in this medium. Works in the other media
    are few, and often too sparse to teach the modelling of a face."""
    evening: Share = 0.0
    """How far a borrowed work's light and shade are evened out."""
    evening_darks: Share = 0.0
    """How far that reaches into the darks."""
    lines: Share = 0.0
    """The weight of the lines drawn on a borrowed work."""
    coats: Annotated[int, Field(ge=0, le=8)] = 0
    """Passes of a bilateral filter."""
    smoothing: Level = 0.0
    """The differences that a coat smooths over."""
    modelling: Share = 0.0
    """How much light and shade are deepened."""
    thinned: bool = False
    """Whether the pigment pools and bleeds, as watercolour's does."""
    grey: Grey | None = None
    richness: Weight = 1.0
    """Saturation, against the photo's."""
    paleness: Share = 0.0
    """How much lighter than the photo every colour is, as a share of white."""

    # How closely its pictures must keep to the photo; see `faithfulness`.
    likeness: Weight
    shading: Weight
    gain: Weight
    """How much stronger than in the photo a mark on the face may be."""
    grain: Weight
    """How strong a mark may be where the photo has none."""
    flatness: Weight = 0.0
    """The weight against gradual shading, which leaves even fills and hard edges."""

    leaning: Leaning = Leaning()


STYLES = {
    "paint": Style(
        share=0.28,
        modelling=0.16,
        likeness=0.8,
        shading=2.0,
        gain=3.0,
        grain=0.03,
        flatness=0.04,
        richness=1.17,
        paleness=0.005,
        borrowed=1.0,
        evening=0.3,
        lines=0.1,
        leaning=Leaning(grain=-0.25, contrast=-0.3, colour=-0.1),
    ),
    "comic": Style(
        share=0.15,
        coats=1,
        smoothing=18.0,
        likeness=0.55,
        shading=0.5,
        gain=10.0,
        grain=0.015,
        flatness=0.35,
        richness=1.22,
        paleness=0.01,
        borrowed=0.6,
        evening=0.5,
        lines=0.85,
        leaning=Leaning(line=0.2, grain=-0.5, contrast=0.5, colour=-0.3),
    ),
    "pencil": Style(
        share=0.18,
        modelling=0.15,
        likeness=0.5,
        shading=0.3,
        gain=5.0,
        grain=0.035,
        borrowed=0.7,
        evening=0.45,
        evening_darks=0.9,
        lines=0.2,
        grey=Grey(black=-0.16, white=0.02, dark_skin=155, light_skin=218),
        leaning=Leaning(grain=-0.7, contrast=1),
    ),
    "airbrush": Style(
        share=0.1,
        coats=1,
        smoothing=28.0,
        modelling=0.55,
        likeness=0.35,
        shading=0.4,
        gain=4.0,
        grain=0.005,
        richness=1.36,
    ),
    "watercolour": Style(
        share=0.14,
        likeness=0.55,
        shading=0.4,
        gain=9.0,
        grain=0.03,
        flatness=0.18,
        richness=1.2,
        paleness=0.06,
        borrowed=0.4,
        evening=0.55,
        evening_darks=0.65,
        lines=0.3,
        thinned=True,
        leaning=Leaning(grain=-0.3, contrast=-0.6),
    ),
    "ink": Style(
        share=0.15,
        coats=1,
        smoothing=14.0,
        modelling=0.1,
        likeness=0.6,
        shading=0.5,
        gain=12.0,
        grain=0.012,
        flatness=0.2,
        borrowed=0.75,
        evening=0.45,
        lines=0.7,
        grey=Grey(black=0.1, white=-0.02, dark_skin=140, light_skin=228),
        leaning=Leaning(line=-0.3, grain=-1.4, contrast=0.7),
    ),
}
"""By the names that `datasets.styles` sorts caricatures under. The first is drawn by default."""
