"""A study's hair and beard: one colour, in locks or in curls."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from caricato.geometry.blend import ramp
from caricato.training.painter.studies.filters import blur, gradient, mean_over, mix, ratios
from caricato.training.painter.studies.survey import Survey

_LIGHT, _RICHNESS = ((0, 20, 45, 70, 100), (9, 19, 49, 77, 97)), 1.35  # The photo's, the study's.
_BREADTH = 22  # Pixels over which hair has one colour.
_GLARE = 3.2  # How much less say a place has in that colour for being lighter than the rest.
_DYED = (11, 22)  # A difference of hue that is a ribbon's or a hat's, and is kept.
_WARMTH = np.array([0, 1.4, 1.2], np.float32)  # Dark hair is never a dead grey.
_SHEEN, _PARTINGS, _GLOSS = 1.1, 1.0, 1.7
_SKIN_IN_BEARD = 0.25
_TANGLED = (0.255, 0.2)  # How far strands agree in direction where curls begin, and are in full.
_MOSTLY = (0.5, 0.65)  # A patch of curls on a straight head would be a fault.
_ROUGH = (0.012, 0.024)  # Smooth hair in a dim photo has no direction either.


class Hair(NamedTuple):
    colour: np.ndarray
    shade: np.ndarray
    partings: np.ndarray
    """Between locks, as clear in any hair."""
    curl: np.ndarray


def hair_of(survey: Survey, skin: np.ndarray) -> Hair:
    """`skin` is the study's colour of it."""
    flow, mask = survey.broad, survey.parts.hair + survey.beard
    light = ratios(mean_over(survey.light, mask**2, 0.9))
    masses = flow.combed(blur(light, 1.2)) - mean_over(light, mask**2, 12)
    masses /= np.sqrt(mean_over(masses**2, mask, 12)) + 0.04
    locks = flow.combed(flow.valleys(light, 2.2))
    locks /= 1.2 * np.sqrt(mean_over(locks**2, mask, 6)) + 0.006
    curl = _curl(survey)
    locks *= 1 - curl
    shade = _SHEEN * (1 - 0.6 * curl) * masses - _PARTINGS * locks
    # An artist's gloss: where a mass catches the light, its ridges get a stroke each.
    ridges = ramp(-locks, 0.15, 0.8) * ramp(blur(masses, 3), -0.25, 0.6)
    shade = (shade + _GLOSS * ridges * survey.parts.hair).clip(-2, 3.6)
    return Hair(_with_beard(survey, _colour(survey, light), skin), shade, locks, curl)


def _colour(survey: Survey, light: np.ndarray) -> np.ndarray:
    """Lamps and the room behind make hair look pale, so its darker places tell its colour."""
    lab, mask = survey.lab, survey.parts.hair**2
    say = mask * np.exp(-_GLARE * (light - mean_over(light, mask, _BREADTH)).clip(-0.1, 1))
    own, strands = mean_over(lab, say, _BREADTH), mean_over(survey.broad.combed(lab), mask, 2)
    dyed = ramp(np.linalg.norm((strands - own)[..., 1:], axis=2), *_DYED)
    colour = mix(own, strands, mask * (0.16 + 0.6 * dyed))
    colour += _WARMTH * (ramp(own[..., 0], 45, 25) * survey.colourful)[..., None]
    colour[..., 0] = np.interp(colour[..., 0], *_LIGHT)
    colour[..., 1:] *= _RICHNESS
    return colour


def _with_beard(survey: Survey, colour: np.ndarray, skin: np.ndarray) -> np.ndarray:
    """It takes some of the skin's hue, beside which the photo's own would look green."""
    beard = mean_over(survey.lab, survey.beard, 3)
    depth = (beard[..., :1] / (skin[..., :1] + 1)).clip(max=1)
    beard[..., 1:] += _SKIN_IN_BEARD * (depth * skin[..., 1:] - beard[..., 1:])
    return mix(colour, beard, ramp(survey.beard, 0, 0.2))


def _curl(survey: Survey) -> np.ndarray:
    light, inland = ratios(survey.light), ramp(blur(survey.parts.hair, 3), 0.75, 1)
    dx, dy = np.moveaxis(gradient(blur(light, 0.7) - blur(light, 3)), 2, 0)
    steepness = np.hypot(dx, dy)
    say = inland / (steepness + 0.01)
    doubled = [blur(x * say, 5) for x in (dx * dx - dy * dy, 2 * dx * dy, steepness**2)]
    agreement = mean_over(np.hypot(*doubled[:2]) / (doubled[2] + 1e-5), inland, 16)
    rough = ramp(mean_over(steepness, inland, 16), *_ROUGH)
    curl = ramp(agreement, *_TANGLED) * rough * survey.parts.hair
    return curl * ramp(curl.sum() / (survey.parts.hair.sum() + 1), *_MOSTLY)
