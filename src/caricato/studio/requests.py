"""From what a request says to an order. Over HTTP, no option ever names a file."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from starlette.datastructures import QueryParams

from caricato.core.declare import check_number, declared
from caricato.core.errors import OptionError
from caricato.core.limits import MAX_VARIANTS
from caricato.easel import Easel
from caricato.options import DrawOptions
from caricato.order import Order, choose
from caricato.portrait import Portrait
from caricato.results import Animation, Caricature
from caricato.studio.shelf import Shelf

_MEDIA = {"png": "image/png", "jpg": "image/jpeg", "webp": "image/webp", "gif": "image/gif"}


@dataclass(frozen=True)
class Wish:
    order: Order
    format: str
    sheet: int | None
    animate: str | None

    @classmethod
    def of(cls, easel: Easel, shelf: Shelf, given: dict[str, Any]) -> Wish:
        given = {name: value for name, value in given.items() if value is not None}
        sheet, animate, like = (given.pop(name, None) for name in ("sheet", "animate", "like"))
        format = str(given.pop("format", "gif" if animate else "png"))
        if not isinstance(given.get("landmarks", []), list):
            raise OptionError("landmarks must be a list of 17 [x, y]")
        if sheet is not None:
            check_number("sheet", sheet, 1, MAX_VARIANTS, whole=True)
        order = Order.of(easel, given)
        order.options.check_format(format)
        if like is not None:
            example = choose(shelf.get(str(like)).faces, "largest")[0].dense
            order = replace(order, options=replace(order.options, like="like.jpg"), example=example)
        return cls(order, format, sheet, animate)

    @property
    def media_type(self) -> str:
        return _MEDIA.get(self.format, "")

    def grant(self, portrait: Portrait) -> Caricature | Animation:
        if self.animate:
            return portrait.fill_animation(self.order, self.animate)
        return (
            portrait.fill_sheet(self.order, self.sheet) if self.sheet else portrait.fill(self.order)
        )


def from_query(query: QueryParams) -> dict[str, Any]:
    """Options typed as on the command line."""
    given: dict[str, Any] = {name.replace("-", "_"): value for name, value in query.items()}
    kinds = {name: option.kind for name, _, option in declared(DrawOptions)} | {"sheet": int}
    for name in given.keys() & kinds:
        try:
            given[name] = query.getlist(name) if name == "feature" else kinds[name](given[name])
        except ValueError:
            raise OptionError(f"{name} must be a number, not {given[name]!r}") from None
    return given
