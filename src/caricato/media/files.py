"""Listing inputs, reading text, and writing files whole or not at all."""

from __future__ import annotations

import mimetypes
import os
import secrets
import shutil
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from caricato.core.limits import MAX_TEXT_BYTES
from caricato.errors import CaricatoError, LimitError, OutputError

PICTURE_SUFFIXES = frozenset(
    [".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".webp", ".tif", ".tiff", ".bmp", ".gif", ".avif"]
) | {".heic", ".heif"}
VIDEO_SUFFIXES = frozenset(
    [".mp4", ".mov", ".m4v", ".3gp", ".3g2", ".mkv", ".webm", ".avi", ".mts", ".m2ts", ".m2t"]
) | {".ts", ".mpg", ".mpeg", ".vob", ".wmv", ".asf", ".flv", ".ogv", ".dv", ".mxf"}
# Formats that neither Python's table of media types nor the lists above know in every release.
_OTHER_SUFFIXES = frozenset(
    [".jxl", ".jp2", ".apng", ".psd", ".xcf", ".tga", ".exr", ".dng", ".svgz", ".emf", ".wmf"]
) | {".docx", ".pptx", ".odg", ".npy", ".npz", ".pts", ".ps", ".ai"}


def names_format(suffix: str) -> bool:
    """Whether an ending is a file format's, and not just part of a name such as `june.2024`."""
    # Python's own table, not the machine's. Its shortest endings, such as `.a`, are too common.
    typed = {known for known in mimetypes.MimeTypes().types_map[True] if len(known) > 3}
    return suffix.lower() in typed | PICTURE_SUFFIXES | VIDEO_SUFFIXES | _OTHER_SUFFIXES


def visible_files(folder: Path, unreadable: Callable[[OSError], None] | None = None) -> list[Path]:
    """Every file below a folder, in order, without what file managers and archivers leave."""
    found = []
    for parent, folders, names in os.walk(folder, onerror=unreadable):
        folders[:] = [name for name in folders if name[0] != "." and name != "__MACOSX"]
        found += [Path(parent, name) for name in names if name[0] != "."]
    return sorted(path for path in found if path.name.lower() not in ("thumbs.db", "desktop.ini"))


def pictures_in(folder: Path) -> list[Path]:
    return [path for path in visible_files(folder) if path.suffix.lower() in PICTURE_SUFFIXES]


def read_text(path: Path, error: type[CaricatoError]) -> str:
    """A small UTF-8 file that a person may have edited."""
    try:
        if path.stat().st_size > MAX_TEXT_BYTES:
            raise LimitError(f"{path}: too large; the limit is {MAX_TEXT_BYTES} bytes")
        return path.read_text(encoding="utf-8-sig")
    except OSError as cause:
        raise error(f"{path}: {cause.strerror}") from cause
    except UnicodeDecodeError as cause:
        raise error(f"{path}: not UTF-8 text; save it as UTF-8") from cause


def identity(path: Path) -> Hashable | None:
    """What is the same for every name and link of one file; None if there is no such file."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    if not status.st_ino:  # Some network drives and memory cards number no files.
        return os.path.normcase(os.path.realpath(path))
    return status.st_dev, status.st_ino


def refuse_input(path: Path, source: Path) -> None:
    if identity(path) is not None and identity(path) == identity(source):
        raise OutputError(f"{path}: is the input, which is never replaced")


def refuse_existing(path: Path) -> None:
    if os.path.lexists(path):
        raise OutputError(f"{path}: already exists, and overwriting was not asked for")


@contextmanager
def writing(path: Path, overwrite: bool = False) -> Iterator[Path]:
    """Yields a hidden path to write to, which becomes `path` only if the block finishes."""
    if not overwrite:
        refuse_existing(path)
    partial = path.with_name(f".{secrets.token_hex(6)}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield partial
        if not overwrite:
            refuse_existing(path)
        partial.replace(path)
    except OSError as error:
        blocked = isinstance(error, FileExistsError | NotADirectoryError)
        cause = "a file stands where its folder should be" if blocked else error.strerror or error
        raise OutputError(f"{path}: cannot be written: {cause}") from error
    finally:
        shutil.rmtree(partial, ignore_errors=True)
        with suppress(OSError):
            partial.unlink()


@contextmanager
def building(folder: Path) -> Iterator[Path]:
    """As `writing`, for a new folder."""
    with suppress(OSError):
        folder.rmdir()  # An empty one holds nothing to lose.
    with writing(folder) as partial:
        partial.mkdir()
        yield partial


def write_bytes(path: Path, content: bytes, overwrite: bool = False) -> None:
    with writing(path, overwrite) as partial:
        partial.write_bytes(content)
