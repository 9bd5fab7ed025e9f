"""Bringing a study back toward its photo, as an artist does who looks up at the sitter again."""

from __future__ import annotations

import numpy as np

from caricato.geometry.blend import ramp
from caricato.training.painter.studies.filters import blur, mean_over, mix, ratios
from caricato.training.painter.studies.survey import Survey

_TONE = 9  # In L*.
# The shares that come back.
_HUE, _FORMS, _HOLLOWS, _LOWER_FACE = 0.75, 0.85, 0.5, 0.95
_BROWS, _LIPS, _EYES = 0.45, 0.35, 0.25
_HEALTH = np.array([1.06, 1.1], np.float32)  # Of the photo's a* and b*.
_WHISKERS = (0.012, 0.024)  # How rough skin is where they begin, and are in full.
_COMPLEXION, _PORES = 0.13, 0.007  # The widths between which forms make a likeness.


def likened(survey: Survey, colour: np.ndarray, shade: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """With the photo's own hues, and the dimples, lids and stubble that the rules smoothed away."""
    p, parts, size, even = survey.points, survey.parts, survey.size, survey.even
    lost = mean_over(even[..., 0] - colour[..., 0] - _TONE * shade, survey.bare, _PORES * size)
    lost -= mean_over(lost, survey.bare, _COMPLEXION * size)
    lower_face = survey.along(p[[*range(3, 14), 33]], 0.1, filled=True)
    share = _FORMS + (_HOLLOWS - _FORMS) * survey.hollows + (_LOWER_FACE - _FORMS) * lower_face
    shade = shade + share * survey.bare * np.tanh(lost / (2 * _TONE)) * 2
    shade += lower_face * _whiskers(survey)
    hues = mean_over(even[..., 1:], survey.bare, 0.03 * size) * _HEALTH
    colour = np.dstack([colour[..., 0], mix(colour[..., 1:], hues, _HUE * survey.bare)])
    features = _BROWS * blur(parts.brows, 1) + _LIPS * parts.lips + _EYES * parts.eyes
    return mix(colour, even, features), shade


def _whiskers(survey: Survey) -> np.ndarray:
    """Strokes wherever the skin is rough all over: a fair beard has the skin's own colour."""
    light, inland = ratios(survey.light), ramp(blur(survey.bare * survey.parts.face, 3), 0.8, 1)
    strands = blur(light, 0.8) - blur(light, 2.2)
    rough = mean_over(np.abs(strands).clip(0, 2 * _WHISKERS[1]), inland, 0.05 * survey.size)
    return inland * ramp(rough, *_WHISKERS) * np.tanh(strands / (2 * _WHISKERS[1]))
