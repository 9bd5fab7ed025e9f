"""Eyes, brows, lips, teeth and spectacles, drawn anew over a study's Lab colours."""

from __future__ import annotations

import cv2
import numpy as np

from caricato.core import landmarks
from caricato.geometry import affine
from caricato.geometry.blend import ramp
from caricato.training.painter.studies.filters import blur, depth, gradient, mean_over, mix
from caricato.training.painter.studies.survey import Survey

_WHITE, _BLACK, _GLINT, _THROAT = np.array([(96, 0, 2), (6, 1, 1), (100, 0, 0), (20, 26, 12)], "f4")
_LIP, _LID_SHADOW, _IRIS_GLOW = np.array([(-2, 6, 2), (20, -3, -1), (1, 0.1, 0.2)], "f4")  # Added.
_BROW, _IRIS_RICHNESS = np.array([(0.76, 1.05, 1.05), (1.0, 1.8, 1.9)], "f4")  # Factors.
_IRIS, _UPPER_LID = 0.255, 0.075  # A radius and a half width, as shares of the eye's width.
_PUPIL, _CATCHLIGHT = 0.47, 0.25  # Radii, as shares of the iris's.
_CATCHLIGHT_AT = np.array([-0.3, -0.2], np.float32)
_WHITE_SEEN = (0.1, 0.18)  # An eye's contrast: none when it is shut.
_TOOTH_GAP, _TOOTH_PALENESS, _TOOTH_HINTS = 0.055, (0.2, 0.68), 3.5
_DULLEST_TEETH = (
    0.88  # Against the complexion. Where no teeth show, a tongue must not pass for them.
)
_TOOTH_SHADE = np.array([13, -2, -3], np.float32)
_FRAME = (4, 9)  # Its Lab difference from the skin around.
_NO_LINE = -4
# On dark skin, rosy lips and pure whites would recall minstrel make-up.
_ROSY, _MOST_CONTRAST = (42, 62), 49  # A complexion's L*; and how far whites may lie above it.
_GLOSS, _RECAST = 0.22, 0.8


def frames(survey: Survey, colour: np.ndarray) -> np.ndarray:
    apart = survey.fine.combed(survey.lab - cv2.medianBlur(blur(survey.lab, 1.5), 5))
    found = ramp(np.linalg.norm(apart, axis=2), *_FRAME) * survey.spectacles
    lens = ramp(blur(survey.light, 1) / (survey.complexion[0] + 1), 0.72, 0.58)
    lens = np.maximum(lens, survey.mirrored)
    colour = mix(colour, survey.fine.combed(survey.lab), found)
    dark = mean_over(survey.lab, lens * survey.spectacles, 0.015 * survey.size)
    return mix(colour, dark, lens * survey.spectacles * survey.sunglasses)


def lips(survey: Survey, colour: np.ndarray) -> np.ndarray:
    mask = survey.parts.lips
    own = mean_over(survey.lab, mask**2, 0.05 * survey.size)
    # They take the change of hue that the skin round them has had, and lipstick is not enriched.
    own[..., 1:] += (
        _RECAST * mean_over(colour - survey.lab, survey.bare, 0.1 * survey.size)[..., 1:]
    )
    own += _LIP * survey.colourful * float(ramp(survey.complexion[0], *_ROSY))
    own[..., 0] += 0.9 * (mean_over(survey.light, mask**2, 1.2) - own[..., 0])
    p = survey.points
    gloss = survey.along(0.5 * p[[58, 57]] + 0.5 * p[[67, 66]], 0.016)
    own[..., 0] += _GLOSS * gloss * own[..., 0]
    return mix(colour, own, 0.9 * mask)


def brows(survey: Survey, colour: np.ndarray) -> np.ndarray:
    """One clean shape each, as dark as the brow's own hairs."""
    mask, size = survey.parts.brows, survey.size
    around = mean_over(survey.light, survey.parts.skin * (1 - mask), 0.08 * size)
    hairs = mask * ramp(survey.light / (around + 1), 1.05, 0.6)
    shape = ramp(blur(0.62 * mask + 0.5 * hairs, 0.009 * size), 0.48, 0.68)
    return mix(colour, mean_over(survey.lab, hairs**2, 0.08 * size) * _BROW, 0.92 * shape)


def mouth(survey: Survey, colour: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The teeth as one white band, and the line around them."""
    mask, size = survey.parts.teeth, survey.size
    if mask.max() < 0.5:
        return colour, np.full_like(mask, _NO_LINE)
    pale = survey.light - 0.9 * survey.lab[..., 1].clip(0)  # Gums and tongue are red.
    gap = np.ones((1, int(_TOOTH_GAP * size) | 1), np.uint8)
    band = mean_over(cv2.morphologyEx(pale, cv2.MORPH_CLOSE, gap), mask, 0.007 * size)
    palest = max(np.percentile(band[mask >= 0.5], 90), _DULLEST_TEETH * survey.complexion[0], 1)
    # Flat white would be a blob: the band turns into shade, and its teeth are just hinted at.
    turning = ramp(blur(band * mask, 0.025 * size) / palest, 0.8, 0.2)
    hints = ((band - blur(pale, 0.6)) / palest).clip(0, 0.5)
    white = _white(survey) - (turning + _TOOTH_HINTS * hints)[..., None] * _TOOTH_SHADE
    inside = mix(0.6 * survey.even + 0.45 * _THROAT, white, ramp(band / palest, *_TOOTH_PALENESS))
    opened = ramp(blur(mask, 0.03 * size), 0.08, 0.3)
    return mix(colour, inside, mask), 1.3 * opened - 1 - np.abs(depth(mask) + 0.7)


def eyes(survey: Survey, colour: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Clean whites, a round iris with a catchlight, and an upper lid that swells outward."""
    p, line = survey.points, np.full_like(survey.light, _NO_LINE)
    down = ((p[8] - p[27]) / np.linalg.norm(p[8] - p[27])).astype(np.float32)
    for ring, outer, inner in ((landmarks.LEFT_EYE, 36, 39), (landmarks.RIGHT_EYE, 45, 42)):
        width = float(np.linalg.norm(p[outer] - p[inner]))
        offset = (survey.fine.grid - p[ring].mean(0)).astype(np.float32)
        eye = survey.parts.eyes * (np.linalg.norm(offset, axis=2) < 0.8 * width)
        if (eye > 0.5).sum() < 6:
            continue
        dark, light = np.percentile(survey.light[eye > 0.5], (8, 95))
        seen = float(ramp((light - dark) / (survey.complexion[0] + 10), *_WHITE_SEEN))
        seen *= 1 - survey.sunglasses
        colour = mix(colour, _eyeball(survey, eye, width), seen * eye)
        outward = (offset @ ((p[outer] - p[inner]) / width**2).astype(np.float32)).clip(-0.6, 0.6)
        upper = ramp(gradient(blur(eye, 2)) @ down, -0.02, 0.04)
        swell = _UPPER_LID * width * (1 + 1.2 * outward) + 0.1
        half = mix(0.9 * np.minimum(outward, 0.5) - 0.35, swell, upper)
        line = np.maximum(line, half - np.abs(depth(eye) + 0.7 * half + 0.6) - 3 * (1 - seen))
    return colour, line


def _white(survey: Survey) -> np.ndarray:
    return np.r_[min(_WHITE[0], survey.complexion[0] + _MOST_CONTRAST), _WHITE[1:]].astype("f4")


def _eyeball(survey: Survey, eye: np.ndarray, width: float) -> np.ndarray:
    radius, grid = _IRIS * max(width, 0.18 * survey.size), survey.fine.grid
    # The iris is the darkest disc clear of the lashes.
    inward = blur(eye, 0.5 * radius)
    core = eye * ramp(inward / inward.max(), 0.5, 0.9)
    pale = survey.light - 0.5 * survey.lab[..., 1]
    darkness = blur((np.percentile(pale[eye > 0.5], 85) - pale).clip(0) * core, 0.6 * radius)
    centre = _mean(grid, (darkness - 0.7 * darkness.max()).clip(0))
    offset = (grid - centre) / radius + np.array([0, 0.12], np.float32)
    away, soft = np.linalg.norm(offset, axis=2), 0.7 / radius

    # Light comes in from above, so the lid casts a shadow and the iris glows at its foot.
    iris = _mean(survey.lab, core * (away > 0.4) * (away < 0.9)) * _IRIS_RICHNESS
    iris = iris + (3 + 15 * offset[..., 1:].clip(-1, 1)) * _IRIS_GLOW
    under_lid = 1 - affine.sample(blur(eye, 1), grid - np.array([0, 0.45 * radius], np.float32))
    white = _white(survey) - under_lid[..., None] * _LID_SHADOW
    ball = mix(white, iris, ramp(away - 1, soft, -soft))
    rim, pupil = 0.6 * ramp(np.abs(away - 0.92), 0.25, 0), ramp(away - _PUPIL, soft, -soft)
    glint = ramp(np.linalg.norm(offset - _CATCHLIGHT_AT, axis=2) - _CATCHLIGHT, soft, -soft)
    return mix(mix(ball, _BLACK, np.maximum(rim, pupil)), _GLINT, glint)


def _mean(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    weights = weights[..., None] + 1e-9
    return (values * weights).sum((0, 1)) / weights.sum()
