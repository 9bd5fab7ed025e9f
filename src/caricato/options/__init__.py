"""The options. The command line, Python, HTTP and the studio all take them from here."""

from caricato.options.commands import (
    DrawOptions,
    PosterOptions,
    StickerOptions,
    check_options,
    check_poster_options,
)
from caricato.options.values import (
    FACE_HELP,
    FEATURE_RANGE,
    FEATURES,
    Choice,
    parse_choice,
    parse_features,
    parse_outline,
)
from caricato.options.words import flags, named_files

__all__ = [
    "FACE_HELP",
    "FEATURES",
    "FEATURE_RANGE",
    "Choice",
    "DrawOptions",
    "PosterOptions",
    "StickerOptions",
    "check_options",
    "check_poster_options",
    "flags",
    "named_files",
    "parse_choice",
    "parse_features",
    "parse_outline",
]
