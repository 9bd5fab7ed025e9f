"""What every recipe has, and how a preset, a recipe file and overrides become one."""

from __future__ import annotations

import os
import tomllib
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Annotated, Any, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from caricato.core.formats import check_version
from caricato.errors import DataError, OptionError, naming
from caricato.media.files import read_text

Count = Annotated[int, Field(ge=1)]
Width = Annotated[int, Field(ge=1, le=512)]
"""Channels in a network's first layer."""
Share = Annotated[float, Field(ge=0, le=1)]
Weight = Annotated[float, Field(ge=0, le=1e6)]
Positive = Annotated[float, Field(gt=0, le=1e6)]


class Record(BaseModel):
    """Settings that are checked as they are made, and never changed."""

    model_config = ConfigDict(frozen=True, strict=True, extra="forbid", allow_inf_nan=False)


class Recipe(Record):
    images: Count
    """The length of the run."""
    batch: Annotated[int, Field(ge=1, le=4096)]
    """Images a step, in each process."""
    rate: Share
    """The learning rate, at its highest."""
    size: Annotated[int, Field(ge=32, le=2048, multiple_of=32)]
    """The side of a training picture, in pixels."""
    seed: Annotated[int, Field(ge=0, lt=2**64)] = 0
    pretrained: bool = True
    """Whether trunks start from ImageNet weights."""

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> Self:
        """The recipe with these settings, or an error that names the first wrong one."""
        try:
            return cls.model_validate(dict(settings))
        except ValidationError as error:
            first = error.errors()[0]
            key = ".".join(map(str, first["loc"]))
            if first["type"] == "missing":
                raise OptionError(f"the setting {key} is missing") from None
            if first["type"] == "extra_forbidden":
                known = ", ".join(cls.model_fields)
                raise OptionError(f"unknown setting {key!r}; the settings are {known}") from None
            rule = first["msg"].removeprefix("Input ")
            raise OptionError(f"{key} {rule}, not {first['input']!r}") from None

    def but(self, **changes: Any) -> Self:
        return self.of(self.model_dump() | changes)


R = TypeVar("R", bound=Recipe)


def read_recipe(presets: Collection[str], name: str) -> tuple[str, dict[str, Any]]:
    """The preset `name` and no changes; or the base and the changes in the TOML file `name`."""
    if name in presets:
        return name, {}
    if not os.path.lexists(name):
        raise OptionError(f"unknown recipe {name!r}; give a file or one of: {', '.join(presets)}")
    with naming(name):
        try:
            stored = tomllib.loads(read_text(Path(name), DataError))
        except tomllib.TOMLDecodeError as error:
            raise DataError(f"not valid TOML: {error}") from error
        check_version("recipe", stored, DataError)
        del stored["format"]
        base = str(stored.pop("base", "default"))
        if base not in presets:
            raise DataError(f"unknown base {base!r}; the presets are {', '.join(presets)}")
        return base, stored


def typed(text: str) -> Any:
    """The value of an override, read as TOML. A bare word is a string."""
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        return text
