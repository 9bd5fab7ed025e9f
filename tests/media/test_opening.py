import struct
import zlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from caricato.errors import ImageError
from caricato.media.images import read_image

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
JPEGS = [{}, {"progressive": True}, {"restart_marker_blocks": 2}]


@pytest.fixture(scope="module")
def tiny(small):
    return small.resize((32, 32))


@pytest.mark.parametrize("name", ["exif-mistyped.jpg", "exif-unreadable.png", "no-end-marker.jpg"])
def test_awkward_files_give_the_clean_picture(awkward, clean, error, name):
    assert error(read_image(awkward / name), clean) < 2


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "AVIF", "HEIF"])
def test_no_damage_to_exif_costs_the_pixels(tiny, saved, format):
    exif = Image.Exif()
    exif.update({0x010F: "A camera's maker", 0x011A: 72.0, 0x0128: 2})
    whole = saved(tiny, format, exif=exif.tobytes())
    start, pixels = whole.index(exif.tobytes()[6:14]), read_image(whole)

    @settings(max_examples=40, derandomize=True, deadline=None, database=None)
    @given(st.integers(4 if format == "AVIF" else 0, 49), st.sampled_from([0, 2, 7, 255]))
    def check(place, value):
        damaged = bytearray(whole)
        damaged[start + place] = value
        assert np.array_equal(read_image(bytes(damaged)), pixels)

    check()


def test_an_avif_whose_exif_has_no_header_is_refused_as_damaged(tiny, saved):
    exif = Image.Exif()
    exif[0x010F] = "A camera's maker"
    whole = saved(tiny, "AVIF", exif=exif.tobytes())
    with pytest.raises(ImageError, match="damaged"):
        read_image(whole.replace(exif.tobytes()[6:14], bytes(8)))


def with_segment(jpeg, marker, data):
    return jpeg[:2] + struct.pack(">BBH", 255, marker, len(data) + 2) + data + jpeg[2:]


@pytest.mark.parametrize(
    ("marker", "data"),
    [(0xE0, b"JFIF"), (0xE2, b"ICC_PROFILE\0"), (0xED, b"Photoshop 3.0\08BIM\3\xed")],
)
def test_a_jpeg_segment_that_ends_in_its_own_header_is_refused(tiny, saved, marker, data):
    with pytest.raises(ImageError, match="damaged"):
        read_image(with_segment(saved(tiny, "JPEG"), marker, data))


@pytest.mark.parametrize(
    ("marker", "data"),
    [
        (0xE1, b"http://ns.adobe.com/xap/1.0/\0<x:xmpmeta \xff\xfe"),
        (0xE2, b"ICC_PROFILE\0\1\1junk"),
        (0xE2, b"ICC_PROFILE\0\1\3the first of three parts"),
        (0xE2, b"MPF\0junk"),
        (0xED, b"Photoshop 3.0\08BIM\3\xed\0\0junk"),
    ],
)
def test_a_damaged_jpeg_segment_costs_neither_pixels_nor_orientation(tiny, saved, marker, data):
    exif = Image.Exif()
    exif[0x0112] = 6
    whole = saved(tiny, "JPEG", exif=exif)
    assert np.array_equal(read_image(with_segment(whole, marker, data)), read_image(whole))


@pytest.mark.parametrize("place", [33, -12], ids=["before the pixels", "after them"])
@pytest.mark.parametrize(
    "parts",
    [
        (b"tEXt", b"Title\0me", True),
        (b"gAMA", struct.pack(">I", 100_000), True),
        (b"iTXt", b"XML:com.adobe.xmp\0\0\0\0\0\xff\xfe"),
        (b"iCCP", b"name\0\0junk"),
        (b"iCCP", b"name\0\7junk"),
        (b"pHYs", b"\0"),
        (b"gAMA", bytes(4)),
        (b"cHRM", bytes(32)),
        (b"cICP", b""),
        (b"zTXt", b"History\0\0" + zlib.compress(bytes(2_000_000))),
    ],
    ids=lambda parts: parts[0].decode(),
)
def test_a_damaged_png_chunk_costs_no_pixels(tiny, saved, chunk, parts, place):
    whole = saved(tiny, "PNG")
    assert np.array_equal(read_image(whole[:place] + chunk(*parts) + whole[place:]), tiny)


def test_a_png_needs_no_end_marker(tiny, saved):
    assert np.array_equal(read_image(saved(tiny, "PNG")[:-12]), tiny)


@pytest.mark.parametrize("options", JPEGS)
def test_a_jpeg_needs_no_end_marker(tiny, saved, options):
    whole = saved(tiny, "JPEG", **options)
    assert np.array_equal(read_image(whole[:-2]), read_image(whole))


@pytest.mark.parametrize("options", JPEGS)
def test_a_jpeg_that_lacks_some_of_its_pixels_is_refused(small, saved, options):
    whole = saved(small.resize((96, 96)), "JPEG", quality=90, **options)
    for missing in range(10, 120):
        with pytest.raises(ImageError, match="cut off"):
            read_image(whole[:-missing])
