"""The options of each command, and which of them cannot go together."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, PlainValidator, WithJsonSchema

from caricato.core.declare import checked, option
from caricato.core.paper import parse_paper
from caricato.core.text import parse_names, parse_text
from caricato.errors import OptionError
from caricato.options.groups import (
    Faces,
    FrameOptions,
    LandmarkOptions,
    LookOptions,
    Outline,
    PageOptions,
    ShapeOptions,
)
from caricato.options.values import FACE_HELP, Choice, parse_choice


class DrawOptions(
    ShapeOptions, LandmarkOptions, LookOptions, FrameOptions, PageOptions, total=False
):
    """The options of `caricato draw`, with underscores."""


def check_options(given: Mapping[str, Any]) -> DrawOptions:
    """Every option, with its default if it is not given. This needs no model and reads no file."""
    options = checked(DrawOptions, given)
    _check_together(options)
    if options["outline"] and isinstance(kind := options["background"], str) and kind == "keep":
        options["background"] = "transparent"
    return options


def _check_together(options: Mapping[str, Any]) -> None:
    if options["shape"] is not None and options["like"] is not None:
        raise OptionError("shape and like both choose the shape; give one")
    if options["paper"] is not None:
        parse_paper(options["paper"])
        if isinstance(options["size"], tuple):
            raise OptionError("paper and a size of two sides both choose the shape; give one")


class PosterOptions(ShapeOptions, LookOptions, PageOptions, total=False):
    """The options of `caricato poster`. Its paper is A3 by default."""

    title: Annotated[
        str | None,
        AfterValidator(lambda given: parse_text(given, "title")),
        option(None, "text above the people", "TEXT"),
    ]
    names: Annotated[
        Sequence[str] | None,
        PlainValidator(parse_names),
        WithJsonSchema({"type": ["string", "array"], "items": {"type": "string"}}),
        option(None, "in the order of the photos, or of a group's faces from the left", "A,B,..."),
    ]
    frame: Annotated[Literal["bust", "head"], option("bust", "how much of each person shows")]
    background: Annotated[
        str, option("wash", "wash, paper, transparent, or a colour such as #ffd54f", "KIND")
    ]
    face: Annotated[
        Choice | None,
        PlainValidator(lambda given: None if given is None else parse_choice(given, False)),
        WithJsonSchema({"type": ["string", "integer", "array"], "items": {"type": "integer"}}),
        option(None, f"{FACE_HELP} (default: of a group all but bystanders, else largest)", "N"),
    ]


def check_poster_options(given: Mapping[str, Any]) -> PosterOptions:
    options = checked(PosterOptions, given)
    _check_together(options)
    return options


class StickerOptions(ShapeOptions, LookOptions, total=False):
    """The options of `caricato stickers`. With an `expression`, the pack is that one sticker."""

    outline: Annotated[Outline, option("white", "the die-cut border's colour, or none", "[COLOUR]")]
    emblems: Annotated[
        Literal["show", "hide"],
        option("show", "hearts, question marks and the like, beside the head"),
    ]
    face: Annotated[Faces, option(None, f"{FACE_HELP} (default: largest)", "N")]
