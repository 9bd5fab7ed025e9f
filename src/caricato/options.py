"""The options of drawing. The command line, Python, HTTP and the studio all take them from here."""

import os
import re
import shlex
from collections.abc import Mapping, Sequence
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeAlias

from pydantic import PlainValidator, SkipValidation, WithJsonSchema
from typing_extensions import TypedDict

from caricato.core.declare import check_number, checked, declared, option
from caricato.core.errors import OptionError
from caricato.core.expressions import ExpressionName
from caricato.core.frames import FrameName
from caricato.core.limits import MAX_SIZE, MIN_SIZE

if TYPE_CHECKING:
    from caricato.core.arrays import Points
    from caricato.media.images import Source
else:  # Their modules are slow to import, and whatever reads these values checks them.
    Points = Source = Any

FEATURES = ("eyes", "brows", "nose", "mouth", "chin", "forehead", "ears", "head")
FEATURE_RANGE = (-2, 4)
FACE_HELP = "all, largest, or numbers such as 2 or 1,3; faces count from 1, left to right"

Choice: TypeAlias = str | int | Sequence[int]
"""Which faces, as a user gives it."""
Landmarks: TypeAlias = str | os.PathLike[str] | Points | list[Any]


def parse_choice(choice: Choice) -> str | tuple[int, ...]:
    """ "all", "largest", or face numbers in order."""
    if isinstance(choice, str) and choice in ("all", "largest"):
        return choice
    text = ",".join(map(str, choice)) if isinstance(choice, list | tuple) else str(choice)
    if not re.fullmatch(r"[1-9]\d{0,5}(, ?[1-9]\d{0,5})*", text):
        raise OptionError(f"face must be {FACE_HELP}; not {choice!r}")
    return tuple(sorted({int(number) for number in text.split(",")}))


def parse_features(given: Mapping[str, float] | Sequence[str] | None) -> dict[str, float]:
    """Strengths by feature, from a mapping or from texts such as "nose=2"."""
    given = [given] if isinstance(given, str) else given or {}
    if not isinstance(given, Mapping | Sequence):
        raise OptionError(f"feature must map names to strengths, not {given!r}")
    strengths = dict(given if isinstance(given, Mapping) else map(_name_and_strength, given))
    for name, strength in strengths.items():
        if name not in FEATURES:
            raise OptionError(f"unknown feature {name!r}; the features are {', '.join(FEATURES)}")
        check_number(name, strength, *FEATURE_RANGE)
    return {name: float(strength) for name, strength in strengths.items()}


def parse_outline(given: str | bool | None) -> str | None:
    """A border's colour, or None for no border."""
    if given in (None, False, "none"):
        return None
    from PIL import ImageColor

    colour = "white" if given is True else str(given)
    try:
        ImageColor.getrgb(colour)
    except ValueError:
        raise OptionError(
            f"unknown outline {given!r}; give none, or a colour such as white or #ffd54f"
        ) from None
    return colour


def _name_and_strength(text: str) -> tuple[str, float]:
    try:
        name, strength = text.split("=")
        return name.strip(), float(strength)
    except (ValueError, AttributeError):
        raise OptionError(f"a feature is given as NAME=X, such as nose=2; not {text!r}") from None


_STRENGTH = {"type": "number", "minimum": FEATURE_RANGE[0], "maximum": FEATURE_RANGE[1]}
_POINT = {"type": "array", "items": {"type": "number"}, "minItems": 2, "maxItems": 2}
Outline: TypeAlias = Annotated[
    str | bool | None, PlainValidator(parse_outline), WithJsonSchema({"type": "string"})
]
Faces: TypeAlias = Annotated[
    Choice | None,
    PlainValidator(lambda given: None if given is None else parse_choice(given)),
    WithJsonSchema({"type": ["string", "integer", "array"], "items": {"type": "integer"}}),
]
_POINTS = {"type": "array", "items": _POINT}


class ShapeOptions(TypedDict, total=False):
    """How heads are exaggerated."""

    exaggeration: Annotated[
        float | None,
        option(
            None,
            "how far to push the shape; 0 is not at all (default: 1, or 0 with landmarks)",
            "X",
            ge=0,
            le=3,
        ),
    ]
    shape: Annotated[
        str | None, option(None, "a named shape, which the seed then leaves alone", "NAME")
    ]
    expression: Annotated[
        ExpressionName | None,
        option(None, "what the faces do (default: what they do in the photo)"),
    ]
    feature: Annotated[
        Mapping[str, float] | Sequence[str] | None,
        PlainValidator(lambda given: parse_features(given) or None),
        WithJsonSchema({"type": "object", "properties": dict.fromkeys(FEATURES, _STRENGTH)}),
        option(
            None,
            "one feature's strength: 0 leaves it, 2 grows it, -1 shrinks it "
            f"({', '.join(FEATURES)})",
            "NAME=X",
        ),
    ]
    like: Annotated[
        Source | None,
        SkipValidation,
        WithJsonSchema({"type": "string"}),
        option(None, "take the shape of this caricature", "CARICATURE"),
    ]


class LandmarkOptions(TypedDict, total=False):
    """A shape given point by point, which fits one photo only."""

    landmarks: Annotated[
        Landmarks | Mapping[int, Landmarks] | None,
        SkipValidation,
        WithJsonSchema(_POINTS | {"type": ["array", "object"], "additionalProperties": _POINTS}),
        option(None, 'where 17 landmarks should go, as lines of "x y"; N is a face', "[N=]FILE"),
    ]


class LookOptions(TypedDict, total=False):
    """How the picture is painted."""

    style: Annotated[str | None, option(None, "how it is painted; photo only warps", "NAME")]
    style_strength: Annotated[
        float, option(1.0, "how much of the paint covers the photo", "X", ge=0, le=1)
    ]
    seed: Annotated[
        int, option(0, "picks a reading of the face, and the stroke", "N", ge=0, le=2**32)
    ]


class FrameOptions(TypedDict, total=False):
    """What the picture shows."""

    frame: Annotated[
        FrameName | None, option(None, "what is shown (default: scene, or head with a background)")
    ]
    background: Annotated[
        Source,
        SkipValidation,
        WithJsonSchema({"type": "string"}),
        option("keep", "keep, transparent, wash, a colour such as #ffd54f, or a picture", "KIND"),
    ]
    outline: Annotated[
        Outline, option(None, "cut out, with a die-cut border: white, or this colour", "[COLOUR]")
    ]
    size: Annotated[
        int | None, option(None, "the longer side, in pixels", "PX", ge=MIN_SIZE, le=MAX_SIZE)
    ]
    face: Annotated[
        Faces,
        option(None, f"{FACE_HELP} (default: in a scene all but bystanders, else largest)", "N"),
    ]


class DrawOptions(ShapeOptions, LandmarkOptions, LookOptions, FrameOptions, total=False):
    """The options of `caricato draw`, with underscores."""


def check_options(given: Mapping[str, Any]) -> DrawOptions:
    """Every option, with its default if it is not given. This needs no model and reads no file."""
    options = checked(DrawOptions, given)
    if options["shape"] is not None and options["like"] is not None:
        raise OptionError("shape and like both choose the shape; give one")
    if options["outline"] and isinstance(kind := options["background"], str) and kind == "keep":
        options["background"] = "transparent"
    return options


class StickerOptions(ShapeOptions, LookOptions, total=False):
    """The options of `caricato stickers`. With an `expression`, the pack is that one sticker."""

    outline: Annotated[Outline, option("white", "the die-cut border's colour, or none", "[COLOUR]")]
    emblems: Annotated[
        Literal["show", "hide"],
        option("show", "hearts, question marks and the like, beside the head"),
    ]
    face: Annotated[Faces, option(None, f"{FACE_HELP} (default: largest)", "N")]


def named_files(given: Mapping[str, Any]) -> list[Path]:
    """What the command line's options may name, and so no output may replace."""
    names = [given.get("like"), given.get("background")]
    names += [re.sub(r"^\d+=", "", text) for text in given.get("landmarks", ())]
    return [Path(name) for name in names if name]


def flags(settings: Mapping[str, Any]) -> str:
    """The command line's words for recorded settings, less those that are the default."""
    words: list[str] = []
    for name, field in declared(DrawOptions).items():
        if (value := settings.get(name, field["default"])) == field["default"]:
            continue
        if name == "feature":
            values = [f"{feature}={strength:g}" for feature, strength in value.items()]
        elif name == "landmarks":
            values = [f"{n}=landmarks-{n}.txt" for n in value if isinstance(n, str)]
            values = values or ["landmarks.txt"]
        elif isinstance(value, list):
            values = [",".join(map(str, value))]
        else:
            values = [str(value) if isinstance(value, str | Integral) else f"{value:g}"]
        words += [word for text in values for word in (f"--{name.replace('_', '-')}", text)]
    return shlex.join(words)
