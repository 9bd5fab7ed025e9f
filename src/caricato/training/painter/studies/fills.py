"""The Lab colour and the shade of skin, clothes and ground. Shade is counted in tones."""

from __future__ import annotations

import cv2
import numpy as np

from caricato.geometry import affine
from caricato.geometry.blend import ramp
from caricato.training.painter.studies.filters import (
    blur,
    flattened,
    gradient,
    mean_over,
    mix,
    moved,
    slope,
)
from caricato.training.painter.studies.survey import Survey

# Curves are the photo's values, and then the study's. Blacks are lifted so that lines show.
_CLOTH_LIGHT, _CLOTH_RICHNESS = ((0, 20, 55, 85, 100), (15, 28, 61, 90, 97)), 1.15
_GROUND_LIGHT = ((0, 100), (24, 97))
_FOLD, _PATTERN = 13, (9, 20)  # Lab differences that are mere shade, and that keep their colour.

_SKIN_LIGHT = ((0, 100), (-0.5, 103))  # It gives back what shading takes.
_SKIN_CHROMA = ((0, 3, 9, 15, 25, 50), (0, 3, 15, 22, 26, 30))
_MOST_CHROMA = ((0, 55, 70, 100), (8.5, 32, 30, 9))  # At each L*.
_WARM_HUE, _WARMING = np.radians(53), 0.55
_BLUSH = np.array([-5.5, 8.5, 0.3], np.float32) / 70  # For each L* of the complexion.
_TOO_DARK, _TOO_TINTED = (0.55, 0.35), (0.55, 0.85)  # To be skin.
_SHADOW_TINT = (1.5, 1.0)
_BROAD_FORMS, _CLOSE_FORMS = 0.045, 0.012
_DEEPEST, _MODELLING = 1.9, 4.2
_UNDER_CHIN, _UNDER_HAIR, _ROUNDING = 0.9, 0.6, 0.6


def things(survey: Survey) -> tuple[np.ndarray, np.ndarray]:
    """Clothes in a few folds, and a ground that is broader and quieter still."""
    person, near = survey.parts.person, cv2.medianBlur(survey.broad.combed(survey.even), 5)
    half = cv2.resize(near, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    flat = cv2.resize(flattened(half, _FOLD, 3), person.shape[::-1], interpolation=cv2.INTER_CUBIC)
    cloth = _crisp(mix(flat, near, ramp(np.linalg.norm(near - flat, axis=2), *_PATTERN)))
    shade = blur((near[..., 0] - flat[..., 0]) / (1 + 0.03 * flat[..., 0]), 1).clip(-1.3, 1.2)
    shade -= 1.1 * ramp(moved(blur(person, 5), -5, 1), 0.9, 0.4)  # The side away from the light.
    ground = mix(mean_over(flat, 1 - person, 12), cloth, 0.7 * (1 - blur(person, 3)))
    ground[..., 0] = np.interp(ground[..., 0], *_GROUND_LIGHT)
    cloth[..., 0] = np.interp(cloth[..., 0], *_CLOTH_LIGHT)
    cloth[..., 1:] *= _CLOTH_RICHNESS
    return mix(ground, cloth, person), shade * person


def skin(survey: Survey) -> tuple[np.ndarray, np.ndarray]:
    """One warm colour of the photo's own lightness, modelled by the largest forms alone."""
    parts, size, bare = survey.parts, survey.size, survey.bare * (1 - survey.beard)
    light = np.ascontiguousarray(survey.even[..., 0])
    lit = bare * ramp(light / (mean_over(light, bare, 0.2 * size) + 1), 0.7, 1.05)
    local = mean_over(survey.even, lit * (0.3 + 0.7 * parts.face), 0.27 * size)

    # What lies on the face is labelled skin too, but is far darker or of another colour.
    combed, chroma = survey.fine.combed(survey.even), np.hypot(local[..., 1], local[..., 2])
    ratio = (combed[..., 0] + 8) / (local[..., 0] + 8)
    tint = np.linalg.norm(blur(combed[..., 1:] - local[..., 1:], 1.5), axis=2) / (chroma + 12)
    tinted = ramp(tint, *_TOO_TINTED) * ramp(ratio, 1.12, 1)  # Glare is skin all the same,
    hue = np.arctan2(combed[..., 2], combed[..., 1])
    tinted *= 1 - ramp(np.cos(hue - _WARM_HUE), 0.9, 0.96) * ramp(
        combed[..., 1] - local[..., 1], 0, 4
    )  # as is a flush.
    other = np.maximum(ramp(ratio, *_TOO_DARK) * (0.25 + 0.5 * parts.face), tinted)
    other *= 1 - ramp(blur(parts.brows + parts.eyes, 0.02 * size), 0.02, 0.2)
    shade = _modelled(survey, ratio, bare * (1 - other))
    own = _warmed(survey, local, chroma)
    # Deep shadow on skin is told from a thing on it by nothing but its hue.
    shadow = ramp(tint * (chroma + 12) / (chroma + 4), *_SHADOW_TINT) * ramp(ratio, 1, 0.7)
    hue = mix(combed[..., 1:], own[..., 1:] * np.sqrt(ratio.clip(0, 1))[..., None], 0.8 * shadow)
    return mix(own, np.dstack([combed[..., 0], hue]), other), shade * (1 - other)


def _warmed(survey: Survey, local: np.ndarray, chroma: np.ndarray) -> np.ndarray:
    light, hue = local[..., 0], np.arctan2(local[..., 2], local[..., 1])
    hue += _WARMING * np.sin(_WARM_HUE - hue)
    rich = np.minimum(np.interp(chroma, *_SKIN_CHROMA), np.interp(light, *_MOST_CHROMA))
    colour = np.dstack([np.interp(light, *_SKIN_LIGHT), rich * np.cos(hue), rich * np.sin(hue)])
    glow = survey.on_cheeks((0.42, 0.28, 0.3), 0.11) + 0.6 * survey.spot(survey.points[30], 0.055)
    glow *= survey.parts.face * survey.colourful * survey.complexion[0]
    return (colour + glow[..., None] * _BLUSH).astype(np.float32)


def _modelled(survey: Survey, ratio: np.ndarray, bare: np.ndarray) -> np.ndarray:
    """Closely on the nose, the smile, ears and hands, and broadly elsewhere."""
    p, size, face = survey.points, survey.size, survey.parts.face
    nose = 0.95 * survey.along(p[[27, 31, 33, 35]], 0.12, filled=True)
    smile = 0.75 * survey.along(p[[31, 48, 57, 54, 35]], 0.2, filled=True)
    closeness = np.max([0.5 - 0.55 * survey.hollows, nose, smile, 1 - face], 0)
    broad, close = (mean_over(ratio, bare, width * size) for width in (_BROAD_FORMS, _CLOSE_FORMS))
    shade = 0.1 + _DEEPEST * np.tanh(_MODELLING * (mix(broad, close, closeness) - 1))

    # An artist's own light, from the upper left, whatever the photo's was.
    tip = survey.spot(0.75 * p[30] + 0.25 * p[29], 0.028)
    shade += face * (1.5 * tip + 0.75 * survey.on_cheeks((0.3, 0.45, 0.25), 0.07) + _glow(survey))
    shade -= _UNDER_CHIN * moved(blur(face, 0.015 * size), 0.01 * size, 0.1 * size) * (1 - face)
    shade -= _UNDER_HAIR * moved(blur(survey.parts.hair, 0.02 * size), 0.02 * size, 0.035 * size)
    shade -= _ROUNDING * face * ramp(moved(blur(face, 0.07 * size), -0.03 * size, 0), 0.97, 0.5)
    return np.maximum(shade, -2)


def _glow(survey: Survey) -> np.ndarray:
    """On the forehead, down the nose, on the chin, and in the sockets, which photos make dark."""
    p = survey.points
    forehead = 0.9 * survey.spot(0.3 * p[21] + 0.25 * p[22] + 0.45 * p[70], 0.14)
    sockets = 0.45 * survey.on_cheeks((0.05, 0.85, 0.1), 0.07)
    chin = 0.6 * survey.spot(0.55 * p[8] + 0.45 * p[57], 0.09)
    return forehead + sockets + chin + 0.4 * survey.along(p[[27, 29]], 0.05)


def _crisp(lab: np.ndarray) -> np.ndarray:
    """Soft borders between colours made hard: each side takes the colour from further within it."""
    grid = affine.grid(*lab.shape[1::-1])
    for _ in range(2):
        steep = blur(slope(lab), 1.2)
        lab = affine.sample(lab, grid - 5 * gradient(steep) / (steep[..., None] + 1.2))
    return blur(lab, 0.6)
