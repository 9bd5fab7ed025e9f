"""The reader's settings."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field

from caricato.engine.recipes import Recipe, Share


class ReaderRecipe(Recipe):
    drawn: Share = 0.22
    """The share of samples that are caricatures."""
    empty: Share = 0.1
    """The share of samples with no face in the middle."""
    cluttered: Share = 0.5
    """The share of those that show made-up things."""
    distorted: Share = 0.55
    """The share of photos whose shape is caricatured."""
    sketchy: Share = 0.3
    """The share of those that are also made to look drawn."""
    made_up: Share = 0.35
    """The share of those whose brows, lips or lids are painted over."""
    hidden: Share = 0.05
    """The share of faces that are partly covered, and the share behind glass."""
    moved: Share = 0.3
    """The share of photos whose people are put before another background."""
    outlined: Annotated[float, Field(ge=0, le=5)] = 0.0
    """How far a model-labelled drawing's features grow, in hundredths of the face's size."""
