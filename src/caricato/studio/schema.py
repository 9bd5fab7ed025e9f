"""The options over HTTP: those of `caricato draw`, less any way to name a file on the server."""

import os
from collections.abc import Mapping
from typing import Annotated, Any, Literal, get_args

from typing_extensions import TypedDict

from caricato.artist import Artist
from caricato.compose.background import named_background
from caricato.core.declare import declared, option
from caricato.core.errors import OptionError
from caricato.core.limits import MAX_VARIANTS
from caricato.options import DrawOptions, StickerOptions

Format = Literal["png", "jpg", "webp", "gif"]
FORMATS = get_args(Format)
MEDIA_TYPES = {
    "png": "image/png",
    "jpg": "image/jpeg",
    "webp": "image/webp",
    "gif": "image/gif",
    "svg": "image/svg+xml",
    "zip": "application/zip",
}
UPLOADED = ("like", "background")
"""The options whose value may be a file: the id of an upload, or a part of a form."""
_WORDS = ("style", "shape", "face", "outline")
"""The options whose text is never taken for a path. Text in any other is refused."""


class OutputOptions(TypedDict, total=False):
    """Which file is made."""

    format: Annotated[
        Format | None,
        option(None, "the file's format (default: png, or gif for an animation)"),
    ]
    sheet: Annotated[
        int | None, option(None, "put this many variants on one sheet", ge=1, le=MAX_VARIANTS)
    ]
    animate: Annotated[Literal["morph", "noise"] | None, option(None, "make a short loop")]


OPTIONS = declared(StickerOptions) | declared(DrawOptions) | declared(OutputOptions)
"""Those of every route."""


def option_schemas(artist: Artist, schema: type) -> dict[str, dict[str, Any]]:
    """Each option's JSON Schema, with the names that this model knows."""
    names, schemas = {"style": artist.styles, "shape": artist.shapes}, {}
    for name, field in declared(schema).items():
        own = {key: value for key, value in field.items() if key != "metavar" and value is not None}
        if name in names:
            own["enum"] = list(names[name])
        if name in UPLOADED:
            own["description"] += "; a file is the id of an upload"
        schemas[name] = own
    return schemas


def refuse_paths(options: Mapping[str, Any]) -> None:
    """Refuses text wherever it is not known to be a mere word, so a new option starts closed."""
    for name, value in options.items():
        if name == "background" and isinstance(value, str):
            named_background(value)
        elif name not in _WORDS and "enum" not in OPTIONS[name] and _holds_text(value):
            raise OptionError(f"{name} takes no text over HTTP, where no option names a file")


def _holds_text(value: Any) -> bool:
    if isinstance(value, Mapping):
        return _holds_text(list(value.values()))
    if isinstance(value, list | tuple):
        return any(map(_holds_text, value))
    return isinstance(value, str | os.PathLike)
