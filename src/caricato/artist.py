"""The way in: an Artist holds a model, and the plain functions use a default one."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import Unpack

from caricato import pipeline
from caricato.errors import import_extra
from caricato.faces.photo import read_photo
from caricato.jobs.batch import Outcome
from caricato.jobs.poster import Poster, PosterSettings, draw_poster
from caricato.jobs.roster import Photos
from caricato.jobs.stickers import Pack, PackSettings, draw_pack
from caricato.media.images import Source
from caricato.options import Choice, DrawOptions, PosterOptions, StickerOptions, parse_choice
from caricato.paint.painter import Painter
from caricato.parsing import Parsing
from caricato.portrait import Portrait
from caricato.results import Caricature
from caricato.settings import Settings
from caricato.shape.plan import shapes_of
from caricato.weights.model import Device, Model


class Artist:
    """Draws and parses with one model. Any number of threads may share it.

    `model` is a folder from `caricato export`; networks that it lacks are the shipped ones.
    A picture is a path, a file's bytes, an open binary file, a PIL image, or a uint8 RGB array.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] | None = None,
        threads: int | None = None,
        device: Device = "cpu",
    ) -> None:
        self.model = Model(None if model is None else Path(model), threads, device)

    @property
    def styles(self) -> tuple[str, ...]:
        """The first is the default."""
        return Painter(self.model).styles

    @property
    def shapes(self) -> tuple[str, ...]:
        return shapes_of(self.model).names

    def read(self, picture: Source, *, only_largest: bool = False) -> Portrait:
        """Finds and reads every face: the slow half of drawing. `only_largest` may stop sooner."""
        photo = read_photo(self.model, picture, only_largest)
        return Portrait(photo.image, photo.faces, photo.source, model=self.model)

    def draw(
        self, photo: Source, *, layers: bool = False, **options: Unpack[DrawOptions]
    ) -> Caricature:
        """Draws a caricature. The options are those of `caricato draw`, with underscores."""
        settings = Settings.of(self.model, options)
        read = read_photo(self.model, photo, settings.needs_only_largest)
        return pipeline.draw(self.model, read, settings, layers)

    def stickers(self, photo: Source, **options: Unpack[StickerOptions]) -> Pack:
        """A sticker of one person for each expression. The options are `caricato stickers`'."""
        settings = PackSettings.of(self.model, options)
        read = read_photo(self.model, photo, settings.head.needs_only_largest)
        return draw_pack(self.model, read, settings)

    def poster(self, photos: Photos, **options: Unpack[PosterOptions]) -> Poster:
        """People from several photos, a folder or one group photo, on one page with their names."""
        return draw_poster(self.model, photos, PosterSettings.of(self.model, options))

    def parse(self, picture: Source, face: Choice = "all") -> Parsing:
        """Labels each pixel of a photo or drawing with the part that it shows."""
        return self.read(picture, only_largest=parse_choice(face) == "largest").parse(face)

    def draw_video(
        self,
        video: str | os.PathLike[str],
        output: str | os.PathLike[str],
        overwrite: bool = False,
        **options: Unpack[DrawOptions],
    ) -> Path:
        """Draws every frame of a video into another, with its sound. Needs the `video` extra."""
        filming = import_extra("caricato.jobs.video", "video")
        settings = Settings.of(self.model, options)
        filming.draw_video(self.model, settings, Path(video), Path(output), overwrite)
        return Path(output)

    def watch(
        self,
        folder: str | os.PathLike[str],
        output: str | os.PathLike[str],
        *,
        format: str = "png",
        overwrite: bool = False,
        stop: threading.Event | None = None,
        **options: Unpack[DrawOptions],
    ) -> Iterator[Outcome]:
        """Draws the photos that are in a folder and those that arrive, yielding after each.

        It ends when the loop over it is left, or when `stop` is set.
        """
        from caricato.jobs.outputs import DrawFiles
        from caricato.jobs.watch import watch

        settings = Settings.of(self.model, options)
        work_of = partial(DrawFiles, self.model, settings=settings, format=format)
        return watch(Path(folder), Path(output), work_of, overwrite, stop=stop)


@cache
def default_artist() -> Artist:
    return Artist()


def read(picture: Source) -> Portrait:
    """Finds and reads every face, to be drawn or parsed any number of times."""
    return default_artist().read(picture)


def draw(photo: Source, *, layers: bool = False, **options: Unpack[DrawOptions]) -> Caricature:
    """Draws a caricature. The options are those of `caricato draw`, with underscores."""
    return default_artist().draw(photo, layers=layers, **options)


def stickers(photo: Source, **options: Unpack[StickerOptions]) -> Pack:
    """A sticker of one person for each expression. The options are `caricato stickers`'."""
    return default_artist().stickers(photo, **options)


def poster(photos: Photos, **options: Unpack[PosterOptions]) -> Poster:
    """People from several photos, a folder or one group photo, on one page with their names."""
    return default_artist().poster(photos, **options)


def parse(picture: Source, face: Choice = "all") -> Parsing:
    """Labels each pixel of a photo or drawing with the part that it shows."""
    return default_artist().parse(picture, face)


def watch(
    folder: str | os.PathLike[str],
    output: str | os.PathLike[str],
    *,
    format: str = "png",
    overwrite: bool = False,
    stop: threading.Event | None = None,
    **options: Unpack[DrawOptions],
) -> Iterator[Outcome]:
    """Draws the photos that are in a folder and those that arrive, yielding after each."""
    artist = default_artist()
    return artist.watch(folder, output, format=format, overwrite=overwrite, stop=stop, **options)
