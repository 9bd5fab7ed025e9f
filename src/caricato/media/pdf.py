"""A page as a PDF of its paper's size. Text stays text, and vectors stay vectors."""

from __future__ import annotations

import io
import tempfile
from pathlib import Path

from fpdf import FPDF
from PIL import Image

from caricato.media import svg
from caricato.media.page import Line, Page, Placed

_POINTS = 72  # In an inch.
_CELL_BASELINE = 0.3  # How far below the middle of a cell fpdf2 puts the baseline, in ems.


def encode_pdf(page: Page, xmp: str) -> bytes:
    width, height = (_POINTS * side for side in page.inches)
    pdf = FPDF(unit="pt", format=(width, height))
    pdf.set_creator("caricato")
    pdf.set_xmp_metadata(xmp)
    pdf.set_auto_page_break(False)
    pdf.alias_nb_pages("")  # Or "{nb}" in a caption would become the number of pages.
    pdf.add_page()
    if page.colour:
        pdf.set_fill_color(*page.colour)
        pdf.rect(0, 0, width, height, "F")
    scale = width / page.width, height / page.height
    for picture in page.pictures:
        _place(pdf, picture, *scale)
    with tempfile.TemporaryDirectory() as folder:
        if page.lines:
            # fpdf2 takes a font only by name, and reads it until the PDF is written.
            (path := Path(folder, "font.ttf")).write_bytes(page.lines[0].font.subset(page.text))
            pdf.add_font("lettering", fname=path)
            pdf.set_text_shaping(True)
        for line in page.lines:
            _write(pdf, line, *scale)
        return bytes(pdf.output())


def _place(pdf: FPDF, picture: Placed, across: float, down: float) -> None:
    left, top, width, height = picture.area
    box = left * across, top * down, width * across, height * down
    image = Image.fromarray(picture.image)
    if picture.vectors is not None:
        with pdf.rect_clip(*box):
            pdf.image(svg.document(picture.vectors, *image.size).encode(), *box)
    elif image.mode == "RGB":
        image.save(file := io.BytesIO(), "JPEG", quality=95, subsampling=0)
        pdf.image(file, *box)
    else:
        pdf.image(image, *box)


def _write(pdf: FPDF, line: Line, across: float, down: float) -> None:
    size = line.size * down
    pdf.set_font("lettering", size=size)
    pdf.set_text_color(*line.colour)
    pdf.set_y(line.baseline * down - (0.5 + _CELL_BASELINE) * size)
    pdf.x = line.middle * across - pdf.w / 2  # `set_x` would count a negative x from the right.
    pdf.cell(pdf.w, size, line.text, align="C")
