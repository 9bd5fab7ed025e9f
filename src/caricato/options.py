"""The options of drawing. The command line, Python and the studio all take them from here."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import TYPE_CHECKING, Any, TypeAlias

from caricato.core.declare import check_all, check_names, check_number, declared, option
from caricato.core.errors import OptionError
from caricato.core.limits import MAX_SIZE, MIN_SIZE

if TYPE_CHECKING:
    from caricato.core.arrays import Points
    from caricato.media.images import Source

FEATURES = ("eyes", "brows", "nose", "mouth", "chin", "forehead", "ears", "head")
FRAMES = ("scene", "head", "square", "circle")
FEATURE_RANGE = (-2, 4)
FACE_HELP = "all, largest, or numbers such as 2 or 1,3; faces count from 1, left to right"

Choice: TypeAlias = str | int | Sequence[int]


@dataclass(frozen=True, kw_only=True, eq=False)
class DrawOptions:
    exaggeration: float | None = option(
        None,
        "how far to push the shape; 0 is not at all (default: 1, or 0 with landmarks)",
        "X",
        kind=float,
        within=(0, 3),
    )
    shape: str | None = option(None, "a named shape, which the seed then leaves alone", "NAME")
    feature: Mapping[str, float] | Sequence[str] | None = option(
        None,
        f"one feature's strength: 0 leaves it, 2 grows it, -1 shrinks it ({', '.join(FEATURES)})",
        "NAME=X",
        repeats=True,
    )
    like: Source | None = option(None, "take the shape of this caricature", "CARICATURE")
    landmarks: str | os.PathLike[str] | Points | list[Any] | None = option(
        None, 'where the 17 landmarks should go: lines of "x y"', "FILE"
    )
    style: str | None = option(None, "how it is painted; photo only warps", "NAME")
    style_strength: float = option(
        1.0, "how much of the paint covers the photo", "X", kind=float, within=(0, 1)
    )
    seed: int = option(
        0, "picks a reading of the face, and the stroke", "N", kind=int, within=(0, 2**32)
    )
    frame: str | None = option(
        None, "what is shown (default: scene, or head with a background)", choices=FRAMES
    )
    background: str = option("keep", "keep, transparent, or a colour such as #ffd54f", "COLOUR")
    size: int | None = option(
        None, "the longer side, in pixels", "PX", kind=int, within=(MIN_SIZE, MAX_SIZE)
    )
    face: Choice | None = option(None, f"{FACE_HELP} (default: all in a scene, else largest)", "N")

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> DrawOptions:
        check_names(cls, given)
        return cls(**given)

    def __post_init__(self) -> None:
        check_all(self)
        _ = self.features, self.colour, self.faces  # Reading each one checks it.
        if self.frame == "scene" and self.background != "keep":
            raise OptionError("a new background needs the frame head, square or circle")
        if self.shape is not None and self.like is not None:
            raise OptionError("shape and like both choose the shape; give one")

    def check_format(self, format: str | None) -> None:
        if format == "jpg" and self.background == "transparent":
            raise OptionError("JPEG cannot be transparent; use png or webp")

    @property
    def amount(self) -> float:
        return float(self.landmarks is None) if self.exaggeration is None else self.exaggeration

    @property
    def framing(self) -> str:
        return self.frame or ("scene" if self.background == "keep" else "head")

    @property
    def faces(self) -> str | tuple[int, ...]:
        everyone = self.framing == "scene" and self.landmarks is None
        return parse_choice(("all" if everyone else "largest") if self.face is None else self.face)

    @property
    def features(self) -> dict[str, float]:
        given = [self.feature] if isinstance(self.feature, str) else self.feature or {}
        if not isinstance(given, Mapping | Sequence):
            raise OptionError(f"feature must map names to strengths, not {given!r}")
        strengths = dict(given if isinstance(given, Mapping) else map(_name_and_strength, given))
        for name, strength in strengths.items():
            if name not in FEATURES:
                raise OptionError(
                    f"unknown feature {name!r}; the features are {', '.join(FEATURES)}"
                )
            check_number(name, strength, *FEATURE_RANGE)
        return {name: float(strength) for name, strength in strengths.items()}

    @property
    def colour(self) -> tuple[int, ...] | None:
        """The background's RGB, if it is a colour."""
        if self.background in ("keep", "transparent"):
            return None
        from PIL import ImageColor

        try:
            return ImageColor.getrgb(self.background)[:3]
        except (ValueError, TypeError, AttributeError):
            raise OptionError(
                f"unknown background {self.background!r}; give keep, transparent, "
                "or a colour such as white or #ffd54f"
            ) from None


def parse_choice(choice: Choice) -> str | tuple[int, ...]:
    """ "all", "largest", or face numbers in order."""
    if isinstance(choice, str) and choice in ("all", "largest"):
        return choice
    text = ",".join(map(str, choice)) if isinstance(choice, list | tuple) else str(choice)
    if not re.fullmatch(r"[1-9]\d{0,5}(, ?[1-9]\d{0,5})*", text):
        raise OptionError(f"face must be {FACE_HELP}; not {choice!r}")
    return tuple(sorted({int(number) for number in text.split(",")}))


def flags(settings: Mapping[str, Any]) -> str:
    """The command line's words for recorded settings, less those that are the default."""
    words: list[str] = []
    for name, default, _ in declared(DrawOptions):
        if (value := settings.get(name, default)) == default:
            continue
        if name == "feature":
            values = [f"{feature}={strength:g}" for feature, strength in value.items()]
        elif name == "landmarks":
            values = ["landmarks.txt"]
        elif isinstance(value, list):
            values = [",".join(map(str, value))]
        else:
            values = [str(value) if isinstance(value, str | Integral) else f"{value:g}"]
        words += [word for text in values for word in (f"--{name.replace('_', '-')}", text)]
    return shlex.join(words)


def _name_and_strength(text: str) -> tuple[str, float]:
    try:
        name, strength = text.split("=")
        return name.strip(), float(strength)
    except (ValueError, AttributeError):
        raise OptionError(f"a feature is given as NAME=X, such as nose=2; not {text!r}") from None
