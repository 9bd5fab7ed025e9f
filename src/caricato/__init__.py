"""Turn a photo into a caricature, and read drawn faces into parts and landmarks."""

from __future__ import annotations

import importlib
import os
from typing import TYPE_CHECKING, Any

from caricato import errors
from caricato.errors import CaricatoError, NoFaceError

if TYPE_CHECKING:
    from caricato.artist import Artist, draw, parse, poster, read, stickers, watch
    from caricato.core.parts import PARTS
    from caricato.jobs.poster import Poster
    from caricato.jobs.stickers import Pack
    from caricato.parsing import Parsing
    from caricato.portrait import Portrait
    from caricato.results import Caricature

# ONNX Runtime reads this as it is imported, and every route into the package passes here first.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

__all__ = [
    "PARTS",
    "Artist",
    "CaricatoError",
    "Caricature",
    "NoFaceError",
    "Pack",
    "Parsing",
    "Portrait",
    "Poster",
    "draw",
    "errors",
    "parse",
    "poster",
    "read",
    "stickers",
    "watch",
]


def __getattr__(name: str) -> Any:
    """Imports NumPy, OpenCV and ONNX Runtime on first use, so that `--help` need not wait."""
    if name not in __all__:
        raise AttributeError(f"module 'caricato' has no attribute {name!r}")
    home = "core.parts" if name == "PARTS" else "artist"
    return getattr(importlib.import_module(f"caricato.{home}"), name)
