"""Several pictures side by side."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from caricato.core.arrays import Pixels
from caricato.media.images import flatten


def tile(
    pictures: Sequence[Pixels], labels: Sequence[str] = (), columns: int | None = None
) -> Pixels:
    """A white sheet with each picture centred in its cell, above its label."""
    columns = min(columns or math.ceil(math.sqrt(len(pictures))), len(pictures))
    height, width = np.max([picture.shape[:2] for picture in pictures], 0).tolist()
    gap, letters = max(2, width // 48), max(9, width // 22)
    lines = max((label.count("\n") + 1 for label in labels), default=0)
    across, down = width + gap, height + gap + round(letters * (1.3 * lines + 0.6)) * bool(lines)
    rows = math.ceil(len(pictures) / columns)
    sheet = Image.new("RGB", (columns * across + gap, rows * down + gap), "white")
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(letters)
    for index, picture in enumerate(pictures):
        left, top = gap + index % columns * across, gap + index // columns * down
        inset = (left + (width - picture.shape[1]) // 2, top + (height - picture.shape[0]) // 2)
        sheet.paste(Image.fromarray(flatten(picture)), inset)
        if labels:
            foot = (left + width / 2, top + height + 0.4 * letters)
            pen.text(foot, labels[index], "#222", font, anchor="ma", align="center")
    return np.asarray(sheet)
