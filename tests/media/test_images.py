import io
import os
import struct
import zlib

import numpy as np
import pytest
from PIL import Image, ImageCms

from caricato.errors import ImageError, LimitError
from caricato.media.images import pixel_count, read_image


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF", "AVIF", "HEIF"])
def test_every_format_reads_whatever_the_name(small, format, tmp_path, saved, error):
    path = tmp_path / "фото 顔.XYZ"
    path.write_bytes(saved(small, format))
    assert error(read_image(path), small) < 5


# How a camera stores an upright picture under each orientation tag.
STORED = {2: "FLIP_LEFT_RIGHT", 3: "ROTATE_180", 4: "FLIP_TOP_BOTTOM", 5: "TRANSPOSE"}
STORED |= {6: "ROTATE_90", 7: "TRANSVERSE", 8: "ROTATE_270"}


@pytest.mark.parametrize("format", ["JPEG", "PNG", "TIFF", "WEBP", "HEIF", "AVIF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientation_is_applied_once(small, orientation, format, saved, error):
    small = small.resize((64, 80))
    stored = small.transpose(Image.Transpose[STORED[orientation]]) if orientation > 1 else small
    exif = Image.Exif()
    exif[0x0112] = orientation
    assert (
        error(
            read_image(
                saved(stored, format, exif=exif.tobytes(), quality=95)
                if format != "TIFF"
                else saved(stored, format, exif=exif)
            ),
            small,
        )
        < 6
    )


@pytest.mark.parametrize(
    ("mode", "format"),
    [("L", "PNG"), ("P", "PNG"), ("CMYK", "JPEG"), ("RGBA", "PNG"), ("1", "PNG")],
)
def test_modes_become_rgb(small, mode, format, saved, error):
    stored = small.convert(mode)
    assert error(read_image(saved(stored, format, quality=98)), stored.convert("RGB")) < 2


@pytest.mark.parametrize("format", ["PNG", "TIFF"])
def test_16_bits_are_scaled(small, format, saved):
    grey = np.asarray(small.convert("L"))
    deep = Image.fromarray(grey.astype(np.uint16) * 257)
    assert np.array_equal(read_image(saved(deep, format))[..., 0], grey)


def test_alpha_is_kept(small, saved):
    clear = small.convert("RGBA")
    clear.putalpha(Image.linear_gradient("L").resize(small.size))
    read, clear = read_image(saved(clear, "PNG")), np.asarray(clear)
    assert np.array_equal(read[..., 3], clear[..., 3]) and np.array_equal(read[9:], clear[9:])


def test_a_colour_profile_is_applied(small, saved, error):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"xXYZ").replace(b"bXYZ", b"rXYZ").replace(b"xXYZ", b"bXYZ")
    stored = Image.fromarray(np.asarray(small)[..., ::-1])
    assert error(read_image(saved(stored, "PNG", icc_profile=swapped)), small) < 1


def test_a_colour_profile_left_on_a_grey_picture_is_ignored(small, saved, error):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    grey = small.convert("L")
    assert error(read_image(saved(grey, "PNG", icc_profile=srgb)), grey.convert("RGB")) == 0


def test_a_pil_image_is_not_changed(small):
    given = small.convert("RGBA")
    given.putalpha(100)
    exif = Image.Exif()
    exif[0x0112] = 6
    given.info["exif"] = exif.tobytes()
    before = given.tobytes()
    assert read_image(given).shape[:2] == given.size
    assert given.tobytes() == before and given.mode == "RGBA"


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "HEIF", "AVIF"])
def test_a_cut_off_file_is_named(small, format, tmp_path, saved):
    content, path = saved(small, format), tmp_path / "half"
    path.write_bytes(content[: len(content) // 2])
    with pytest.raises(ImageError, match=r"half: .*cut off"):
        read_image(path)


@pytest.mark.parametrize(
    ("content", "cause"), [(b"", "empty"), (b"<html>", "not a picture"), (None, "No such file")]
)
def test_other_bad_files_are_named(content, cause, tmp_path):
    if content is not None:
        (tmp_path / "a.jpg").write_bytes(content)
    with pytest.raises(ImageError, match=f"a.jpg: .*{cause}"):
        read_image(tmp_path / "a.jpg")


@pytest.mark.parametrize("source", [np.zeros((9, 9, 3)), np.zeros((3, 9, 9), np.uint8), None, 7])
def test_what_is_no_picture_is_refused(source):
    with pytest.raises(ImageError, match="expected"):
        read_image(source)


@pytest.mark.parametrize("size", [(17_000, 17_000), (40_000, 10), (10**6, 10**6)])
def test_too_many_pixels_are_refused_from_the_header_alone(size, saved):
    content = bytearray(saved(Image.new("RGB", (1, 1)), "PNG"))
    content[16:24] = struct.pack(">II", *size)
    content[29:33] = struct.pack(">I", zlib.crc32(content[12:29]))
    with pytest.raises(LimitError, match="256 megapixels"):
        read_image(bytes(content))


@pytest.mark.parametrize("format", ["JPEG", "PNG", "BMP", "GIF"])
def test_pixels_are_counted_without_decoding(small, format, saved):
    assert pixel_count(saved(small, format)[:2000]) == 260 * 300


def test_an_open_file_is_read_from_its_start_and_left_open(small, error):
    file = io.BytesIO()
    small.save(file, "PNG")
    assert error(read_image(file), small) == error(read_image(file), small) == 0


def test_a_pipe_is_read(small, saved, error):
    tiny, (near, far) = small.resize((16, 16)), os.pipe()
    with os.fdopen(far, "wb") as sender:
        sender.write(saved(tiny, "PNG"))
    with os.fdopen(near, "rb") as pipe:
        assert error(read_image(pipe), tiny) == 0


@pytest.mark.parametrize(("mode", "cause"), [("rb", "not a picture"), ("r", "binary file")])
def test_a_bad_open_file_is_named(mode, cause, tmp_path):
    (path := tmp_path / "a.jpg").write_text("hello")
    with path.open(mode) as file, pytest.raises(ImageError, match=f"a.jpg: .*{cause}"):
        read_image(file)


def test_floating_point_grey_is_scaled(small, saved):
    grey = np.asarray(small.convert("L"))
    stored = saved(Image.fromarray(grey / np.float32(255)), "TIFF")
    assert np.array_equal(read_image(stored)[..., 0], grey)
