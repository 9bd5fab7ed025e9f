"""Skin: its shadows and lights, and the few lines that it has."""

from __future__ import annotations

import numpy as np

from caricato.core import parts
from caricato.core.lab import to_lab
from caricato.expression import eyes
from caricato.expression.sketch import oval
from caricato.geometry.blend import blur, blur_within, grown, mix, ramp
from caricato.geometry.head import halves_swapped
from caricato.vectors.colours import INK, lightness, mixed, toned
from caricato.vectors.marks import Mark, Shape
from caricato.vectors.shading import Inking, Tone, brightness, inked, toning
from caricato.vectors.sitter import FACE, Sitter
from caricato.vectors.strokes import Spacing

# The brightness at which each tone begins, and its L*, chroma and a* beside the flat skin's.
_SHADOWS = ((-2.5, -4, 1.06, 1), (-7, -9, 1.1, 2.5), (-13, -16, 1.1, 3.5), (-21, -28, 0.9, 2))
_LIGHTS = ((2.5, 4, 0.98, 0), (6.5, 8.5, 0.92, -1), (11, 14, 0.8, -1))
_STEPS = ((25, 60), (0.7, 1))  # The darker the skin's L*, the smaller its steps.
# In sizes of the face: light is evened over the first round eyes and nose, and else the second.
_FINE, _BROAD, _WHOLE = 0.012, 0.03, 0.25
_BLEMISH = (2, 5)  # A change of brightness that is evened away, and one that is kept.
_SIDE_LIGHT, _ONE_SIDED = 0.55, 0.7  # How much is kept of these.
_FLAT = 58  # The percentile of the face's light that the flat colour stands for.
_CONTRAST, _ROUNDNESS = 7.5, 5  # The usual deviation of brightness; its fall at the face's edge.
_CHEEK = (0.4, 0.26, 0.34)  # Its shares of the face's edge, the eye and the nostril.
_ROSY, _BLUSH = 24, 0.09  # The a* that it has more, and the opacity of one coat.
_CREASES = Inking(0.7, 1.75, Spacing(apart=1.8, shortest=8, pull=0.5), (0.35, 0.8))
_FEWEST_CREASES, _DEEP = 7, 0.6  # Fewer are chance and not age, unless they are this wide.
_RIMS = Inking(0.45, 0.7, Spacing(apart=1.2, shortest=5, pull=0.5), (0.45, 0.8))
_FINGERS = Inking(0.5, 0.75, Spacing(apart=1.2, shortest=4.5, pull=0.5), (0.5, 0.95))


def face(sitter: Sitter, bare: np.ndarray, rimmed: bool) -> list[Mark]:
    """`bare` is the head's skin. If it is `rimmed`, glasses will be drawn over it."""
    pen, p = sitter.pen, sitter.points
    features = sitter.chance(*parts.EYES, *parts.LIPS, parts.INNER_MOUTH, *parts.BROWS)
    known = grown(bare, -2) * (1 - ramp(grown(features, 1), 0.2, 0.5)) > 0.5
    if not known.any():
        return []
    light = brightness((sitter.lab[..., 0] + to_lab(sitter.unlit)[..., 0]) / 2)
    band = sitter.mask(p[[17, 26, 16, 14, 30, 2, 0]] - (0, 0.04 * FACE), 2)  # Where glasses sit.
    light = mix(light, grown(grown(light, pen), -pen), band) if rimmed else light
    near = sitter.mask(p[[36, 37, 27, 44, 45, 46, 28, 35, 33, 31, 28, 41]], 0.035 * FACE)
    marks: list[Mark] = []
    if sitter.coloured:
        relief = _relief(sitter, light, known, near) - _ROUNDNESS * (1 - blur(bare, 0.04 * FACE))
        marks += toning(relief, grown(bare, 2 * pen), _tones(sitter), pen)
        marks += _blush(sitter)
    clear = grown(known * np.float32(1), -0.03 * FACE) * ramp(grown(near, 0.04 * FACE), 0.3, 0.05)
    creases = inked(light, clear, _CREASES, pen, mixed(sitter.crease, sitter.skin, 0.2))
    deep = [crease for crease in creases if crease.widths.max() > _DEEP * pen]
    marks += creases if len(creases) >= _FEWEST_CREASES else deep
    if not rimmed and eyes.glasses(sitter.level) > 0.3:  # Of thin rims, what shows is traced.
        band *= ramp(grown(features, pen), 0.5, 0.2)
        marks += inked(light, band, _RIMS, pen, sitter.crease)
    return marks


def _blush(sitter: Sitter) -> list[Mark]:
    """Faint ovals within each other on each cheek, since flat skin would look drained."""
    p, colour = sitter.points, toned(sitter.skin, -8, 1, _ROSY * sitter.level.colourful)
    cheeks = np.array(_CHEEK) @ p[np.array([(2, 41, 31), (14, 46, 35)])]
    widths = np.linalg.norm(p[[2, 14]] - p[[31, 35]], axis=1)
    return [
        Shape(
            [
                oval(at, share * width, 0.7 * share * width)
                for at, width in zip(cheeks, widths, strict=True)
            ],
            colour,
            _BLUSH,
        )
        for share in (0.8, 0.62, 0.44)
    ]


def _relief(sitter: Sitter, light: np.ndarray, known: np.ndarray, near: np.ndarray) -> np.ndarray:
    """The `known` skin's light beside the flat colour's, evened least where it is `near`."""
    middle = known & (sitter.mask(sitter.points[[17, 26, 13, 8, 3]]) > 0.5)
    middle = middle if middle.any() else known
    fine, broad, whole = (blur_within(light, known, own * FACE) for own in (_FINE, _BROAD, _WHOLE))
    detail = np.maximum(ramp(near, 0.05, 0.5), ramp(blur(np.abs(fine - broad), 3), *_BLEMISH))
    relief = mix(broad, fine, detail) - (1 - _SIDE_LIGHT) * whole
    facing = ramp(abs(sitter.turn), 0.3, 0.1)
    relief += (1 - _ONE_SIDED) * facing * (halves_swapped(relief, sitter.points) - relief)
    relief -= np.percentile(relief[middle], _FLAT)
    return relief * np.clip((_CONTRAST / (relief[middle].std() + 1e-3)) ** 0.45, 0.7, 1.12)


def limbs(
    sitter: Sitter, lab: np.ndarray, bare: np.ndarray, pen: float, lined: np.ndarray | int = 1
) -> list[Mark]:
    """The tones of `bare` skin that is no face, and where it is `lined`, its fingers and folds."""
    if not bare.any():
        return []
    light, on_skin = brightness(lab[..., 0]), bare * np.float32(1)
    fine, broad = (blur_within(light, bare, own * pen) for own in (0.6, 2.2))
    soft = mix(broad, fine, ramp(blur(np.abs(fine - broad), pen), 2, 4))
    relief = 0.8 * (soft - blur_within(soft, bare, 10 * pen)) + 1
    tones = toning(relief, grown(on_skin, pen), _tones(sitter)[:5] if sitter.coloured else [], pen)
    within, ink = grown(on_skin, -0.5 * pen) * lined, mixed(sitter.crease, INK, 0.4)
    return [*tones, *inked(light, within, _FINGERS, pen, ink)]


def _tones(sitter: Sitter) -> list[Tone]:
    step = np.interp(lightness(sitter.skin), *_STEPS)
    return [
        Tone(beyond, toned(sitter.skin, step * lighter, richer, sitter.level.colourful * redder))
        for beyond, lighter, richer, redder in (*_SHADOWS, *_LIGHTS)
    ]
