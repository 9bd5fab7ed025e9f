"""Reading the values that are more than a number or a word."""

import re
from collections.abc import Mapping, Sequence
from typing import TypeAlias

from caricato.core.declare import check_number
from caricato.errors import OptionError

FEATURES = ("eyes", "brows", "nose", "mouth", "chin", "forehead", "ears", "head")
FEATURE_RANGE = (-2, 4)
FACE_HELP = "all, largest, or numbers such as 2 or 1,3; faces count from 1, left to right"

Choice: TypeAlias = str | int | Sequence[int]
"""Which faces, as a user gives it."""


def parse_choice(choice: Choice, sort: bool = True) -> str | tuple[int, ...]:
    """ "all", "largest", or face numbers in order."""
    if isinstance(choice, str) and choice in ("all", "largest"):
        return choice
    text = ",".join(map(str, choice)) if isinstance(choice, list | tuple) else str(choice)
    if not re.fullmatch(r"[1-9]\d{0,5}(, ?[1-9]\d{0,5})*", text):
        raise OptionError(f"face must be {FACE_HELP}; not {choice!r}")
    numbers = dict.fromkeys(int(number) for number in text.split(","))
    return tuple(sorted(numbers) if sort else numbers)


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
