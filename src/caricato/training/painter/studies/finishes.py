"""A study finished in a style. Lightness is CIE L*."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from caricato.core.arrays import Pixels
from caricato.geometry.blend import ramp
from caricato.training.painter.parts import Parts
from caricato.training.painter.studies.filters import blur, mean_over, mix, moved, slope
from caricato.training.painter.studies.study import Study
from caricato.training.painter.styles import Finish

# What one deviation of each of the painter's noise values does.
_PEN, _MARKS, _SHADOW, _RICHNESS, _STEPS = 0.25, 0.4, 0.2, 0.1, 0.2

_LIT, _SHADED, _DEEP = 0.65, -0.55, -1.5  # The shades at which a tone begins.
_WOBBLE = {"brush": 0.13, "wash": 0.09}  # How far a medium's marks move the border of a tone.
_BARE = {"brush": 1.5, "wash": 1.2}  # How far skin is spared a medium's marks.
_SOFTER_CREASES = {"brush": 0.35, "spray": 0.35, "wash": 0.25}
_OWN_SHADE = np.array([0.5, 1.15, 0.95], np.float32)  # A tinted line, against what it lies on.
_GLOSS, _GLOSSY = 0.8, (1.7, 3.0)  # Tones more on hair, and the shades between which they set in.
_CURLS = 1.0  # Tones.
_SHEEN_COLOUR = (1.3, 2.0)  # The a* and b* that one tone of light adds to dark hair.
_COOL_SHADE = 4.5  # The b* that one tone of shade takes from clothes.
_WARM_SHADE = 4.2  # The a* that one tone of shade adds to skin.
_RIM = 9  # Pixels.
_POOLED = 14  # How much darker the rim of a wash is.
_PAPER, _PALE = 99, 70
# From a thing's lightness to that of its drawing. Dark skin stays lighter than the lines on it.
_DRAWN_SKIN = ((8, 22, 40, 66), (15, 58, 75, 98))
_DRAWN_THINGS = ((8, 28, 55, 80), (18, 50, 78, 98))
_SOLID, _HATCHED, _DARK_HAIR = (35, 29), (66, 42), (43, 35)  # Where ink sets in, and is full.


class _Sheet(NamedTuple):
    study: Study
    parts: Parts
    finish: Finish
    marks: np.ndarray
    """The medium's, but for eyes and teeth."""


def finished(
    study: Study, parts: Parts, finish: Finish, noise: np.ndarray, paper: np.ndarray
) -> Pixels:
    """`noise` is the painter's: line, grain, contrast and colour, in deviations."""
    line, grain, contrast, colour = noise.tolist()
    varied = {
        "pen": finish.pen + _PEN * line,
        "marks": finish.marks * float(np.exp(_MARKS * grain)),
        "shadow": finish.shadow * (1 + _SHADOW * contrast),
        "steps": float(np.clip(finish.steps + _STEPS * contrast * (0 < finish.steps < 1), 0, 1)),
        "richness": finish.richness * (1 + _RICHNESS * colour),
    }
    marks = paper[..., 0] * (1 - parts.eyes - parts.teeth).clip(0)
    study = study._replace(shade=study.shade + _CURLS * study.curl * paper[..., 1])
    sheet = _Sheet(study, parts, finish.model_copy(update=varied), marks)
    lab = {"graphite": _pencilled, "nib": _inked}.get(finish.medium, _painted)(sheet)
    rgb = cv2.cvtColor(_lined(lab, sheet), cv2.COLOR_Lab2RGB)
    return (255 * rgb.clip(0, 1) + 0.5).astype(np.uint8)


def _lined(lab: np.ndarray, sheet: _Sheet) -> np.ndarray:
    study, parts, finish, marks = sheet
    detail = ramp(study.detail + 0.6 * finish.pen, -0.5, 0.6) * (0.45 + 0.55 * parts.person)
    detail *= 1 - _SOFTER_CREASES.get(finish.medium, 0) * parts.skin
    contour = ramp(study.contour + finish.pen, -0.6, 0.6)
    if finish.medium == "graphite":
        contour *= (0.92 + 0.08 * marks).clip(0, 1)
    ink = np.full_like(lab, finish.sepia)
    ink[..., 0] = np.minimum(finish.ink, 0.4 * lab[..., 0] + 0.2 * finish.ink)
    tint = lab * _OWN_SHADE - ink
    lab = mix(lab, ink + min(2.5 * finish.tinted, 1) * tint, finish.detail * detail)
    return mix(lab, ink + finish.tinted**2 * tint, contour)


def _tones(shade: np.ndarray, steps: float) -> np.ndarray:
    edge = 0.42 - 0.34 * steps
    hard = ramp(shade, _LIT - edge, _LIT + edge) - ramp(shade, _SHADED + edge, _SHADED - edge)
    hard -= 0.7 * ramp(shade, _DEEP + edge, _DEEP - edge)
    return shade + min(1.3 * steps, 1) * (hard - shade)


def _painted(sheet: _Sheet) -> np.ndarray:
    study, parts, finish, marks = sheet
    (light, a, b), skin, person = cv2.split(study.colour), parts.skin, parts.person
    wobble = _WOBBLE.get(finish.medium, 0) * finish.marks * (1 - skin)
    away = [part * (1 - moved(blur(part, 4), -_RIM, 0)) for part in (parts.face, person)]
    shade = finish.relief * study.shade + finish.rim * np.maximum(*away) + wobble * marks
    tones = _tones(shade, finish.steps)
    tones += parts.hair * _GLOSS * ramp(shade, *_GLOSSY)
    dark, bright = (-tones).clip(0), tones.clip(0)
    thin = 1.8 * (1 - person) + 0.75 * parts.clothes + 0.2 * parts.hair  # Pale hair looks old.
    # Shade takes less from dark skin, so less is given back.
    lift = finish.lift * ((light / _PALE) ** 2 if finish.lift > 0 else 1)
    light = light + finish.thinned * thin * (_PAPER - light) + lift * skin
    change = finish.sheen * bright * (1.35 - light / 110)
    change *= 1 - 0.5 * skin * (1 - light / _PALE).clip(0)  # Or it would lighten a dark complexion.
    change *= 1 - parts.hair * (1 - light / _PALE).clip(0) * 0.75  # Or black hair would turn grey.
    change -= finish.shadow * dark * (0.35 + light / 100)
    if finish.medium == "print":  # Dots lie in the shade and on the ground.
        dotted = dark.clip(0, 1) * (1 - 0.6 * skin) + 1 - person + 0.6 * parts.clothes
        change -= finish.marks * ramp(marks, 0.5, 1.2) * dotted
    else:
        change += (
            finish.marks * marks * (1.5 - _BARE.get(finish.medium, 1.2) * skin - 0.9 * parts.hair)
        )
    if finish.medium == "wash":
        change -= _POOLED * slope(blur(tones, 0.6)).clip(0, 0.4)
    warm = skin * dark * ramp(np.hypot(a, b), 3, 12)
    # Light bleaches pale skin, and makes dark skin glow.
    rich = (1 + (finish.richness - 1) * (1 - 0.65 * skin)) * (
        1 + bright * skin * (50 - light) / 200
    )
    bloom = (
        finish.blooms * marks * (1 - 0.9 * skin - 0.25 * parts.hair) * ramp(np.hypot(a, b), 2, 10)
    )
    a, b = a * rich + _WARM_SHADE * warm * light / _PALE - bloom, b * rich + warm + 0.6 * bloom
    tinted = ramp(blur(np.hypot(a, b), 8), 0.5, 3)  # A grey photo stays grey.
    sheen = parts.hair * bright * ramp(light, 55, 30) * tinted
    a, b = a + _SHEEN_COLOUR[0] * sheen, b + _SHEEN_COLOUR[1] * sheen
    b -= _COOL_SHADE * parts.clothes * dark * light / _PAPER
    return np.dstack([(light + change).clip(2, 100), a, b])


def _pencilled(sheet: _Sheet) -> np.ndarray:
    """Pale things are bare paper, and the rest is hatched."""
    study, parts, finish, marks = sheet
    tones = _tones(study.shade, finish.steps)
    things = np.interp(study.colour[..., 0], *_DRAWN_THINGS).astype(np.float32)
    tone = mix(things, _drawn_skin(sheet), parts.skin)
    tone += finish.shadow * np.minimum(tones, 0.7 * tones)
    tone = _PAPER - (_PAPER - tone).clip(0) * (0.2 + 0.8 * parts.person)
    hatching = ramp(tone, _PAPER, 72) * (1 - 0.4 * parts.skin - 0.5 * parts.hair)
    return _grey(tone + finish.marks * marks * hatching)


def _inked(sheet: _Sheet) -> np.ndarray:
    """Solid black with the lights left out, hatching for middle tones, and a wash on skin."""
    study, parts, finish, marks = sheet
    own, tones = study.colour[..., 0], _tones(study.shade, finish.steps)
    tone = own + 0.5 * finish.shadow * tones
    hatched = ramp(marks * finish.marks**0.3 + 1.3 * ramp(tone, *_HATCHED), 1.5, 2.2)
    black = np.maximum(ramp(tone, *_SOLID) * parts.person, hatched * (0.2 + 0.7 * parts.person))
    black = mix(black, ramp(own + 0.85 * finish.shadow * study.shade, *_DARK_HAIR), parts.hair)
    washed = _drawn_skin(sheet) + 1 + 0.8 * finish.shadow * tones.clip(-1, 0.5)
    return _grey(mix(_PAPER + (finish.ink - _PAPER) * black, washed, parts.skin))


def _drawn_skin(sheet: _Sheet) -> np.ndarray:
    own, parts = sheet.study.colour[..., 0], sheet.parts
    around = mean_over(own, parts.skin * (1 - parts.brows), 8)
    brows = ramp(own / (around + 1), 0.85, 0.62) * ramp(blur(parts.brows, 2), 0, 0.3)
    return mix(np.interp(own, *_DRAWN_SKIN).astype(np.float32), 0.8 * own, brows)


def _grey(light: np.ndarray) -> np.ndarray:
    return np.dstack([light.clip(2, _PAPER), 0 * light, 0 * light])
