"""Opening a picture's file so that only damage to its pixels can stop it from being read."""

from __future__ import annotations

import io
import struct
from contextlib import suppress
from typing import IO

import pillow_heif
from PIL import Image, PngImagePlugin

from caricato.core.limits import MAX_PIXELS

FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF", "AVIF", "HEIF")
_PNG_START, _JPEG_START, _JPEG_END = b"\x89PNG\r\n\x1a\n", b"\xff\xd8", b"\xff\xd9"
_AVIF_STARTS = (b"ftypavif", b"ftypavis")
_PNG_PIXEL_CHUNKS = (b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"acTL", b"fcTL", b"fdAT", b"IEND")
_MOST_SEGMENTS = 300  # A colour profile takes up to 255.
# Two unlike stand-ins for a JPEG's missing data. The second goes through every restart marker.
_FILLERS = (bytes(64), b"".join(b"Z" * 64 + bytes([0xFF, 0xD0 + n]) for n in range(8)) + b"Z" * 64)

pillow_heif.register_heif_opener()
# Pillow's own guard stops below what phones save; `check_size` takes over from it.
Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS and max(Image.MAX_IMAGE_PIXELS, 2 * MAX_PIXELS)


def open_picture(file: IO[bytes]) -> Image.Image:
    """Decodes no pixels. Code points for colour are in `info["nclx_profile"]`, as for HEIF."""
    if _content(file, len(_PNG_START)) == _PNG_START:
        return _open_png(_content(file))
    try:
        image = Image.open(file, formats=FORMATS)
    except (OSError, ValueError, RuntimeError):
        if _content(file, len(_JPEG_START)) == _JPEG_START:
            return _open_jpeg(_content(file))
        if _content(file, 12)[4:] not in _AVIF_STARTS:
            raise
        # An item of an unknown type is passed over. An AVIF's orientation is not in its EXIF.
        image = Image.open(io.BytesIO(_content(file).replace(b"Exif", b"skip", 1)))
    if image.format == "AVIF":
        with suppress(Exception):  # Pillow does not tell an AVIF's code points.
            image.info["nclx_profile"] = pillow_heif.open_heif(_content(file)).info["nclx_profile"]
    return image


def loaded(image: Image.Image, file: IO[bytes]) -> Image.Image:
    """The picture with its pixels. A JPEG that lacks only its end marker is whole."""
    try:
        image.load()
    except OSError:
        if image.format not in ("JPEG", "MPO"):
            raise
        # Pillow's own option for this would take half a picture too, and in the whole process.
        # What follows the data changes the pixels if, and only if, some of it was missing.
        image, other = (
            open_picture(io.BytesIO(_content(file) + filler + _JPEG_END)) for filler in _FILLERS
        )
        if image.tobytes() != other.tobytes():
            raise
    return image


def _content(file: IO[bytes], size: int = -1) -> bytes:
    file.seek(0)
    return file.read(size)


def _open_jpeg(content: bytes) -> Image.Image:
    """Leaves out the metadata segments that Pillow's reader would refuse the whole file for."""
    segments, at = [], len(_JPEG_START)
    while b"\xff\xe0" <= content[at : at + 2] <= b"\xff\xfe":
        segments.append(content[at : at + 2 + int.from_bytes(content[at + 2 : at + 4])])
        at += len(segments[-1])
    kept = []
    for segment in segments[:_MOST_SEGMENTS]:
        with suppress(OSError, ValueError):
            Image.open(io.BytesIO(_JPEG_START + segment + content[at : at + 2**16]))
            kept.append(segment)
    image = Image.open(io.BytesIO(b"".join([_JPEG_START, *kept, content[at:]])), formats=["JPEG"])
    for segment in segments:
        if segment[4:].startswith(b"Exif\0\0"):  # Its orientation may still be sound.
            image.info.setdefault("exif", segment[4:])
    return image


def _open_png(content: bytes) -> Image.Image:
    """Leaves out the metadata chunks that Pillow's reader would refuse the whole file for."""
    file, kept, tags = io.BytesIO(content), io.BytesIO(), {}
    kept.write(file.read(len(_PNG_START)))
    chunks = PngImagePlugin.PngStream(file)
    with suppress(struct.error, SyntaxError):  # No further chunk.
        while True:
            name, start, length = chunks.read()
            with suppress(Exception):
                if name == b"cICP":
                    primaries, transfer = content[start : start + 2]
                    tags = {"color_primaries": primaries, "transfer_characteristics": transfer}
                if name not in _PNG_PIXEL_CHUNKS:
                    chunks.crc(name, chunks.call(name, start, length))
                kept.write(content[start - 8 : start + length + 4])
            file.seek(start + length + 4)
    image = Image.open(kept, formats=["PNG"])
    if tags:
        image.info["nclx_profile"] = tags
        image.info.pop("icc_profile", None)  # In a PNG, code points come before a profile.
    return image
