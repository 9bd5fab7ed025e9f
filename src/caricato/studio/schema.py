"""The options over HTTP: those of `caricato draw`, less any way to name a file on the server."""

import os
from collections.abc import Mapping
from typing import Annotated, Any, Literal

from typing_extensions import TypedDict

from caricato.artist import Artist
from caricato.core.declare import declared, option
from caricato.core.errors import OptionError
from caricato.core.limits import MAX_VARIANTS
from caricato.options import DrawOptions

MEDIA_TYPES = {"png": "image/png", "jpg": "image/jpeg", "webp": "image/webp", "gif": "image/gif"}
UPLOADED = ("like",)
"""The options whose value is a file: the id of an upload, or a part of a form."""
_WORDS = ("style", "shape", "face", "background")
"""The options whose text is never taken for a path. Text in any other is refused."""


class OutputOptions(TypedDict, total=False):
    """Which file is made."""

    format: Annotated[
        Literal["png", "jpg", "webp", "gif"] | None,
        option(None, "the file's format (default: png, or gif for an animation)"),
    ]
    sheet: Annotated[
        int | None, option(None, "put this many variants on one sheet", ge=1, le=MAX_VARIANTS)
    ]
    animate: Annotated[Literal["morph", "noise"] | None, option(None, "make a short loop")]


OPTIONS = declared(DrawOptions) | declared(OutputOptions)


def option_schemas(artist: Artist) -> dict[str, dict[str, Any]]:
    """Each option's JSON Schema, with the names that this model knows."""
    own: dict[str, dict[str, Any]] = {
        name: {"description": f"{OPTIONS[name]['description']}; a file is the id of an upload"}
        for name in UPLOADED
    }
    own["style"] = {"enum": list(artist.styles)}
    own["shape"] = {"enum": list(artist.shapes)}
    return {
        name: {key: value for key, value in field.items() if key != "metavar" and value is not None}
        | own.get(name, {})
        for name, field in OPTIONS.items()
    }


def refuse_paths(options: Mapping[str, Any]) -> None:
    """Refuses text wherever it is not known to be a mere word, so a new option starts closed."""
    for name, value in options.items():
        if name not in _WORDS and "enum" not in OPTIONS[name] and _holds_text(value):
            raise OptionError(f"{name} takes no text over HTTP, where no option names a file")


def _holds_text(value: Any) -> bool:
    if isinstance(value, Mapping):
        return _holds_text(list(value.values()))
    if isinstance(value, list | tuple):
        return any(map(_holds_text, value))
    return isinstance(value, str | os.PathLike)
