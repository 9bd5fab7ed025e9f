"""What every recipe has, and how presets, recipe files and overrides become one."""

from __future__ import annotations

import math
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, TypeVar

from caricato.core.errors import DataError, OptionError, naming
from caricato.core.formats import check_version
from caricato.media.files import read_text


@dataclass(frozen=True)
class Recipe:
    images: int
    """The length of the run."""
    batch: int
    """Images a step, in each process."""
    rate: float
    size: int
    """The side of a training picture, in pixels."""
    seed: int = 0
    pretrained: bool = True
    """Whether trunks start from ImageNet weights."""


R = TypeVar("R", bound=Recipe)


def choose(presets: Mapping[str, R], name: str, overrides: Mapping[str, str]) -> R:
    """The preset `name`, or the recipe in the TOML file `name`, with overrides as typed."""
    if name in presets:
        recipe = presets[name]
    elif Path(name).is_file():
        recipe = _from_file(presets, Path(name))
    else:
        raise OptionError(f"unknown recipe {name!r}; give a file or one of: {', '.join(presets)}")
    return amend(recipe, {key: _typed(text) for key, text in overrides.items()})


def amend(recipe: R, changes: Mapping[str, Any]) -> R:
    known = [field.name for field in fields(recipe)]
    for key, value in changes.items():
        if key not in known:
            raise OptionError(f"unknown setting {key!r}; the settings are {', '.join(known)}")
        wanted = type(getattr(recipe, key))
        if type(value) is not wanted and (wanted, type(value)) != (float, int):
            raise OptionError(f"{key} must be of type {wanted.__name__}, not {value!r}")
        if wanted in (int, float) and not 0 <= value < math.inf:
            raise OptionError(f"{key} must be finite and not negative")
        recipe = replace(recipe, **{key: wanted(value)})
    if min(recipe.images, recipe.batch, recipe.size) < 1 or recipe.size % 32:
        raise OptionError("images and batch must be at least 1, and size a multiple of 32")
    return recipe


def _typed(text: str) -> Any:
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        return text


def _from_file(presets: Mapping[str, R], path: Path) -> R:
    with naming(path):
        try:
            stored = tomllib.loads(read_text(path, DataError))
        except tomllib.TOMLDecodeError as error:
            raise DataError(f"not valid TOML: {error}") from error
        check_version("recipe", stored, DataError)
        del stored["format"]
        base = str(stored.pop("base", "default"))
        if base not in presets:
            raise DataError(f"unknown base {base!r}; the presets are {', '.join(presets)}")
        return amend(presets[base], stored)
