"""Declaring an option once, as a typed field that pydantic checks.

A schema is a `TypedDict` or a pydantic model whose fields are annotated with `option`. The command
line, Python, HTTP and the studio's controls all take type, range, default and help from there.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from functools import cache
from numbers import Integral, Real
from typing import Any, TypeVar

from pydantic import Field, TypeAdapter, ValidationError

from caricato.errors import OptionError

T = TypeVar("T")
_adapter = cache(TypeAdapter)


def option(default: Any, help: str, metavar: str | None = None, **bounds: Any) -> Any:
    """`bounds` are pydantic's, such as `ge` and `le`. `metavar` is the value's name in `--help`."""
    return Field(default, description=help, json_schema_extra={"metavar": metavar}, **bounds)


@cache
def declared(schema: type) -> dict[str, dict[str, Any]]:
    """Each option's JSON Schema, leaving out that it may be null."""
    fields = _adapter(schema).json_schema()["properties"]
    return {name: field.pop("anyOf", [{}])[0] | field for name, field in fields.items()}


def checked(schema: type[T], given: Mapping[str, Any]) -> T:
    """The options with their defaults filled in. Numbers may be given as text."""
    kind: type = schema
    try:
        return _adapter(kind).validate_python(given, extra="forbid")
    except ValidationError as error:
        raise OptionError(_in_words(error.errors()[0], declared(kind))) from None


def _in_words(error: Any, fields: dict[str, dict[str, Any]]) -> str:
    if error["type"] == "value_error":
        return str(error["ctx"]["error"])
    key, value = error["loc"][0], error["input"]
    if key not in fields:
        return f"unknown option {key!r}; the options are {', '.join(fields)}"
    name, field = key.replace("_", " "), fields[key]
    if "enum" in field:
        return f"unknown {name} {value!r}; choose from {', '.join(field['enum'])}"
    if "minimum" in field:
        span = field["minimum"], field.get("maximum", math.inf)
        return _out_of_range(name, value, *span, whole=field["type"] == "integer")
    return f"{name}: {error['msg'].lower()}, not {value!r}"


def check_number(name: str, value: Any, low: float, high: float, whole: bool = False) -> None:
    """For a lone argument that is in no schema."""
    if not (isinstance(value, Integral if whole else Real) and low <= value <= high):  # type: ignore[operator]
        raise OptionError(_out_of_range(name, value, low, high, whole))


def _out_of_range(name: str, value: Any, low: float, high: float, whole: bool) -> str:
    span = f"of {low} or more" if high == math.inf else f"from {low} to {high}"
    return f"{name} must be a {'whole ' * whole}number {span}, not {value!r}"
