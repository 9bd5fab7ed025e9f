"""Evening out the shade, glare and colour of the light on a small copy of a face.

A cell has a level, from 0 to 1, and a tint: its RGB over that level, less 1. Shade leaves a tint
as it is. Tints are 3 × height × width.
"""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from caricato.core.arrays import Points
from caricato.geometry import affine, head
from caricato.geometry.blend import blur, ramp
from caricato.geometry.box import Box

# Lengths are in sizes of the face, and differences of light in logarithms.
REACH = 0.6
"""Beyond the face, over which ears and neck return to their own light."""
_BROAD, _CLOSE = 0.17, 0.03
_LIT, _HARD = (75, 90), (0.15, 0.4)  # Percentiles of a face's broad light; and ranges of it.
_MODELLING, _EVENING = 0.06, 0.85  # The broad shade that is left, and the share of more that goes.
_FORMS, _SOFTENING = 0.12, 0.6  # The same for close shadows.
_SHEEN, _MOST_SHEEN, _TAMING = 0.08, 0.18, 0.7  # And for glare; the first is a level.
_MATTE = 95  # The percentile of a face's light past which it is no sign of the light around.
_SUNLIT = 0.72  # A level that only the sun gives a part of a face.
# The sky's light leaves skin in shade grey. Where it is rich, it is dark of itself, and is lifted
# less over its middle light.
_WARMTH, _MOST_LIFT = (0.65, 0.95), (0.5, 0.12)
_MOST_RESTORED = 0.015
_ONE_COLOUR = 0.7  # The share of a face's broad differences of colour that goes.
_NOT_SKIN = (0.2, 0.35)  # Of the face's light: dark glasses, and skin in deep shade.
_ABOVE = 0.28  # The reach of the cheeks' light over the chin.
_BEARD = (0.75, 0.92)  # Of the light of the cheeks above: a beard, and a bare chin.
_PINK, _IN_THE_SUN = (0.1, 0.18), (1.15, 1.35)
_GREY = (0.3, 0.75)  # Of the skin's own tint: white hair, and skin.


class Evening(NamedTuple):
    gain: np.ndarray
    """As a logarithm."""
    shift: np.ndarray
    """Of the tint."""
    alike: np.ndarray
    """How far each cell has the colour of skin, or ought to."""
    tint: np.ndarray
    """Of the skin as a whole."""
    level: float
    """Of the skin, once it is even."""


def evened(level: np.ndarray, tint: np.ndarray, bare: np.ndarray, points: Points) -> Evening:
    """`bare` is the chance of the face's skin, and `points` its dense landmarks in cells."""
    size, frame = Box.around(points).size, head.face_frame(points)
    x, y = cv2.split(affine.grid(level.shape[1], level.shape[0], frame))
    upper, lower = _samples(level, bare, y, affine.apply(frame, points))
    own = (tint * (upper * level)).sum((1, 2)) / (upper * level).sum()
    alike, light = likeness(tint, own), np.log(level)
    above = _mean(level[None], upper, _ABOVE * size)[0]
    # Sunlit skin is far greyer than skin in shade, but still pinker than a white beard.
    alike = np.maximum(alike, ramp(tint[0] - tint[1], *_PINK) * ramp(level / above, *_IN_THE_SUN))
    samples = upper + lower * alike * ramp(level / above, *_BEARD)

    matte = np.minimum(light, _percentile(light[samples > 0.3 * samples.max()], _MATTE))
    means = _mean(np.concatenate([matte[None], tint]), samples, _BROAD * size)
    # A mean falls short of a slope at the face's edges, so the mean of what it misses is added.
    broad = means[0] + _mean((matte - means[0])[None], samples, _BROAD * size)[0]
    on_skin = blur(samples, _CLOSE * size)
    lit = _lit(broad[samples > 0.3 * samples.max()], own[0] - own[2])
    gain = _EVENING * (lit - broad - (lit - broad).clip(-_MODELLING, _MODELLING))
    close = blur(samples * (broad - light), _CLOSE * size) / (on_skin + 1e-3)
    gain += _SOFTENING * ramp(on_skin, 0, 0.6) * (close - _FORMS).clip(0)
    sheen = min(_SHEEN / float(np.exp(lit)), _MOST_SHEEN)  # Dark skin shows its form by its sheen.
    glare = (light - broad - sheen).clip(0) * ramp(on_skin, 0, 0.04)
    gain -= glare - _SHEEN * np.tanh((1 - _TAMING) * glare / _SHEEN)
    # The cheeks say what the complexion is, so they are not dulled, unless they glare.
    cheeks = affine.sample(gain, head.cheeks(points)[None].astype(np.float32))
    gain += min(max(-_percentile(cheeks, 50), 0), _MOST_RESTORED)

    own_tint = own[:, None, None]
    # Where no beard grows, what is grey is skin all the same.
    alike = np.maximum(alike, np.minimum(upper * (1 + 4 * glare), 1))
    shift = _ONE_COLOUR * alike * (own_tint - means[1:])
    shift += _ONE_COLOUR * upper * (1 - likeness(tint, own)) * (own_tint - tint - shift)
    shift += _TAMING * ramp(glare, 0, 0.15) * (own_tint - tint - shift)
    near = ramp(cv2.magnitude(x, y + 0.15), 0.6 + REACH, 0.85)
    return Evening(gain * near, shift * near, alike, own, float(np.exp(lit)))


def likeness(tint: np.ndarray, own: np.ndarray) -> np.ndarray:
    """1 where a colour has the skin's tint or more, and 0 where it is grey beside that."""
    return ramp(richness(tint, own), *_GREY)


def richness(tint: np.ndarray, own: np.ndarray) -> np.ndarray:
    """How many times the skin's tint each cell has."""
    slack = 0.006  # Skin that has hardly a tint cannot be told by it.
    return (np.einsum("c,cyx->yx", own, tint) + slack) / (own @ own + slack)


def _lit(broad: np.ndarray, warmth: float) -> float:
    """The light that a face is brought to. The harder its shadows, the less they count."""
    middle, soft, hard = (_percentile(broad, percent) for percent in (50, *_LIT))
    lit = np.interp(hard - middle, _HARD, (soft, hard))
    return float(
        min(lit, middle + np.interp(warmth, _WARMTH, _MOST_LIFT), max(np.log(_SUNLIT), middle))
    )


def _samples(
    level: np.ndarray, bare: np.ndarray, y: np.ndarray, points: Points
) -> tuple[np.ndarray, np.ndarray]:
    """How far cells show the light on skin: down to the nose, and where a beard may be."""
    usual = _percentile(level[bare >= 0.9 * bare.max()], 75)
    bare = ramp(bare, 0.6, 0.95) * ramp(level / usual, *_NOT_SKIN) + 1e-6
    upper = ramp(y, points[33, 1] + 0.04, points[33, 1] - 0.06)
    clear_of_eyes = ramp(np.abs(y - float(points[36:48, 1].mean())), 0.04, 0.14) + 0.05
    return bare * upper * clear_of_eyes + 1e-9, bare * (1 - upper)


def _mean(planes: np.ndarray, weight: np.ndarray, sigma: float) -> np.ndarray:
    """Each plane's weighted mean round each cell; far from any weight, that of all its cells."""
    little, total = np.float32(1e-3), weight.sum()
    sums = [blur(plane, sigma) + little * plane.sum() / total for plane in planes * weight]
    return np.array(sums) / (blur(weight, sigma) + little)


def _percentile(values: np.ndarray, percent: float) -> float:
    """Many times quicker than NumPy's on so few values."""
    return float(np.sort(values, None)[int(values.size * percent / 100)])
