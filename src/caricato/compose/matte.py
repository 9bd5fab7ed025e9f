"""Cutting a person out of the picture."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from caricato.compose.warped import Warped
from caricato.core import landmarks
from caricato.core.arrays import Points
from caricato.faces.face import Face
from caricato.geometry import affine, head
from caricato.geometry.box import Box
from caricato.geometry.view import View
from caricato.media.images import flatten

_FACE = 170  # The size of face at which the matte is worked out, in pixels.


@dataclass(frozen=True, eq=False)
class Matte:
    view: View
    level: np.ndarray
    """float32; the edge runs where this is one half."""

    @classmethod
    def of(cls, warped: Warped, face: Face | None, view: View, body: bool) -> Matte:
        """The head with hair, ears and neck, or with `body` all of the person; or nobody."""
        if face is None:
            return cls(view, np.zeros((1, 1), np.float32))
        rig = warped.heads[face]
        view = view.scaled(_FACE / Box.around(rig).size / view.scale)
        where = warped.origins(view)
        photo = flatten(warped.render(view)).astype(np.float32)
        on_head = face.head_at(where)
        level = _snapped(face.outline_at(where), photo)
        level = np.minimum(level, np.maximum(_allowed(view.locate(rig), on_head, body), on_head))
        level *= affine.falls_on(warped.photo, where)
        nose = view.locate(rig[30:31])[0]
        return cls(view, cv2.GaussianBlur(_one_piece(level, nose), (0, 0), 2))

    def alpha(self, view: View) -> np.ndarray:
        """From 0 to 1, with an edge about two pixels wide at any size."""
        size = (view.width, view.height)
        level = affine.transform(self.level, view.into(self.view), size, cv2.INTER_CUBIC)
        steepness = max(2.5 * view.scale / self.view.scale, 2.5)
        # The edge is drawn a little inward, clear of the old background's fringe.
        return ((level - 0.62) * steepness + 0.5).clip(0, 1)


def _snapped(outline: np.ndarray, photo: np.ndarray) -> np.ndarray:
    """Moves a rough outline to where the colour turns from the person's to the background's."""
    rough = cv2.GaussianBlur(outline, (0, 0), 3)

    def nearby(weight: np.ndarray) -> np.ndarray:
        weight = weight.astype(np.float32) + 1e-4
        spread = [
            cv2.blur(cv2.blur(x, (21, 21)), (21, 21)) for x in (photo * weight[..., None], weight)
        ]
        return spread[0] / spread[1][..., None]

    person, ground = nearby(rough > 0.92), nearby(rough < 0.05)
    to_person, to_ground = (np.linalg.norm(photo - colour, axis=2) for colour in (person, ground))
    contrast = np.linalg.norm(person - ground, axis=2)
    # The evidence can move the edge by only a few pixels, as a busy background misleads it.
    evidence = ((to_ground - to_person) / (contrast + 40)).clip(-0.8, 0.5)
    band = 4 * rough * (1 - rough)
    return (0.5 + 2 * (rough - 0.5) + band * cv2.GaussianBlur(evidence, (0, 0), 1)).clip(0, 1)


def _allowed(rig: Points, on_head: np.ndarray, body: bool) -> np.ndarray:
    """Where a person's outline may count: a sticker leaves out shoulders and neighbours."""
    if body:
        return np.ones_like(on_head)
    frame = head.face_frame(rig)
    p, (height, width) = affine.apply(frame, rig), on_head.shape
    x, y = cv2.split(affine.grid(width, height, frame))
    middle, chin = (p[0, 0] + p[16, 0]) / 2, p[landmarks.JAW, 1].max()
    lobes, half = p[[3, 13], 1].mean(), (p[16, 0] - p[0, 0]) / 2
    # Room for ears, which taper to their lobes, and above them for a hat.
    room = 0.1 + (lobes - y).clip(0, 0.18) + 0.8 * (p[0, 1] - 0.1 - y).clip(0)
    upper = np.minimum(lobes - y, half + room - np.abs(x - middle))
    throat, girth = (middle + p[8, 0]) / 2, min(0.46 * abs(p[12, 0] - p[4, 0]), 0.42)
    drop = chin + 0.2 - lobes
    neck = 1 - (np.abs(x - throat) / girth) ** 3 - (np.abs(y - lobes) / drop) ** 3
    return (0.5 + 40 * np.maximum(upper, 0.12 * neck)).clip(0, 1).astype(np.float32)


def _one_piece(level: np.ndarray, inside: np.ndarray) -> np.ndarray:
    """Drops islands, and fills holes, of the piece that holds a point."""
    solid = cv2.morphologyEx(
        (level > 0.5).astype(np.uint8),
        cv2.MORPH_OPEN,
        cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (11, 11)),
    )
    contours, _ = cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    piece = np.zeros_like(solid)
    if contours:
        nearest = max(contours, key=lambda line: cv2.pointPolygonTest(line, inside.tolist(), True))
        cv2.drawContours(piece, [nearest], -1, (1,), cv2.FILLED)
    kernel = np.ones((3, 3), np.uint8)
    return np.maximum(level * cv2.dilate(piece, kernel), cv2.erode(piece, kernel)).astype(
        np.float32
    )
