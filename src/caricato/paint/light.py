"""Mending a photo's exposure and colour cast before it is painted.

The light is judged from what is white whoever is in the picture: eyes, teeth, and the highlights
of clothes and scene. Dark skin is never taken for a sign of dim light. Levels run from 0 to 1.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from caricato.core import landmarks
from caricato.core.arrays import Pixels
from caricato.core.lab import LUMA
from caricato.faces.face import Face
from caricato.geometry import head
from caricato.paint.whites import Whites, palest, whites_of

_SCENE_SIDE = 80
_HIGHLIGHTS = (0.9, 0.96)  # Under the first a scene is dim, and is brought to the second.
_MOST_GAIN, _MOST_ON_A_PERSON = 3.0, 1.5
# Well-lit eyes have the first level where skin is the first share of them, and so on.
_EYE_WHITES, _SKIN_TO_EYES = (0.41, 0.62), (0.72, 0.95)
_EYES_DIFFER = 1.08  # Well-lit eyes may be this much brighter than that.
_DIM_EYES, _BRIGHT_EYES = (0.36, 0.45), 0.64  # Eyes under the first are surely dim.
_BELIEF = ((1.05, 1.2, 2), (0, 0.8, 0.9))  # Gains that eyes ask for, and the share that is given.
_DIM_ROOM = (0.85, 0.55)  # The level of the brightest tenth of a well-lit room, and of a dim one.
_EYES_IN_A_DIM_ROOM = 1.08  # There eyes are believed, and a glint in them is allowed for.
_CLOTHES_LEEWAY = 2  # A power: the brightest cloth catches more light than a face does.
_LEAST_TRUST = 0.3
_DOUBT = 0.5  # The weight of no change, against faces that tell little.
_APART = 0.7  # How far each person is judged by their own eyes, and not the group's.
_LIT_SKIN, _BRIGHTEST_SKIN, _DEEPENING = 0.73, 0.81, 0.6
_SURELY_DIM, _LIGHTEST_IN_DOUBT = (0.33, 0.39), 0.66
_GLARING_EYES = 0.74
_SHOULDER = 4
_SAME_PERSON = 0.5  # In sizes of the face.

_SCLERA = np.array([1.08, 1, 0.97])
_CAST = (0.04, 0.09)  # In logarithms: under the first a cast is left, past the second mended fully.
_MOST_CAST, _EYES_ALLOW = 0.45, 2.5
_LEAST_WARMTH = np.array([1.18, 1.07])  # Red over green and green over blue, of any complexion.


@dataclass(frozen=True)
class Light:
    """How a photo's levels are to be changed. The defaults change nothing."""

    gains: tuple[float, float, float] = (1, 1, 1)
    """Of red, green and blue."""
    peak: float = 1
    """The brightest level after the gains. Past 1, highlights are squeezed rather than clipped."""
    people: tuple[tuple[float, float, float], ...] = ()
    """The x and y of each face, and the gain that its person needs besides."""

    def on(self, face: Face) -> float:
        """The further gain of whoever is at that face's place."""
        box = face.frame
        gaps = {np.hypot(x - box.x, y - box.y) / box.size: gain for x, y, gain in self.people}
        return gaps[min(gaps)] if gaps and min(gaps) < _SAME_PERSON else 1

    def towards(self, other: Light, share: float) -> Light:
        """Part of the way to the light of a later frame."""
        old, new = (np.hstack([light.gains, light.peak]) for light in (self, other))
        red, green, blue, peak = (old + share * (new - old)).tolist()
        people = []
        for x, y, gain in other.people:
            gaps = {np.hypot(x - u, y - v): before for u, v, before in self.people}
            before = gaps[min(gaps)] if gaps else gain
            people.append((x, y, before + share * (gain - before)))
        return Light((red, green, blue), peak, tuple(people))


def judge_light(image: Pixels, faces: Sequence[Face]) -> Light:
    """What would make an RGB or RGBA photo well lit."""
    scene, apart = _scene(image, faces)
    if not faces or not len(scene):
        return Light()
    whites = [whites_of(image, face) for face in faces]
    skins = np.array([head.skin_colour(image, face.dense) for face in faces]) / 255
    balance = _balance(scene[apart], whites, skins.mean(0))
    brightness = np.maximum.reduce([*(scene * balance).T])
    own = _exposures(brightness, apart, whites, (skins * balance @ LUMA).clip(0.01))
    gain = max(float(own.min()), 1)
    red, green, blue = (gain * balance).tolist()
    people = tuple((f.frame.x, f.frame.y, float(x / gain)) for f, x in zip(faces, own, strict=True))
    peak = max(gain * float(np.percentile(brightness, 99.9)), 1)
    return Light((red, green, blue), peak, people)


def _exposures(
    scene: np.ndarray, apart: np.ndarray, whites: Sequence[Whites], skins: np.ndarray
) -> np.ndarray:
    """The gain that each person needs. `scene` and `skins` are levels."""
    eyes, trust, clothes, usual = np.array([white[1:] for white in whites]).T
    # Well lit, the eyes of people whose skin is darker than their eyes measure darker too.
    lack = np.interp(usual / eyes, _SKIN_TO_EYES, _EYE_WHITES) / eyes
    gain = min(_raising(np.percentile(scene, 99), _HIGHLIGHTS), _MOST_GAIN)
    # Dark clothes before a dark wall make a dark scene too, so eyes that may be well lit hold it.
    most = np.maximum(_EYES_DIFFER * lack, np.interp(eyes, _DIM_EYES, (_BRIGHT_EYES, 0)) / eyes)
    # Narrow eyes measure dim in any light, so skin holds back more unless they are surely dim.
    lightest = np.interp(eyes.max(), _SURELY_DIM, (_BRIGHTEST_SKIN, _LIGHTEST_IN_DOUBT))
    gain = max(min(gain, most.max(), lightest / skins.max()), 1)

    # Against a window or beside a lamp, the scene has its highlights and the people are still dim.
    room = gain * np.percentile(scene[apart], 90) if apart.any() else 1
    dim = np.interp(room, _DIM_ROOM[::-1], (1, 0))
    lack = np.maximum(lack * _EYES_IN_A_DIM_ROOM**dim / gain, 1)
    belief = np.maximum(np.interp(lack, *_BELIEF), dim * _BELIEF[1][-1])
    spare = (_HIGHLIGHTS[1] / (gain * clothes + 0.01)) ** _CLOTHES_LEEWAY
    needs = np.log(np.minimum(lack**belief, spare.clip(1, _MOST_ON_A_PERSON)))
    # Where a face tells little, its neighbours speak for it.
    trust = np.maximum(trust, max(dim / 2, _LEAST_TRUST))
    shared = (trust * needs).sum() / (trust.sum() + _DOUBT * (1 - trust.max()))
    own = gain * np.exp(shared + _APART * trust * (needs - shared))

    # Bright skin does show that there is light enough, or too much.
    own = np.minimum(own, np.maximum(min(_LIT_SKIN, lightest) / skins, gain))
    glare = np.maximum(skins / _BRIGHTEST_SKIN, 1 + trust * (eyes / _GLARING_EYES - 1).clip(0))
    return own * glare**-_DEEPENING


def mend_light(image: Pixels, light: Light) -> Pixels:
    """Any RGB or RGBA pixels in that light. Alpha is kept."""
    if light.gains == Light.gains:
        return image
    levels = np.linspace(0, 1, 256)[:, None]
    raised = levels * light.gains
    raised /= (1 + raised**_SHOULDER * (1 - light.peak**-_SHOULDER)) ** (1 / _SHOULDER)
    table = np.hstack([raised.clip(0, 1), levels])
    return cv2.LUT(image, (255 * table[None, :, : image.shape[2]]).round().astype(np.uint8))


def _raising(level: float, wanted: tuple[float, float]) -> float:
    """The gain for a level. It sets in gradually, so that like photos get like light."""
    dim, good = wanted
    return float((good / max(level, 0.01)) ** np.interp(level, (0.85 * dim, dim), (1, 0)))


def _scene(image: Pixels, faces: Sequence[Face]) -> tuple[np.ndarray, np.ndarray]:
    """A sample of the opaque pixels, and which of them are on no face."""
    step = -(-max(image.shape[:2]) // _SCENE_SIDE)
    sample = image[::step, ::step]
    apart = np.ones(sample.shape[:2], np.uint8)
    for face in faces:
        cv2.fillPoly(apart, [(face.dense[landmarks.CONTOUR] / step).astype(np.int32)], (0,))
    opaque = (sample[..., 3:] > 127).all(2)
    return sample[opaque][:, :3] / 255, apart[opaque] > 0


def _balance(scene: np.ndarray, whites: Sequence[Whites], skin: np.ndarray) -> np.ndarray:
    """Gains against the cast of the scene's whites, as far as the eyes show the same one."""
    eyes = [white.eyes for white in whites if white.eyes is not None]
    white = palest(scene)
    if white is None or not eyes:
        return np.ones(3)
    cast, in_eyes = _cast(white), _cast(np.mean(eyes, 0) / _SCLERA)
    strength = float(np.linalg.norm(cast)) + 1e-9
    agreed = np.clip(_EYES_ALLOW * in_eyes @ cast / strength, 0, min(strength, _MOST_CAST))
    cast *= agreed / strength * np.interp(agreed, _CAST, (0, 1))
    # A warm wall is no warm lamp: stop before the skin's hue would turn grey or blue.
    spare, taken = (-np.diff(_cast(skin)) - np.log(_LEAST_WARMTH)).clip(0), -np.diff(cast)
    cast *= min([1, *(spare[taken > 0] / taken[taken > 0])])
    return np.exp(-cast) * (white @ LUMA + 1e-9) / (white * np.exp(-cast) @ LUMA + 1e-9)


def _cast(colour: np.ndarray) -> np.ndarray:
    logarithms = np.log(colour + 0.01)
    return logarithms - logarithms.mean()
