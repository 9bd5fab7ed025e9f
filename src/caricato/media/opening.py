"""Pillow's readers, made to go on past metadata that they cannot read.

Pillow's option for this, `LOAD_TRUNCATED_IMAGES`, takes half a picture too, in the whole process.
OpenCV's `imdecode` cannot tell a picture's size before it has decoded it.
"""

from __future__ import annotations

import io
from contextlib import suppress
from typing import IO, Any

import pillow_heif
from PIL import Image, JpegImagePlugin, PngImagePlugin

from caricato.core.limits import MAX_PIXELS

FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF", "AVIF", "HEIF")
_PNG_PIXEL_CHUNKS = (b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"acTL", b"fcTL", b"fdAT", b"IEND")
_JPEG_END = b"\xff\xd9"
# Two unlike stand-ins for a JPEG's missing data. The second goes through every restart marker.
_FILLERS = (bytes(64), b"".join(b"Z" * 64 + bytes([0xFF, 0xD0 + n]) for n in range(8)) + b"Z" * 64)

pillow_heif.register_heif_opener()
# Pillow's own guard stops below what phones save; `check_size` takes over from it.
Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS and max(Image.MAX_IMAGE_PIXELS, 2 * MAX_PIXELS)


def open_picture(file: IO[bytes]) -> Image.Image:
    """Decodes no pixels. Code points for colour are in `info["nclx_profile"]`, as for HEIF."""
    for reader in (_Jpeg, _Png):
        file.seek(0)
        with suppress(SyntaxError):  # How a reader declines a file.
            return reader(file)
    image = Image.open(file, formats=FORMATS)
    if image.format == "AVIF":
        with suppress(Exception):  # Pillow does not tell an AVIF's code points.
            image.info["nclx_profile"] = pillow_heif.open_heif(file).info["nclx_profile"]
    return image


def loaded(image: Image.Image, file: IO[bytes]) -> Image.Image:
    """The picture with its pixels. A JPEG that lacks only its end marker is whole."""
    try:
        image.load()
    except OSError:
        if image.format != "JPEG":
            raise
        # Pillow and OpenCV take both such a file and one that is cut off, or neither. What
        # follows the data changes the pixels if, and only if, some of it was missing.
        file.seek(0)
        content = file.read()
        image, other = (_Jpeg(io.BytesIO(content + filler + _JPEG_END)) for filler in _FILLERS)
        if image.tobytes() != other.tobytes():
            raise
    return image


class _Jpeg(JpegImagePlugin.JpegImageFile):
    def _read_dpi_from_exif(self) -> None:
        """Pillow's only use of EXIF as it opens a file, and it fails where that is damaged."""


class _Png(PngImagePlugin.PngImageFile):
    def __setattr__(self, name: str, value: Any) -> None:
        if isinstance(value, PngImagePlugin.PngStream) and value.fp:
            value = _Chunks(value.fp)
        super().__setattr__(name, value)


class _Chunks(PngImagePlugin.PngStream):
    fp: IO[bytes]

    def call(self, cid: bytes, pos: int, length: int) -> bytes:
        if cid in _PNG_PIXEL_CHUNKS:
            return super().call(cid, pos, length)
        with suppress(Exception):
            super().crc(cid, self.fp.read(length))
            self.fp.seek(pos)
            super().call(cid, pos, length)
        self.fp.seek(pos + length)
        return b""

    def crc(self, cid: bytes, data: bytes) -> None:
        (super().crc if cid in _PNG_PIXEL_CHUNKS else self.crc_skip)(cid, data)

    def chunk_cICP(self, pos: int, length: int) -> None:
        names = "color_primaries", "transfer_characteristics"
        self.im_info["nclx_profile"] = dict(zip(names, self.fp.read(length)[:2], strict=True))
