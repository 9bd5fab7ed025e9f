"""Learning what artists do to faces. These are statistics; no gradient is taken."""

from __future__ import annotations

from typing import ClassVar

from pydantic import ConfigDict, Field

from caricato.datasets.prepared import Item
from caricato.engine.recipes import Count, Positive, Recipe
from caricato.engine.task import Task
from caricato.training.shapes.samples import Samples
from caricato.training.shapes.statistics import learn_shapes


class ShapesRecipe(Recipe):
    # The aliases are the names under which runs and recipe files store these.
    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    types: Count = Field(default=48, alias="kin")
    """How many typical faces a face is compared with."""
    spread: Positive = Field(default=1.5, alias="kinship")
    """How far apart, in deviations, the traits of similar faces lie."""


class ShapesTask(Task[ShapesRecipe]):
    presets: ClassVar = {"default": ShapesRecipe(images=1, batch=1, rate=0, size=32)}

    def study(self, items: list[Item]) -> None:
        recipe = self.recipe
        shapes = learn_shapes(Samples.of(items), recipe.types, recipe.spread, recipe.seed)
        self.notes = shapes.stored()
