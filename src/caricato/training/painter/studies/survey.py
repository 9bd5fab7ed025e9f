"""What is seen in a photo before anything is drawn: its flow, and the face's places and extras."""

from __future__ import annotations

import cv2
import numpy as np

from caricato.core.arrays import Pixels, Points
from caricato.core.cached import cached_property
from caricato.core.lab import to_lab
from caricato.geometry import affine
from caricato.geometry.blend import ramp
from caricato.geometry.box import Box
from caricato.training.painter.parts import Parts
from caricato.training.painter.studies.filters import Flow, blur, flattened, mean_over, ratios

_NOISE = 9  # Lab differences under about this are grain and pores.
_LENS = (0.66, 0.52)
_MIRROR = (0.3, 0.1)  # Against the warmth of the complexion.
_WRINKLES = 9  # A furrow there counts for less on a face that is furrowed all over.
_BAR = (0.16, 0.26)  # How clear an edge across the nose's bridge is, where spectacles begin.
_BEARD_FAINTNESS, _BEARD_ROUGHNESS = (0.8, 0.56), (0.003, 0.006)
_BEARD_ROUGHER = (1.4, 2.6)  # Than the cheeks, which gives away even a fair beard.
_LEAST_ROUGHER = (0.75, 1.15)  # Shade on skin with clear pores is no beard.
_COLOURFUL = (3, 9)  # The chroma of skin in a grey photo, which stays grey, and in a coloured one.


class Survey:
    """Widths are shares of the face's `size`, and landmarks are numbered as in `core.landmarks`."""

    def __init__(self, photo: Pixels, points: Points, parts: Parts) -> None:
        self.points, self.parts, self.size = points, parts, Box.around(points).size
        self.lab = to_lab(photo)
        self.light = np.ascontiguousarray(self.lab[..., 0])
        self.even = flattened(self.lab, _NOISE, passes=2)
        self.fine = Flow(blur(self.light, 0.8), sigma=2.5, steps=4, stride=1.6)
        self.broad = Flow(blur(self.light, 0.6), sigma=5, steps=5, stride=2.6)
        self.bare = parts.skin * (1 - parts.brows) * (1 - parts.lips).clip(0)
        on_face = self.bare * parts.face
        self.complexion = np.median(self.lab[on_face >= on_face.max() / 2], 0)
        self.colourful = float(ramp(np.hypot(*self.complexion[1:]), *_COLOURFUL))

    def along(self, path: Points, width: float, filled: bool = False) -> np.ndarray:
        """1 along a path, or within it too, and fading beyond."""
        mask, corners = np.zeros_like(self.light), path.round().astype(np.int32)
        cv2.polylines(mask, [corners], False, (1,), max(round(width * self.size), 1))
        if filled:
            cv2.fillConvexPoly(mask, cv2.convexHull(corners), (1,))
        return blur(mask, 0.3 * width * self.size)

    def spot(self, centre: Points, width: float) -> np.ndarray:
        offset = self.fine.grid - centre.astype(np.float32)
        return np.exp(-(offset**2).sum(2) / (2 * (width * self.size) ** 2))

    def on_cheeks(self, shares: tuple[float, float, float], width: float) -> np.ndarray:
        """A spot on each, placed by its shares of the face's edge, the eye and the nostril."""
        left, right = np.array(shares) @ self.points[np.array([(2, 41, 31), (14, 46, 35)])]
        return self.spot(left, width) + self.spot(right, width)

    @cached_property
    def hollows(self) -> np.ndarray:
        """Under the eyes, where shade adds age."""
        p = self.points
        lids = (p[[36, 40]], p[[47, 45]])
        return np.max([self.along(lid + 0.3 * (p[30] - p[27]), 0.11) for lid in lids], 0)

    @cached_property
    def ears(self) -> np.ndarray:
        p = self.points
        sides = (p[[0, 2]] + 0.12 * (p[0] - p[16]), p[[16, 14]] + 0.12 * (p[16] - p[0]))
        return np.max([self.along(side, 0.3) for side in sides], 0) * (1 - self.parts.face)

    @cached_property
    def upper_lip(self) -> np.ndarray:
        """Between the nose and the lips, where a line would be a moustache."""
        p = self.points
        between = 0.4 * p[[31, 32, 33, 34, 35]] + 0.6 * p[[49, 50, 51, 52, 53]]
        return self.along(between, 0.055) * (1 - self.parts.lips).clip(0)

    @cached_property
    def spectacles(self) -> np.ndarray:
        """Where their frames may be, if an edge runs right across the bridge of the nose."""
        p = self.points
        down, across = p[30] - p[27], p[42] - p[39]
        rows, columns = np.meshgrid(np.linspace(-0.4, 0.4, 24), np.linspace(-0.16, 0.16, 8))
        where = (p[27] + rows[..., None] * down + columns[..., None] * across).astype(np.float32)
        profile = affine.sample(ratios(self.light), where)
        bar = np.abs(2 * profile[:, 3:-3] - profile[:, :-6] - profile[:, 6:])
        band = np.vstack([p[[0, 17, 19, 24, 26, 16]], p[[36, 45]] + 0.65 * down])
        wrinkles = np.abs(ratios(self.light) - blur(ratios(self.light), 2))[self.bare > 0.9]
        clearest = np.median(bar, 0).max() - _WRINKLES * np.median(np.r_[wrinkles, 0])
        worn = max(float(ramp(clearest, *_BAR)), self.sunglasses)
        return worn * self.along(band, 0.06, filled=True)

    @cached_property
    def sunglasses(self) -> float:
        """1 if even what lies just under the eyes is far darker or colder than the face."""
        p = self.points
        under = [self.along(p[lid] + 0.12 * (p[30] - p[27]), 0.04) for lid in ([40, 41], [46, 47])]
        light = max((self.light * zone).sum() / (zone.sum() + 1e-6) for zone in under)
        mirrored = min((self.mirrored * zone).sum() / (zone.sum() + 1e-6) for zone in under)
        return float(max(ramp(light / (self.complexion[0] + 1), *_LENS), ramp(mirrored, 0.5, 0.8)))

    @cached_property
    def mirrored(self) -> np.ndarray:
        """Where the colour has none of the skin's warmth, as in a lens that shows the sky."""
        own = self.complexion[1:]
        warmth = blur(self.lab[..., 1:], 1.5) @ own / (own @ own + 1)
        return ramp(warmth, *_MIRROR) * self.colourful

    @cached_property
    def beard(self) -> np.ndarray:
        """What is rough, and darker or greyer than the cheeks, from the nose down."""
        p, parts, light = self.points, self.parts, self.light
        skin = parts.face * (1 - parts.eyes - parts.teeth - parts.lips).clip(0)
        cheeks = self.along((p[[2, 31, 35, 14]] + p[[36, 39, 42, 45]]) / 2, 0.1)
        own = mean_over(self.lab, cheeks * skin, 0.3 * self.size)
        here = mean_over(self.lab, skin, 2)
        greyer = (here[..., 1:].sum(2) + 6).clip(0) / (own[..., 1:].sum(2).clip(0) + 6)
        darker = ((here[..., 0] + 5) / (own[..., 0] + 5)).clip(0, 1)
        # Shade is dark and grey too, and the face's edge is rough; whiskers fill an area.
        inland = ramp(blur(skin, 2), 0.8, 1)
        grain = (np.abs(light - cv2.medianBlur(light, 3)) / (light + 40)).clip(0, 0.02)
        rough = mean_over(grain, inland, 0.03 * self.size)
        rougher = rough / (mean_over(grain, cheeks * skin, 0.3 * self.size) + 0.0015)
        faintness = greyer * darker - 0.25 * ramp(rougher, *_BEARD_ROUGHER)
        lower_face = self.along(p[[*range(2, 15), 33]], 0.08, filled=True)
        whiskered = ramp(rough, *_BEARD_ROUGHNESS) * ramp(rougher, *_LEAST_ROUGHER)
        return ramp(faintness, *_BEARD_FAINTNESS) * whiskered * skin * lower_face
