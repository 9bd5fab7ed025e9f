"""The way in: an Artist holds a model, and the plain functions use a default one."""

from __future__ import annotations

import os
from functools import cache
from pathlib import Path
from typing import Any

from caricato.core.errors import import_extra
from caricato.easel import Easel
from caricato.media.images import Source
from caricato.options import Choice, parse_choice
from caricato.order import Order
from caricato.parsing import Parsing
from caricato.portrait import Portrait
from caricato.results import Caricature
from caricato.weights.model import Device, Model


class Artist:
    """Draws and parses with one model. Any number of threads may share it.

    `model` is a folder from `caricato export`; networks that it lacks are the shipped ones.
    A picture is a path, a file's bytes, a PIL image, or a uint8 array in RGB order.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] | None = None,
        threads: int | None = None,
        device: Device = "cpu",
    ) -> None:
        self.easel = Easel(Model(None if model is None else Path(model), threads, device))

    @property
    def styles(self) -> tuple[str, ...]:
        """The first is the default."""
        return self.easel.painter.styles

    @property
    def shapes(self) -> tuple[str, ...]:
        return self.easel.shapes.names

    def read(self, picture: Source, *, only_largest: bool = False) -> Portrait:
        """Finds and reads every face: the slow half of drawing. `only_largest` may stop sooner."""
        image, faces = self.easel.look_at(picture, only_largest)
        source = Path(picture) if isinstance(picture, str | os.PathLike) else None
        return Portrait(image, tuple(faces), source, self.easel)

    def draw(self, photo: Source, **options: Any) -> Caricature:
        """Draws a caricature. The options are those of `caricato draw`, with underscores."""
        order = Order.of(self.easel, options)
        return self.read(photo, only_largest=order.needs_only_largest).fill(order)

    def parse(self, picture: Source, face: Choice = "all") -> Parsing:
        """Labels each pixel of a photo or drawing with the part that it shows."""
        return self.read(picture, only_largest=parse_choice(face) == "largest").parse(face)

    def draw_video(
        self,
        video: str | os.PathLike[str],
        output: str | os.PathLike[str],
        overwrite: bool = False,
        **options: Any,
    ) -> Path:
        """Draws every frame of a video into another, with its sound. Needs the `video` extra."""
        filming = import_extra("caricato.jobs.video", "video")
        filming.draw_video(Order.of(self.easel, options), Path(video), Path(output), overwrite)
        return Path(output)


@cache
def default_artist() -> Artist:
    return Artist()


def read(picture: Source) -> Portrait:
    """Finds and reads every face, to be drawn or parsed any number of times."""
    return default_artist().read(picture)


def draw(photo: Source, **options: Any) -> Caricature:
    """Draws a caricature. The options are those of `caricato draw`, with underscores."""
    return default_artist().draw(photo, **options)


def parse(picture: Source, face: Choice = "all") -> Parsing:
    """Labels each pixel of a photo or drawing with the part that it shows."""
    return default_artist().parse(picture, face)
