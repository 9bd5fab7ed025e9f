"""Mending a photo's exposure and colour cast before it is painted.

The light is judged from what is white whoever is in the picture: eyes, teeth, and the highlights
of clothes and scene. Dark skin is never taken for a sign of dim light. Levels run from 0 to 1.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from caricato.core import landmarks, parts
from caricato.core.arrays import Pixels
from caricato.faces.face import Face
from caricato.geometry import affine, head
from caricato.geometry.view import View

_LUMA = np.array([0.3, 0.59, 0.11])
_SCENE_SIDE, _FEATURES_WIDTH, _MOST_FACES = 128, 96, 5
_FEWEST_PIXELS = 20

# Each pair is the level under which something is dim, and the level that it is then brought to.
_HIGHLIGHTS, _EYE_WHITES = (0.9, 0.96), (0.41, 0.5)
_ROOM, _EYES_IN_A_ROOM = (0.79, 0.93), (0.55, 0.63)
_TEETH, _CLOTHES = 0.75, 0.55  # An eye's white, against these in the same light.
_MOST_GAIN, _MOST_AGAINST_THE_LIGHT, _MOST_IN_A_ROOM = 3.0, 1.45, 1.2
_OPEN_EYES = (0.015, 0.03)  # Their area, as a share of the square of the features' width.
_CLEAR_FACE = (40, 70)  # Pixels; in a smaller face, the whites run into the lids.
_BRIGHTEST_SKIN = 0.78
_GLARING_EYES, _MOST_GLARE = (0.74, 0.88), 0.7
_SHOULDER = 4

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
    glare: float = 0
    """How far the light tones are deepened, where a flash has washed them out."""


class _Whites(NamedTuple):
    eyes: np.ndarray | None
    level: float
    """The best evidence of the light on a person, as the level of an eye's white."""
    trust: float


def judge_light(image: Pixels, faces: Sequence[Face]) -> Light:
    """What would make an RGB or RGBA photo well lit."""
    faces = sorted(faces, key=lambda face: -face.frame.size)[:_MOST_FACES]
    scene, apart = _scene(image, faces)
    if not faces or not len(scene):
        return Light()
    whites = [_whites(image, face) for face in faces]
    skins = np.array([head.skin_colour(image, face.dense) for face in faces]) / 255
    balance = _balance(scene[apart], whites, skins.mean(0))
    highlight, peak = np.percentile((scene * balance).max(1), (99, 99.9))
    gain = min(_raising(highlight, _HIGHLIGHTS), _MOST_GAIN)

    # Against a window or the sky, the scene has its highlights and the people are still dim.
    trust = np.array([white.trust for white in whites]) + 1e-6
    level = gain * np.average([white.level for white in whites], weights=trust)
    more = min(_raising(level, _EYE_WHITES), _MOST_AGAINST_THE_LIGHT) ** trust.max()
    # A lamp or a flash's glint is no sign of a well-lit room, if the eyes say otherwise too.
    room = gain * np.percentile((scene[apart] * balance).max(1), 90) if apart.any() else 1
    more = max(more, min(_raising(room, _ROOM), _raising(level, _EYES_IN_A_ROOM), _MOST_IN_A_ROOM))
    # Bright skin does show that there is light enough.
    gain = max(min(gain * more, _BRIGHTEST_SKIN / max((skins * balance @ _LUMA).max(), 0.01)), 1)
    red, green, blue = (gain * balance).tolist()
    glare = np.interp(level, _GLARING_EYES, (0, _MOST_GLARE)) * trust.max().round(3)
    return Light((red, green, blue), max(float(gain * peak), 1), float(glare))


def mend_light(image: Pixels, light: Light) -> Pixels:
    """Any RGB or RGBA pixels in that light. Alpha is kept."""
    if light == Light():
        return image
    levels = np.linspace(0, 1, 256)[:, None]
    raised = levels * light.gains
    raised /= (1 + raised**_SHOULDER * (1 - light.peak**-_SHOULDER)) ** (1 / _SHOULDER)
    raised = raised.clip(0, 1)
    table = np.hstack([raised - light.glare * raised**2 * (1 - raised), levels])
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


def _whites(image: Pixels, face: Face) -> _Whites:
    view = View.around(face.dense[36:68], margin=2)
    where = view.scaled(_FEATURES_WIDTH / max(view.width, view.height)).grid()
    ids, shown = face.parts_at(where), affine.sample(image, where)[..., :3] / 255
    in_eyes = np.isin(ids, parts.EYES)
    eyes, teeth = _palest(shown[in_eyes]), _palest(shown[ids == parts.part_id("inner_mouth")])
    chest = affine.apply(face.frame.matrix, affine.grid(12, 8) / (5.5, 7) + (-1, 0.8))
    worn = _palest(affine.sample(image, chest.astype("f4"), fill=0)[..., :3].reshape(-1, 3) / 255)
    seen = ((eyes, 1), (teeth, _TEETH), (worn, _CLOTHES))
    level = max(share * float(white @ _LUMA) for white, share in seen if white is not None)
    trust = np.interp(in_eyes.sum() / _FEATURES_WIDTH**2, _OPEN_EYES, (0, 1))
    return _Whites(eyes, level, float(trust * np.interp(face.frame.size, _CLEAR_FACE, (0, 1))))


def _palest(colours: np.ndarray) -> np.ndarray | None:
    """The mean of the palest fifth, less the few that may be glints."""
    if len(colours) < _FEWEST_PIXELS:
        return None
    order = np.argsort(colours.min(1))
    return colours[order[int(0.8 * len(order)) : int(0.96 * len(order))]].mean(0)


def _balance(scene: np.ndarray, whites: Sequence[_Whites], skin: np.ndarray) -> np.ndarray:
    """Gains against the cast of the scene's whites, as far as the eyes show the same one."""
    eyes = [white.eyes for white in whites if white.eyes is not None]
    white = _palest(scene)
    if white is None or not eyes:
        return np.ones(3)
    cast, in_eyes = _cast(white), _cast(np.mean(eyes, 0) / _SCLERA)
    strength = float(np.linalg.norm(cast)) + 1e-9
    agreed = np.clip(_EYES_ALLOW * in_eyes @ cast / strength, 0, min(strength, _MOST_CAST))
    cast *= agreed / strength * np.interp(agreed, _CAST, (0, 1))
    # A warm wall is no warm lamp: stop before the skin's hue would turn grey or blue.
    spare, taken = (-np.diff(_cast(skin)) - np.log(_LEAST_WARMTH)).clip(0), -np.diff(cast)
    cast *= min([1, *(spare[taken > 0] / taken[taken > 0])])
    return np.exp(-cast) * (white @ _LUMA + 1e-9) / (white * np.exp(-cast) @ _LUMA + 1e-9)


def _cast(colour: np.ndarray) -> np.ndarray:
    logarithms = np.log(colour + 0.01)
    return logarithms - logarithms.mean()
