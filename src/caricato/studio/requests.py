"""From what a request says to a file. Checking is quick; all that is slow is left to `make`."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, cast

from caricato import pipeline
from caricato.core.declare import checked, declared
from caricato.core.errors import ImageError, OptionError
from caricato.core.paper import Size, longer_side
from caricato.faces.photo import Photo, largest
from caricato.jobs.animation import animate
from caricato.jobs.stickers import PackSettings, draw_pack
from caricato.jobs.variants import draw_sheet
from caricato.media import encode
from caricato.media.images import pixel_count
from caricato.options import StickerOptions, check_options
from caricato.results import Animation, Caricature
from caricato.settings import Settings
from caricato.studio.schema import UPLOADED, OutputOptions, refuse_paths
from caricato.studio.store import Store, is_file_id
from caricato.weights.model import Model

# Upper bounds, for the pixel budget.
_USUAL_SIDE, _SHEET_CELL = 640, 420
_FRAMES, _SHEET_COPIES = 26, 3  # A sheet is held as cells, tiled, and scaled.


@dataclass(frozen=True)
class Given:
    """Checked options. Uploads stay in the store until they are needed."""

    store: Store
    options: Mapping[str, Any]
    ids: Mapping[str, str]
    """The options whose value is an upload: a file, or for `like` also a photo."""

    @classmethod
    def of(
        cls, store: Store, given: dict[str, Any], check: Callable[[Any], Mapping[str, Any]]
    ) -> Given:
        ids = {name: given[name] for name in UPLOADED if is_file_id(given.get(name))}
        if isinstance(given.get("like"), str):
            ids["like"] = given["like"]
        options = check(given | dict.fromkeys(ids, b""))
        refuse_paths({name: value for name, value in options.items() if name in given})
        return cls(store, options, ids)

    def with_files(self) -> dict[str, Any]:
        files = {n: self.store.file(id) if is_file_id(id) else None for n, id in self.ids.items()}
        return dict(self.options) | files

    def with_example(self, settings: Settings) -> Settings:
        """A photo that is held has been read already."""
        if (like := self.ids.get("like")) is None or is_file_id(like):
            return settings
        return replace(settings, example=largest(self.store.photo(like).faces).dense)

    def pixels(self) -> int:
        return sum(map(_pixels_in, self.with_files().values()))


def _pixels_in(value: object) -> int:
    """0 for a file that is no picture; if it should be one, drawing says so."""
    try:
        return pixel_count(value) if isinstance(value, bytes) else 0
    except ImageError:
        return 0


@dataclass(frozen=True)
class DrawRequest:
    model: Model
    given: Given
    output: OutputOptions

    @classmethod
    def of(cls, model: Model, store: Store, given: Mapping[str, Any]) -> DrawRequest:
        given = dict(given)
        own = {name: given.pop(name) for name in declared(OutputOptions) if name in given}
        return cls(model, Given.of(store, given, check_options), checked(OutputOptions, own))

    def __post_init__(self) -> None:
        moving = self.output["animate"]
        if moving and self.output["sheet"]:
            raise OptionError("a sheet cannot be animated")
        if self.format not in (formats := encode.MOVING if moving else encode.STILL):
            kind = "an animation" if moving else "a still picture"
            raise OptionError(f"{kind} is {' or '.join(formats)}, not {self.format}")

    @property
    def format(self) -> str:
        return self.output["format"] or ("gif" if self.output["animate"] else "png")

    def pixels(self, photo: int) -> int:
        """At most how many pixels are read and drawn, for a photo of so many."""
        options, count = self.given.options, self.output["sheet"]
        size = longer_side(cast(Size | None, options["size"]), options["paper"])
        if self.output["animate"]:
            drawn = _FRAMES * (size or _USUAL_SIDE) ** 2
        elif count:
            drawn = _SHEET_COPIES * (size**2 if size else count * _SHEET_CELL**2)
        else:
            drawn = size**2 if size else max(photo, _USUAL_SIDE**2)
        return photo + drawn + self.given.pixels()

    def settings(self) -> Settings:
        """Slow, since it decodes the files that came with the options."""
        settings = Settings.of(self.model, self.given.with_files())
        settings.check_format(self.format)
        return self.given.with_example(settings)

    def draw(self, photo: Photo, settings: Settings) -> Caricature | Animation:
        if kind := self.output["animate"]:
            return animate(self.model, photo, settings, kind)
        if count := self.output["sheet"]:
            return draw_sheet(self.model, photo, settings, count)
        return pipeline.draw(self.model, photo, settings)

    def make(self, read: Callable[[bool], Photo]) -> bytes:
        """`read` gives the photo, and hears whether only its largest face is needed."""
        settings = self.settings()
        return self.draw(read(settings.needs_only_largest), settings).encode(self.format)


@dataclass(frozen=True)
class StickerRequest:
    model: Model
    given: Given

    @classmethod
    def of(cls, model: Model, store: Store, given: Mapping[str, Any]) -> StickerRequest:
        return cls(model, Given.of(store, dict(given), partial(checked, StickerOptions)))

    @property
    def format(self) -> str:
        return "webp" if self.given.options["expression"] else "zip"

    def pixels(self, photo: int) -> int:
        """An expression is given to a copy of the photo; the stickers themselves are small."""
        return 2 * photo + self.given.pixels()

    def make(self, read: Callable[[bool], Photo]) -> bytes:
        settings = PackSettings.of(self.model, self.given.with_files())
        settings = replace(settings, head=self.given.with_example(settings.head))
        pack = draw_pack(self.model, read(settings.head.needs_only_largest), settings)
        return (pack if self.format == "zip" else pack.stickers[settings.names[0]]).encode()
