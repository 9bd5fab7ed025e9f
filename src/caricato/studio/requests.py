"""From what a request says to settings. Over HTTP, no option ever names a file."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from starlette.datastructures import QueryParams

from caricato import pipeline
from caricato.core.declare import check_number
from caricato.core.errors import OptionError
from caricato.core.limits import MAX_VARIANTS
from caricato.faces.photo import Photo, largest
from caricato.jobs.animation import animate
from caricato.jobs.variants import draw_sheet
from caricato.results import Animation, Caricature
from caricato.settings import Settings
from caricato.studio.store import PhotoStore
from caricato.weights.model import Model

_MEDIA = {"png": "image/png", "jpg": "image/jpeg", "webp": "image/webp", "gif": "image/gif"}


@dataclass(frozen=True)
class DrawRequest:
    model: Model
    settings: Settings
    format: str
    sheet: int | None
    animate: str | None

    @classmethod
    def of(cls, model: Model, store: PhotoStore, given: dict[str, Any]) -> DrawRequest:
        given = {name: value for name, value in given.items() if value is not None}
        sheet, animate, like = (given.pop(name, None) for name in ("sheet", "animate", "like"))
        format = str(given.pop("format", "gif" if animate else "png"))
        if not isinstance(given.get("landmarks", []), list):
            raise OptionError("landmarks must be a list of 17 [x, y]")
        if sheet is not None:
            sheet = int(sheet) if str(sheet).isdecimal() else sheet
            check_number("sheet", sheet, 1, MAX_VARIANTS, whole=True)
        settings = Settings.of(model, given)
        settings.check_format(format)
        if like is not None:
            settings = replace(settings, example=largest(store.get(str(like)).faces).dense)
        return cls(model, settings, format, sheet, animate)

    @property
    def media_type(self) -> str:
        return _MEDIA.get(self.format, "")

    def draw(self, photo: Photo) -> Caricature | Animation:
        if self.animate:
            return animate(self.model, photo, self.settings, self.animate)
        if self.sheet:
            return draw_sheet(self.model, photo, self.settings, self.sheet)
        return pipeline.draw(self.model, photo, self.settings)


def from_query(query: QueryParams) -> dict[str, Any]:
    """Options typed as on the command line."""
    given: dict[str, Any] = {name.replace("-", "_"): value for name, value in query.items()}
    return given | {"feature": query.getlist("feature")}
