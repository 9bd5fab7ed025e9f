"""Drawing with the paper's own generator, which both reshapes and paints one face at a time."""

from __future__ import annotations

import cv2

from caricato.compose.head import Head
from caricato.core import landmarks
from caricato.core.arrays import Pixels
from caricato.geometry import affine, masks
from caricato.geometry.view import View
from caricato.media.images import flatten
from caricato.paint.layer import Layer
from caricato.paint.painter import Look, Painter

_FEATHER = 0.15  # In sizes of the face.


def paint_aligned(painter: Painter, photo: Pixels, head: Head, view: View, look: Look) -> Layer:
    """As in the paper: the photo goes in unwarped, and the mask alone asks for the shape."""
    size, target = painter.details["size"], head.dense[landmarks.PUBLIC]
    margin = painter.details.get("margin")
    source, canvas = (
        View(affine.invert(masks.paper_alignment(marks, size, margin)), size, size)
        for marks in (head.face.landmarks, target)
    )
    crop = flatten(affine.sample(photo, source.grid(), source.scale, cv2.INTER_CUBIC))
    layer = Layer(canvas, painter.run(crop, canvas.locate(target), look))
    return layer.fitted(painter.model, view.scale).feathered(head.dense, _FEATHER * head.size)
