"""Every failure that a user can cause. Each message is one line that names the cause."""

from __future__ import annotations

import importlib
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType


class CaricatoError(Exception):
    """The base of all errors that caricato raises on purpose."""


class ImageError(CaricatoError):
    """A picture or video is missing, empty, cut off or of an unknown kind."""


class NoFaceError(CaricatoError):
    """The picture has no face, or not the one asked for."""


class ProfileError(NoFaceError):
    """The face is turned too far to the side to draw."""


class LandmarkError(CaricatoError):
    """Landmarks are of the wrong count, not finite, or far outside the picture."""


class OptionError(CaricatoError, ValueError):
    """An option has a value that it does not allow."""


class FontError(OptionError):
    """A font cannot be read, or lacks a letter of the text."""


class LimitError(CaricatoError):
    """An input is past one of the limits in `caricato.core.limits`."""


class OutputError(CaricatoError):
    """A file cannot be written, or writing it would replace something."""


class ModelError(CaricatoError):
    """A model or checkpoint is missing, damaged or of a newer format."""


class DataError(CaricatoError):
    """A data set or recipe cannot be used."""


class TrainingError(CaricatoError):
    """Training or export went wrong."""


class MissingExtraError(CaricatoError):
    """An optional dependency is not installed."""


class CaricatoWarning(UserWarning):
    """The work was done, but something of the input could not be kept."""


def import_extra(module: str, extra: str) -> ModuleType:
    """Imports a module that needs an extra, or says how to install that."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"{error.name} is not installed; in caricato's source folder run: "
            f'pip install ".[{extra}]"'
        ) from error


@contextmanager
def naming(name: object) -> Iterator[None]:
    """Puts a file's name before the message of any caricato error raised inside."""
    try:
        yield
    except CaricatoError as error:
        if not str(error).startswith(f"{name}: "):
            error.args = (f"{name}: {error}",)
        raise
