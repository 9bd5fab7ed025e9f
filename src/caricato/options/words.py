"""Options as words of the command line."""

import re
import shlex
from collections.abc import Mapping
from numbers import Integral
from pathlib import Path
from typing import Any

from caricato.core.declare import declared
from caricato.options.commands import DrawOptions


def named_files(given: Mapping[str, Any]) -> list[Path]:
    """What the command line's options may name, and so no output may replace."""
    names = [given.get(name) for name in ("like", "background", "font", "logo")]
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
        flag = f"--{name.replace('_', '-')}"
        for text in values:  # Text that starts with a dash would be taken for a flag.
            words += [f"{flag}={text}"] if text.startswith("-") else [flag, text]
    return shlex.join(words)
