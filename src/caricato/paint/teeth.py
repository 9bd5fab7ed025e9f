"""Making one band of a smile's teeth. The painter closes only narrow gaps between them."""

from __future__ import annotations

from collections.abc import Iterable

import cv2
import numpy as np

from caricato.core import landmarks, parts
from caricato.core.arrays import Pixels
from caricato.faces.face import Face
from caricato.geometry import affine, head
from caricato.geometry.blend import mix, ramp
from caricato.geometry.view import View

_SMILING = (0.05, 0.3)  # How far the mouth is open. Past that, a tongue would be whitened.
_ROWS = 6  # From lip to lip.
_WHITEST = 85  # The percentile of a row that stands for its teeth.
_NEARLY = 0.82  # Of their light. So teeth that are whole keep the hints between them.
_SHARE, _CORNERS = 0.9, (0.95, 0.6)  # It fades out toward the corners, which are at 1.


def join_teeth(photo: Pixels, faces: Iterable[Face]) -> None:
    """In place: each place between the lips gets nearly the light of its row's teeth."""
    for face in faces:
        if face.in_profile or not _SMILING[0] < head.mouth_opening(face.dense) < _SMILING[1]:
            continue
        window, at = View.whole(photo).window(face.dense[landmarks.LIPS])
        where = window.grid()
        x, y = cv2.split(cv2.transform(where, face.upright))
        p = affine.apply(face.upright, face.dense)
        upper, lower = (
            np.interp(x, *p[lip].T) for lip in ([60, 61, 62, 63, 64], [60, 67, 66, 65, 64])
        )
        rows = ((y - upper) / (lower - upper).clip(1e-3) * _ROWS).clip(0, _ROWS - 1).astype(int)
        inside = face.chance_at([parts.INNER_MOUTH], where)
        colours, teeth = photo[at], np.zeros((_ROWS, photo.shape[2]), np.uint8)
        for row in np.unique(rows[inside > 0.5]):
            own = colours[(rows == row) & (inside > 0.5)]
            teeth[row] = _NEARLY * np.percentile(own, _WHITEST, 0)
        along = np.abs(2 * x - float(p[[60, 64], 0].sum())) / max(
            float(np.ptp(p[[60, 64], 0])), 0.01
        )
        share = _SHARE * ramp(inside, 0.3, 0.7) * ramp(along, *_CORNERS)
        photo[at] = mix(colours, np.maximum(colours, teeth[rows]), share)
