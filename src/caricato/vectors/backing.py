"""A drawing's background, border and frame as vectors too."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from PIL import ImageColor

from caricato.compose.background import Background, plain_colour
from caricato.compose.finish import border_round
from caricato.compose.scene import Scene
from caricato.core.frames import Frame
from caricato.geometry import affine, curves
from caricato.geometry.view import View
from caricato.media import svg
from caricato.vectors.drawing import Drawing
from caricato.vectors.ground import draw_wash, whole
from caricato.vectors.marks import Group, Mark, Shape, markup

_BEYOND = 6  # Pixels by which a border runs on past the picture's edge.


def backed(drawing: Drawing, scene: Scene, background: Background, outline: str | None) -> Drawing:
    """The drawing with all that is behind its people in its ground. No picture can be."""
    sheet = drawing.sheet
    behind: list[Mark] = []
    if (colour := plain_colour(background, scene)) and not drawing.groups["ground"]:
        behind.append(Shape([whole(sheet)], np.array(colour)))
    if background.word == "wash":
        behind.append(Group("wash", [draw_wash(sheet, drawing.outlines)]))
    if outline:
        border = border_round(scene, [drawing], sheet, outline)
        rings = curves.rings(np.pad(border.depth, _BEYOND, "edge") + 0.5)
        rings = [affine.apply(border.view.into(sheet), ring - _BEYOND) for ring in rings]
        behind.append(Group("border", [Shape(rings, np.array(ImageColor.getrgb(outline)[:3]))]))
    ground = markup(Group(None, behind)) + drawing.groups["ground"]
    return replace(drawing, groups=drawing.groups | {"ground": ground})


def framed(drawing: Drawing, view: View, frame: Frame) -> str:
    """The markup of the whole picture."""
    if not frame.round:
        return drawing.markup(view)
    half = view.width / 2
    return svg.clipped(drawing.markup(view), f'<circle cx="{half}" cy="{half}" r="{half - 0.5}"/>')
