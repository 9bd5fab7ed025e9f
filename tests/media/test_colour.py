import struct

import numpy as np
import pytest
from PIL import Image

from caricato.media.colour import SRGB, ColourSpace
from caricato.media.images import read_image

PQ, HLG = ColourSpace.tagged(9, 16), ColourSpace.tagged(9, 18)


def shown(space, *signal):
    return space.to_srgb((np.array([[signal]]) * 65535).round().astype(np.uint16))[0, 0].tolist()


@pytest.mark.parametrize("name", ["display-p3.heic", "hdr-pq.heic"])
def test_awkward_files_give_the_clean_picture(awkward, clean, error, name):
    assert error(read_image(awkward / name), clean) < 2.5
    assert error(read_image(Image.open(awkward / name)), clean) < 2.5


def test_srgb_stays_as_it_is():
    levels = np.arange(256, dtype=np.uint8).repeat(3).reshape(16, 16, 3)
    assert np.array_equal(SRGB.to_srgb(levels), levels)


def test_srgb_red_in_display_p3():
    assert shown(ColourSpace.tagged(12, 13), 0.9175, 0.2003, 0.1386) == [255, 0, 0]


@pytest.mark.parametrize(("space", "white"), [(PQ, 0.58), (HLG, 0.75)])
def test_hdr_has_its_grey_card_where_bt_2408_puts_it_and_keeps_highlights(space, white):
    card, paper, glint = (shown(space, *[signal] * 3)[1] for signal in (0.38, white, 0.9))
    assert abs(card - 100) <= 3  # 26 nits, of 203.
    assert 240 < paper < glint


def test_a_highlight_keeps_its_hue():
    red, green, blue = shown(PQ, 0.75, 0.70, 0.66)
    assert red > green + 30 > blue + 50


@pytest.mark.parametrize("name", ["display-p3.heic", "hdr-pq.heic"])
def test_a_png_tagged_by_code_points(awkward, clean, saved, chunk, error, name):
    source = Image.open(awkward / name)
    tags, plain = source.info["nclx_profile"], saved(Image.fromarray(np.asarray(source)), "PNG")
    points = chunk(
        b"cICP", bytes([tags["color_primaries"], tags["transfer_characteristics"], 0, 1])
    )
    assert error(read_image(plain[:33] + points + plain[33:]), clean) < 2.5


def test_an_avif_tagged_by_code_points(awkward, clean, saved, error):
    plain = saved(
        Image.fromarray(np.asarray(Image.open(awkward / "hdr-pq.heic"))), "AVIF", quality=95
    )
    at = plain.index(b"nclx") + 4
    assert error(read_image(plain[:at] + struct.pack(">HH", 9, 16) + plain[at + 4 :]), clean) < 6


@pytest.mark.parametrize(("gamma", "level"), [(100_000, 188), (45_455, 128)])
def test_a_png_tagged_by_its_gamma(saved, chunk, gamma, level):
    plain = saved(Image.new("L", (1, 1), 128), "PNG")
    tagged = plain[:33] + chunk(b"gAMA", struct.pack(">I", gamma)) + plain[33:]
    assert read_image(tagged).tolist() == [[[level] * 3]]


def test_a_png_tagged_by_its_chromaticities(awkward, clean, saved, chunk, error):
    plain = saved(Image.fromarray(np.asarray(Image.open(awkward / "display-p3.heic"))), "PNG")
    p3 = struct.pack(">8I", 31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000)
    assert error(read_image(plain[:33] + chunk(b"cHRM", p3) + plain[33:]), clean) < 1
