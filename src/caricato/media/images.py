"""Decoding pictures into upright sRGB pixels."""

from __future__ import annotations

import io
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, TypeAlias

import numpy as np
import pillow_heif
from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError

from caricato.core.arrays import Pixels
from caricato.core.errors import ImageError, LimitError, naming
from caricato.core.limits import MAX_PIXELS, MAX_SIDE

Source: TypeAlias = str | os.PathLike[str] | bytes | IO[bytes] | Image.Image | np.ndarray
"""A path, a file's bytes, a binary file, a PIL image, or a grey, RGB or RGBA array of uint8."""

FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF", "AVIF", "HEIF")
_TOO_LARGE = f"the limit is {MAX_PIXELS // 10**6} megapixels and {MAX_SIDE} px a side"

pillow_heif.register_heif_opener()
# Pillow's own guard stops below what phones save; `check_size` takes over from it.
Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS and max(Image.MAX_IMAGE_PIXELS, 2 * MAX_PIXELS)


def name_of(source: Source) -> str:
    """What messages call a source."""
    return os.fspath(source) if isinstance(source, str | os.PathLike) else "the picture"


def check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS or max(width, height) > MAX_SIDE:
        raise LimitError(f"{width} × {height} px is too large; {_TOO_LARGE}")
    if not width * height:
        raise ImageError("it has no pixels")


def read_image(source: Source) -> Pixels:
    """The picture as RGB, or as RGBA if any of it is transparent."""
    with naming(name_of(source)):
        if isinstance(source, np.ndarray):
            return _from_array(source)
        with _opened(source) as image:
            return _decode(ImageOps.exif_transpose(image))


def pixel_count(content: bytes) -> int:
    """Width times height, from a file's header alone. Raises what `read_image` would of it."""
    with naming(name_of(content)), _opened(content) as image:
        return image.width * image.height


@contextmanager
def _opened(source: Source) -> Iterator[Image.Image]:
    try:
        with ExitStack() as stack:
            if isinstance(source, str | os.PathLike):
                source = stack.enter_context(Path(source).open("rb"))
            elif isinstance(source, bytes):
                source = io.BytesIO(source)
            if isinstance(source, Image.Image):
                image = source
            elif hasattr(source, "read") and not isinstance(source, io.TextIOBase):
                if not (content := source.read()):
                    raise ImageError("the file is empty")
                image = Image.open(io.BytesIO(content), formats=FORMATS)
            else:
                raise ImageError(
                    "expected a path, bytes, binary file, PIL image or array, "
                    f"not {type(source).__name__}"
                )
            check_size(*image.size)
            yield image
    except UnidentifiedImageError as error:
        raise ImageError(
            f"not a picture, or one cut off; the formats are {', '.join(FORMATS)}"
        ) from error
    except Image.DecompressionBombError as error:
        raise LimitError(f"too large; {_TOO_LARGE}") from error
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError) as error:
        damaged = f"the file is cut off or damaged ({' '.join(str(error).split())})"
        raise ImageError(getattr(error, "strerror", None) or damaged) from error


def is_picture(path: Path) -> bool:
    """Whether a file opens as a picture, whatever its name."""
    try:
        Image.open(path, formats=FORMATS).close()
    except Image.DecompressionBombError:
        return True
    except (OSError, ValueError):
        return False
    return True


def flatten(image: Pixels) -> Pixels:
    """RGB, with white behind whatever is transparent."""
    if image.shape[2] == 3:
        return image
    paper = Image.new("RGB", image.shape[1::-1], "white")
    front = Image.fromarray(image)
    paper.paste(front, mask=front)
    return np.asarray(paper)


def _from_array(array: np.ndarray) -> Pixels:
    if array.dtype != np.uint8 or array.ndim < 2 or array.shape[2:] not in ((), (3,), (4,)):
        raise ImageError(
            f"expected uint8 of height × width, with 3 or 4 channels or none; "
            f"got {array.dtype} of shape {array.shape}"
        )
    check_size(array.shape[1], array.shape[0])
    return array.copy() if array.shape[2:] == (3,) else _decode(Image.fromarray(array))


def _decode(image: Image.Image) -> Pixels:
    check_size(*image.size)
    image.load()
    ImageOps.exif_transpose(image, in_place=True)
    profile = image.info.get("icc_profile")
    if image.mode.startswith("I"):  # Pillow would clip 16-bit grey.
        image = Image.fromarray((np.asarray(image).clip(0, 65535) >> 8).astype(np.uint8))
    alpha = image.convert("RGBA").getchannel("A") if image.has_transparency_data else None
    colours = "CMYK" if image.mode == "CMYK" else "L" if image.mode in ("1", "L", "LA") else "RGB"
    if image.mode != colours:
        image = (image.convert("RGBA") if alpha else image).convert(colours)
    if profile:
        image = _to_srgb(image, profile)
    if image.mode != "RGB":
        image = image.convert("RGB")
    if alpha and alpha.getextrema() != (255, 255):
        image.putalpha(alpha)
    return np.asarray(image)


def _to_srgb(image: Image.Image, profile: bytes) -> Image.Image:
    try:
        srgb = ImageCms.createProfile("sRGB")
        return (
            ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode="RGB") or image
        )
    except ImageCms.PyCMSError:
        # Editors leave a colour profile on pictures turned grey. Viewers ignore one that won't fit.
        return image
