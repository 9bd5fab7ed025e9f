"""Which part of the picture a frame shows."""

from __future__ import annotations

import numpy as np

from caricato.compose.warped import Warped
from caricato.core.arrays import Pixels, Points
from caricato.core.frames import Frame
from caricato.faces.face import Face
from caricato.geometry import affine, head, lens
from caricato.geometry.box import Box
from caricato.geometry.view import View

_LEAST_SIDE = 512


def scene_view(photo: Pixels, size: int | None) -> View:
    whole = View.whole(photo)
    return whole.scaled(size / max(whole.width, whole.height)) if size else whole


def frame_view(warped: Warped, face: Face, frame: Frame, size: int | None, cut_out: bool) -> View:
    """The view of a frame, `size` px on its longer side. Only a scene can lie on its side."""
    whole = View.whole(warped.photo)
    if frame.whole:
        return scene_view(warped.photo, size)
    rig = warped.heads[face]
    box = Box.around(rig)
    neck = rig[head.BODY[:2]] + (rig[head.BODY[-1]] - rig[8]) * 0.3
    points = np.vstack([rig[head.HEAD], neck, warped.forward(_crown(face))])
    view = View.around(points, box.quarters, frame.margin * box.size)
    if frame.square:
        least = view if cut_out else View.around(points, box.quarters)
        view = _squared(view, whole, max(least.width, least.height), cut_out)
    elif not cut_out:
        view = view.window(whole.corners())[0]
    side = max(view.width, view.height)
    return view.scaled((size or max(side, _LEAST_SIDE)) / side)


def _crown(face: Face) -> Points:
    """The extremes of the hair, and of whatever is worn on it."""
    size = len(face.maps)
    view = (2 * affine.grid(size, size) + 1) / size - 1
    x, y = view[..., 0], view[..., 1]
    hair = (face.maps[..., 0] < 0.3) & (np.abs(x) < 0.9)
    hat = (face.maps[..., -1] > 0.8) & (np.abs(x) < 0.5)
    cells = view[(hair | hat) & (y > -0.96) & (y < 0.3)]
    if not len(cells):
        return face.dense[:1]
    return lens.to_picture(face.view, cells[[*cells.argmin(0), cells[:, 0].argmax()]].astype(float))


def _squared(wanted: View, whole: View, least: int, cut_out: bool) -> View:
    """A square over `wanted`, shrunk as far as `least` and shifted to lie within the photo."""
    corners = wanted.locate(whole.corners())
    low, high = corners.min(0), corners.max(0) + 1
    side = round(max(min(max(wanted.width, wanted.height), (high - low).min()), least))
    start = (np.array([wanted.width, wanted.height]) - side) / 2
    if cut_out:  # Any background can be added, but a bust must stand on the frame's lower edge.
        start[1] = min(start[1], high[1] - side)
    else:
        start = start.clip(np.minimum(low, high - side), np.maximum(low, high - side))
    return wanted.part(round(start[0]), round(start[1]), side, side)
