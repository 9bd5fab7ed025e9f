"""Encoding pictures. A file holds pixels and our own note, and nothing from the photo's file."""

from __future__ import annotations

import html
import io
import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from PIL import Image, PngImagePlugin

from caricato.core.arrays import Pixels
from caricato.core.errors import LimitError, OptionError
from caricato.core.formats import VERSIONS
from caricato.media.images import FORMATS, flatten

STILL, MOVING = ("png", "jpg", "webp"), ("gif", "webp")
_WEBP_SIDE = 16_383
# IPTC's term for a picture that a trained model made from another.
_XMP = (
    '<x:xmpmeta xmlns:x="adobe:ns:meta/">'
    '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
    '<rdf:Description rdf:about="" xmlns:xmp="http://ns.adobe.com/xap/1.0/"'
    ' xmlns:Iptc4xmpExt="http://iptc.org/std/Iptc4xmpExt/2008-02-29/" xmlns:caricato="urn:caricato"'
    ' xmp:CreatorTool="caricato" Iptc4xmpExt:DigitalSourceType='
    '"http://cv.iptc.org/newscodes/digitalsourcetype/compositeWithTrainedAlgorithmicMedia">'
    "<caricato:Settings>{}</caricato:Settings></rdf:Description></rdf:RDF></x:xmpmeta>"
)


def format_of(path: Path, allowed: tuple[str, ...]) -> str:
    format = path.suffix[1:].lower().replace("jpeg", "jpg")
    if format not in allowed:
        raise OptionError(f"{path}: the name must end in .{', .'.join(allowed)}")
    return format


def note(settings: Mapping[str, Any]) -> str:
    """XMP that says a picture is generated, and with which settings."""
    stored = json.dumps({"format": VERSIONS["settings"], **settings})
    return _XMP.format(html.escape(stored, quote=False))


def recorded_settings(path: Path) -> dict[str, Any] | None:
    """The settings in a picture that caricato wrote; None for any other file."""
    try:
        with Image.open(path, formats=FORMATS) as image:
            stored = bytes(image.info.get("xmp") or image.info.get("comment") or b"")
        found = re.search(rb"<caricato:Settings>(.*)</caricato:Settings>", stored)
        return json.loads(html.unescape(found[1].decode())) if found else None
    except (OSError, ValueError, TypeError, Image.DecompressionBombError):
        return None


def encode(image: Pixels | Image.Image, format: str, settings: Mapping[str, Any]) -> bytes:
    """A still picture's file. JPEG has white where the picture is transparent."""
    if format not in STILL:
        raise OptionError(f"unknown format {format!r}; the formats are {', '.join(STILL)}")
    if not isinstance(image, Image.Image):
        image = Image.fromarray(flatten(image) if format == "jpg" else image)
    file, xmp = io.BytesIO(), note(settings)
    if format == "png":
        text = PngImagePlugin.PngInfo()
        text.add_itxt("XML:com.adobe.xmp", xmp)
        image.save(file, "PNG", pnginfo=text, compress_level=1)
    elif format == "jpg":
        image.save(file, "JPEG", quality=93, subsampling=0, xmp=xmp.encode())
    elif max(image.size) > _WEBP_SIDE:
        raise LimitError(f"WebP holds at most {_WEBP_SIDE} px a side")
    else:
        image.save(file, "WEBP", quality=92, method=2, xmp=xmp.encode())
    return file.getvalue()


def encode_animation(
    frames: Iterable[Pixels], milliseconds: list[int], format: str, settings: Mapping[str, Any]
) -> bytes:
    if format not in MOVING:
        raise OptionError(f"unknown format {format!r}; an animation is {' or '.join(MOVING)}")
    first, *rest = (Image.fromarray(frame) for frame in frames)
    file, xmp = io.BytesIO(), note(settings).encode()
    own: dict[str, Any] = {"comment": xmp, "disposal": 2 if first.mode == "RGBA" else 1}
    if format == "webp":
        own = {"xmp": xmp, "quality": 88, "method": 2}
    first.save(
        file, format, save_all=True, append_images=rest, duration=milliseconds, loop=0, **own
    )
    return file.getvalue()
