"""A study's lines. Each map says how far inside a line a pixel is, and is negative outside."""

from __future__ import annotations

import cv2
import numpy as np

from caricato.geometry.blend import ramp
from caricato.training.painter.studies.filters import (
    blur,
    depth,
    gradient,
    mean_over,
    mix,
    ratios,
    slope,
)
from caricato.training.painter.studies.survey import Survey

# How deep a valley of lightness must be to get a line.
_CONTOUR, _CREASE, _FOLD, _LOCK = 0.06, 0.025, 0.022, 0.55
# How readily a crease is drawn in each place. Lines on the open face would add age.
_NOSE, _BRIDGE, _SMILE, _LID, _FRAMES, _OPEN_FACE = 0.55, 0.2, 0.5, 0.7, 0.75, 0.1
_EAR, _BODY, _FINGERS = 1.2, 0.55, 0.33
_OUTLINE, _JAW, _HEM = 0.75, 0.85, 0.4  # Half widths, in pixels.
_BUSY, _UPPER_LIP = 0.013, 0.85
_SHORTEST = 10  # Pixels. A shorter mark would read as a blemish.
_AWAY = np.array([0.6, 0.8], np.float32)  # From the light.


def lines_of(survey: Survey, locks: np.ndarray) -> tuple[list[np.ndarray], list[np.ndarray]]:
    """The main lines and the lesser ones."""
    parts, bare, beard = survey.parts, survey.bare, survey.beard
    creases = survey.fine.valleys(ratios(blur(survey.light, 0.9)), 2.2)
    creases *= 1 - (parts.eyes + parts.teeth + parts.brows).clip(0, 1)
    # On a face full of creases only the deepest are drawn, and stubble draws none.
    open_face = bare * parts.face * (1 - survey.spectacles)
    busy = mean_over(np.abs(creases), open_face, 0.1 * survey.size) / _BUSY
    creases /= mix(np.ones_like(busy), np.maximum(busy, 1), parts.skin * (1 - survey.spectacles))
    creases *= 1 - _UPPER_LIP * survey.upper_lip
    firm, telling = (
        np.maximum(zones * parts.skin * (1 - 0.6 * beard), _FRAMES * survey.spectacles)
        for zones in _telling(survey, creases)
    )
    even = blur(ratios(blur(np.ascontiguousarray(survey.even[..., 0]), 0.8)), 0.7)
    folds = survey.broad.combed(survey.fine.valleys(even, 2.4))
    # A border gets a line only where the photo shows one, so a wrong map draws nothing.
    seen = blur(ramp(blur(slope(blur(survey.lab, 1)), 1.5), 0.6, 2.2), 2)
    # The pen bears down on the side that faces away from the light.
    weight = 0.2 * (survey.size / 140 - 1) - 5 * gradient(blur(parts.person, 4)) @ _AWAY
    main = [
        _pen(
            creases * np.maximum(firm, _FINGERS * (1 - parts.face) * bare * (1 - beard)), _CONTOUR
        ),
        _OUTLINE + weight - np.abs(depth(parts.person) - 0.3) - 3 * ramp(seen, 0.8, 0.3),
        _HEM - np.abs(depth(parts.clothes)) - 3 * ramp(seen, 0.9, 0.3),
        (_JAW + 2) * survey.along(survey.points[1:16], 0.22) - 2 - np.abs(depth(parts.face)),
    ]
    elsewhere = bare * (_BODY + (_OPEN_FACE - _BODY) * parts.face)
    lesser = [
        _pen(creases * np.maximum(telling, elsewhere), _CREASE),
        _pen(folds * (parts.clothes + 0.35 * (1 - parts.person)), _FOLD),
        _pen(locks * (parts.hair + 0.7 * beard), _LOCK) - 0.15,
        _HEM - np.abs(depth(parts.hair)) - 2 * ramp(seen, 0.9, 0.3),
    ]
    return main, lesser


def _telling(survey: Survey, creases: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How readily a crease gets a main line, and a lesser one.

    Only nostrils, lips and shut eyes get a main one. Across a nose or a cheek it would be a slash.
    """

    def surely(zone: np.ndarray) -> np.ndarray:
        """Its clearest creases are drawn, however flat the light."""
        clearest = np.percentile(creases[zone >= 0.6 * zone.max()], 88)
        return zone * float(np.clip(_CONTOUR / max(clearest, 1e-3), 1, 4))

    p = survey.points
    across = 0.2 * (p[35] - p[31])
    nose = np.array([p[31] - across, p[33], p[35] + across, p[30]])
    nostrils = surely(survey.along(np.vstack([nose[0], p[31:36], nose[2]]), 0.085))
    lips = surely(survey.along(p[[48, 60, 61, 62, 63, 64, 54]], 0.08))
    firm = np.max([nostrils, lips, *(survey.along(eye, 0.035) for eye in (p[36:40], p[42:46]))], 0)
    zones = [
        firm,
        _NOSE * surely(survey.along(nose, 0.15, filled=True)),
        _BRIDGE * survey.along(p[[28, 30]], 0.16),
        _EAR * survey.ears,
    ]
    for wing, corner in ((31, 48), (35, 54)):
        zones.append(_SMILE * survey.along(p[[wing, corner]] + 0.3 * (p[corner] - p[62]), 0.13))
    for lid, brow in ((p[36:40], p[18:22]), (p[42:46], p[22:26])):
        zones.append(_LID * survey.along(0.72 * lid + 0.28 * brow, 0.05))
    return firm, np.max(zones, 0)


def _pen(strength: np.ndarray, least: float) -> np.ndarray:
    """Lines where `strength` passes `least`: they taper where it fails, and never grow fat."""
    strength = blur(strength, 0.6)
    peak = cv2.dilate(strength, np.ones((5, 5), np.uint8))
    inside = 1.25 * (strength - np.maximum(least, 0.5 * peak)) / np.maximum(least, 0.6 * peak)
    _, marks, boxes, _ = cv2.connectedComponentsWithStats((inside > -0.45).view(np.uint8))
    short = np.hypot(boxes[:, 2], boxes[:, 3]) < _SHORTEST
    return np.where(short[marks], -1, inside).clip(-4, 2)
