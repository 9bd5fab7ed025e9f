import io
import struct
import zlib

import cv2
import numpy as np
import pytest
from PIL import Image

import caricato
from caricato.errors import ImageError
from caricato.media.images import read_image


def hiding(secret, alpha=0):
    """Red on the left, and a colour that was erased on the right."""
    pixels = np.full((40, 40, 4), (200, 0, 0, 255), np.uint8)
    pixels[:, 21:] = (*secret, alpha)
    return pixels


@pytest.mark.parametrize("alpha", [0, 1])
@pytest.mark.parametrize("route", ["array", "RGBA", "LA", "PNG", "TIFF", "WEBP", "palette"])
def test_erased_colours_make_no_difference(saved, route, alpha):
    def read(secret):
        image = Image.fromarray(pixels := hiding(secret, alpha))
        if route == "array":
            return read_image(pixels)
        if route == "palette":
            image = Image.fromarray((pixels[..., 3] < 255).astype(np.uint8))
            image.putpalette([200, 0, 0, *secret])
            return read_image(saved(image, "PNG", transparency=bytes([255, alpha])))
        if route in ("RGBA", "LA"):
            return read_image(image.convert(route))
        return read_image(saved(image, route, lossless=True, exact=True))

    first, second = read((0, 255, 0)), read((10, 20, 250))
    assert np.array_equal(first, second) and (first[:, 21:, 3] == alpha).all()


@pytest.mark.parametrize(
    ("depth", "kind", "row", "key"),
    [
        (2, 0, b"\x60", (2,)),
        (4, 0, b"\x5a", (10,)),
        (8, 0, b"\x50\xa0", (0xA0,)),
        (16, 0, b"\x50\x01\xa0\x02", (0xA002,)),
        (8, 2, b"abcxyz", tuple(b"xyz")),
        (16, 2, b"a1b2c3x4y5z6", struct.unpack(">3H", b"x4y5z6")),
    ],
)
def test_a_transparent_colour_of_any_depth_is_erased(chunk, depth, kind, row, key):
    def png(damaged):
        return (
            b"\x89PNG\r\n\x1a\n"
            + chunk(b"IHDR", struct.pack(">IIBBBBB", 2, 1, depth, kind, 0, 0, 0))
            + chunk(b"tRNS", struct.pack(f">{len(key)}H", *key), damaged)
            + chunk(b"IDAT", zlib.compress(b"\0" + row))
            + chunk(b"IEND", b"")
        )

    opened = Image.open(io.BytesIO(png(False)))
    for source in (png(False), opened, opened):
        kept, erased = read_image(source)[0]
        assert (kept[3], erased[3]) == (255, 0) and np.abs(kept - erased.astype(int))[:3].max() < 3
    with pytest.raises(ImageError):  # Read without it, the picture would show what was erased.
        read_image(png(True))


def test_shrinking_makes_no_fringe():
    shrunk = cv2.resize(read_image(hiding((0, 255, 0))), (14, 14), interpolation=cv2.INTER_AREA)
    assert ((shrunk[..., 3] > 0) & (shrunk[..., 3] < 255)).any()
    assert np.abs(shrunk[shrunk[..., 3] > 0][:, :3] - np.array([200, 0, 0])).max() < 10


@pytest.mark.parametrize("options", [{}, {"exaggeration": 0}, {"size": 150}])
def test_no_output_holds_what_was_erased(awkward, options):
    photo = np.array(Image.open(awkward / "erased.png"))
    other = np.where(photo[..., 3:] == 0, np.uint8([255, 0, 255, 0]), photo)
    first, second = (caricato.draw(given, style="photo", **options) for given in (photo, other))
    assert np.array_equal(first.image, second.image)
    stored = np.asarray(Image.open(io.BytesIO(first.encode("png"))))
    assert (stored[..., 3] == 0).any() and not stored[stored[..., 3] == 0].any()
