"""Declaring an option once, as a dataclass field, for Python, the command line and HTTP."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from typing import Any

from caricato.core.errors import OptionError


@dataclass(frozen=True)
class Declared:
    help: str
    metavar: str | None = None
    kind: Callable[[str], Any] = str
    """What turns typed text into the value."""
    choices: tuple[str, ...] = ()
    within: tuple[float, float] | None = None
    repeats: bool = False

    def check(self, name: str, value: Any) -> None:
        if self.choices and value not in self.choices:
            raise OptionError(f"unknown {name} {value!r}; choose from {', '.join(self.choices)}")
        if self.within:
            check_number(name, value, *self.within, whole=self.kind is int)


def option(default: Any, help: str, metavar: str | None = None, **details: Any) -> Any:
    return field(default=default, metadata={"option": Declared(help, metavar, **details)})


def declared(options: Any) -> Iterator[tuple[str, Any, Declared]]:
    """The name, default and declaration of each option of a dataclass."""
    for member in fields(options):
        yield member.name, member.default, member.metadata["option"]


def check_all(options: Any) -> None:
    for name, default, declaration in declared(options):
        if (value := getattr(options, name)) is not None or default is not None:
            declaration.check(name.replace("_", " "), value)


def check_names(options: Any, given: Mapping[str, Any]) -> None:
    known = [name for name, _, _ in declared(options)]
    if unknown := sorted(given.keys() - known):
        raise OptionError(f"unknown option {unknown[0]!r}; the options are {', '.join(known)}")


def check_number(name: str, value: Any, low: float, high: float, whole: bool = False) -> None:
    if not (isinstance(value, Integral if whole else Real) and low <= value <= high):  # type: ignore[operator]
        span = f"of {low} or more" if high == math.inf else f"from {low} to {high}"
        raise OptionError(f"{name} must be a {'whole ' * whole}number {span}, not {value!r}")
