"""From what a request says to a picture. Checking is quick; all that is slow is left to `draw`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from caricato import pipeline
from caricato.core.declare import checked, declared
from caricato.core.errors import OptionError
from caricato.faces.photo import Photo, largest
from caricato.jobs.animation import animate
from caricato.jobs.variants import draw_sheet
from caricato.media import encode
from caricato.media.images import pixel_count
from caricato.options import DrawOptions, check_options
from caricato.results import Animation, Caricature
from caricato.settings import Settings
from caricato.studio.schema import MEDIA_TYPES, OutputOptions, refuse_paths
from caricato.studio.store import PhotoStore
from caricato.weights.model import Model

# Upper bounds, for the pixel budget.
_USUAL_SIDE, _SHEET_CELL = 640, 420
_FRAMES, _SHEET_COPIES = 26, 3  # A sheet is held as cells, tiled, and scaled.


@dataclass(frozen=True)
class DrawRequest:
    model: Model
    store: PhotoStore
    options: DrawOptions
    output: OutputOptions
    like: str | None
    """The id of a photo."""

    @classmethod
    def of(cls, model: Model, store: PhotoStore, given: Mapping[str, Any]) -> DrawRequest:
        given = dict(given)
        own = {name: given.pop(name) for name in declared(OutputOptions) if name in given}
        options = check_options(given)
        if like := given["like"] if isinstance(given.get("like"), str) else None:
            options["like"] = None
        refuse_paths({name: value for name, value in options.items() if name in given})
        request = cls(model, store, options, checked(OutputOptions, own), like)
        request._check_output()
        return request

    def _check_output(self) -> None:
        moving = self.output["animate"]
        if moving and self.output["sheet"]:
            raise OptionError("a sheet cannot be animated")
        if self.format not in (formats := encode.MOVING if moving else encode.STILL):
            kind = "an animation" if moving else "a still picture"
            raise OptionError(f"{kind} is {' or '.join(formats)}, not {self.format}")

    @property
    def format(self) -> str:
        return self.output["format"] or ("gif" if self.output["animate"] else "png")

    @property
    def media_type(self) -> str:
        return MEDIA_TYPES[self.format]

    def pixels(self, photo: int) -> int:
        """At most how many pixels are read and drawn, for a photo of so many."""
        size, count = self.options["size"], self.output["sheet"]
        if self.output["animate"]:
            drawn = _FRAMES * (size or _USUAL_SIDE) ** 2
        elif count:
            drawn = _SHEET_COPIES * (size**2 if size else count * _SHEET_CELL**2)
        else:
            drawn = size**2 if size else max(photo, _USUAL_SIDE**2)
        files = [value for value in self.options.values() if isinstance(value, bytes)]
        return photo + drawn + sum(map(pixel_count, files))

    def settings(self) -> Settings:
        """Slow, since it decodes the files that came with the options."""
        settings = Settings.of(self.model, self.options)
        settings.check_format(self.format)
        if self.like is None:
            return settings
        return replace(settings, example=largest(self.store.get(self.like).faces).dense)

    def draw(self, photo: Photo, settings: Settings) -> Caricature | Animation:
        if kind := self.output["animate"]:
            return animate(self.model, photo, settings, kind)
        if count := self.output["sheet"]:
            return draw_sheet(self.model, photo, settings, count)
        return pipeline.draw(self.model, photo, settings)
