"""The groups of options that the commands share."""

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias

from pydantic import AfterValidator, PlainValidator, SkipValidation, WithJsonSchema
from typing_extensions import TypedDict

from caricato.core.declare import option
from caricato.core.expressions import ExpressionName
from caricato.core.frames import FrameName
from caricato.core.limits import MAX_SIZE, MIN_SIZE
from caricato.core.paper import PAPER_HELP, Size, parse_size
from caricato.core.text import parse_text
from caricato.options.values import (
    FACE_HELP,
    FEATURE_RANGE,
    FEATURES,
    Choice,
    parse_choice,
    parse_features,
    parse_outline,
)

if TYPE_CHECKING:
    from caricato.core.arrays import Points
    from caricato.media.font import FontSource
    from caricato.media.images import Source
else:  # Their modules are slow to import, and whatever reads these values checks them.
    FontSource = Points = Source = Any

Landmarks: TypeAlias = str | os.PathLike[str] | Points | list[Any]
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
    seed: Annotated[int, option(0, "picks a shape, and the stroke", "N", ge=0, le=2**32)]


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
    face: Annotated[
        Faces,
        option(None, f"{FACE_HELP} (default: in a scene all but bystanders, else largest)", "N"),
    ]


class PageOptions(TypedDict, total=False):
    """How large the picture is, and what is printed with it."""

    size: Annotated[
        Size | str | None,
        PlainValidator(lambda given: None if given is None else parse_size(given)),
        WithJsonSchema({"type": ["integer", "string"], "minimum": MIN_SIZE, "maximum": MAX_SIZE}),
        option(None, "in pixels: the longer side, or the width and the height", "PX|WxH"),
    ]
    paper: Annotated[
        str | None, option(None, f"{PAPER_HELP}; at 300 dpi, turned to suit the picture", "SIZE")
    ]
    caption: Annotated[
        str | None,
        AfterValidator(lambda given: parse_text(given, "caption")),
        option(None, "text below the picture", "TEXT"),
    ]
    font: Annotated[
        FontSource | None,
        SkipValidation,
        WithJsonSchema({"type": "string"}),
        option(None, "a .ttf or .otf file for the text (default: Nunito)", "FILE"),
    ]
    logo: Annotated[
        Source | None,
        SkipValidation,
        WithJsonSchema({"type": "string"}),
        option(None, "a small picture beside the caption", "FILE"),
    ]
