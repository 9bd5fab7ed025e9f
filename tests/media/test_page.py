"""One page must look the same as pixels, PDF and SVG. PDFium reads the PDFs."""

import base64
import re
from xml.etree import ElementTree

import cv2
import numpy as np
import pypdfium2
import pytest

from caricato.media.encode import note
from caricato.media.font import bundled_font, read_font
from caricato.media.markup import page_markup
from caricato.media.page import Area, Line, Page, Placed
from caricato.media.pdf import encode_pdf

TEXT = "Zoë & </text> {nb} **(x)\\"
SQUARE = '<path d="M-5 -5H10V10H-5Z" fill="#0000ff"/>'


@pytest.fixture
def page():
    square = np.full((20, 20, 4), (0, 0, 255, 0), np.uint8)
    square[:10, :10, 3] = 255
    pictures = [
        Placed(np.full((8, 8, 3), (200, 40, 0), np.uint8), Area(20, 20, 100, 60)),
        Placed(square, Area(300, 30, 20, 20), SQUARE, "square"),
    ]
    line = Line(TEXT, 280, 150, 36, bundled_font(), (0, 60, 0))
    return Page(600, 200, pictures, [line], (250, 240, 200))


def test_a_pdf_shows_what_the_pixels_show(page):
    [sheet] = pypdfium2.PdfDocument(encode_pdf(page, note({})))
    shown = np.array(sheet.render(299.99 / 72).to_pil().convert("RGB"))
    soft = [cv2.blur(image, (7, 7)).astype(int) for image in (shown, page.pixels())]
    assert np.abs(soft[0] - soft[1]).max() < 70


def test_a_pdf_keeps_text_as_text_and_vectors_as_vectors(page):
    [sheet] = pypdfium2.PdfDocument(encode_pdf(page, note({"caption": TEXT})))
    assert sheet.get_textpage().get_text_range() == TEXT
    assert sum(isinstance(thing, pypdfium2.PdfImage) for thing in sheet.get_objects()) == 1


def test_svg_keeps_text_as_text_with_the_letters_that_it_needs(page):
    markup = page_markup(page)
    assert [text.text for text in ElementTree.XML(f"<svg>{markup}</svg>").iter("text")] == [TEXT]
    embedded = read_font(base64.b64decode(re.search(r"font/ttf;base64,([^)]*)", markup)[1]))
    embedded.check(TEXT)
    assert embedded.width(TEXT) == bundled_font().width(TEXT) and SQUARE in markup


def test_a_font_s_own_name_cannot_break_the_markup(bar_font):
    page = Page(50, 50, [], [Line("אב", 25, 25, 10, read_font(bar_font), (0, 0, 0))])
    assert ElementTree.XML(f"<svg>{page_markup(page)}</svg>")[1][0].get("direction") == "rtl"
