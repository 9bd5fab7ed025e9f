"""Random changes that make a labelled photo stand in for many pictures, drawn ones too."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from caricato.core import landmarks, parts
from caricato.core.arrays import Pixels, Points
from caricato.geometry import affine, head, traits
from caricato.geometry.box import Box
from caricato.geometry.deform import Deformation
from caricato.geometry.warp import Warp, fit_warp

# The mean and deviation of each trait's amount: wider than artists go, so that they lie within.
_RANGES = {
    "forehead_height": (0.1, 0.5),
    "skull_width": (-0.05, 0.22),
    "brow_height": (0, 0.4),
    "brow_size": (0.08, 0.3),
    "eye_size": (-0.02, 0.38),
    "eye_spacing": (-0.08, 0.2),
    "nose_length": (0.15, 0.55),
    "nose_size": (0.17, 0.39),
    "philtrum": (0.3, 0.68),
    "mouth_width": (0.13, 0.33),
    "mouth_height": (0.6, 0.52),
    "cheek_width": (0, 0.2),
    "jaw_width": (0, 0.3),
    "chin_width": (0, 0.3),
    "chin_length": (0.18, 0.72),
    "mouth_opening": (-0.6, 0),  # Against `mouth_height`, which parts the lips as it thickens them.
    "ear_size": (0.3, 0.35),
}
_HEAD_SIZE, _BODY_WIDTH, _BOW = (0.1, 0.1), (-0.35, 0.3), (0, 0.2)


def distortion(points: Points, rng: Generator, strength: float = 1) -> Warp:
    """A random caricature of a face's shape, a little lopsided."""
    mean, deviation = np.array([*_RANGES.values(), _HEAD_SIZE, _BODY_WIDTH, _BOW]).T
    *amounts, grown, body, bow = strength * (
        mean + deviation * rng.normal(size=len(mean)).clip(-2.3, 2.3)
    )
    push = traits.vector(
        **dict(zip(_RANGES, amounts, strict=True)), head_width=grown, head_height=grown
    )
    rig, size = head.rig(points), Box.around(points).size
    target = _fleshed(_bent(Deformation(points, push).forward(rig), body, bow), rng, strength)
    for wavelength, height in ((1.5, 0.035), (0.6, 0.012)):
        waves = np.sin(rig @ rng.normal(size=(2, 3)) * 4 / (wavelength * size) + rng.random(3) * 7)
        target += waves @ rng.normal(size=(3, 2)) * height * size * strength
    return fit_warp(rig, target, size, nodes=88, steps=3)


def _bent(rig: Points, body: float, bow: float) -> Points:
    """A rig with wider shoulders, and its face bent like a bow about the bridge of the nose."""
    frame = head.face_frame(rig)
    p = affine.apply(frame, rig)
    x, y = p[head.HEAD].T
    below = np.maximum(y - y[28], -0.3)
    p[head.HEAD] += bow * np.stack([(below[8] ** 2 - below**2) / 2, (x - x[28]) * below], 1)
    p[head.BODY, 0] += np.expm1(body) * (p[head.BODY, 0] - p[head.BODY[-1], 0])
    return affine.apply(affine.invert(frame), p)


def _fleshed(rig: Points, rng: Generator, strength: float) -> Points:
    """Each lip, the gap between them, the eyelids and the brows, changed on their own."""

    def growth(mean: float, deviation: float) -> float:
        return float(np.expm1(strength * (mean + deviation * np.clip(rng.normal(), -1.6, 1.6))))

    rig, chin = rig.copy(), np.zeros((len(rig), 1))
    chin[4:13, 0], chin[head.BODY] = (0.2, 0.5, 0.8, 1, 1, 1, 0.8, 0.5, 0.2), 1
    above = np.setdiff1d(head.HEAD, [*range(1, 16), *landmarks.LIPS, *landmarks.INNER_LIPS])
    fullness = rng.uniform(0.4, 1) if rng.random() < 0.2 else 0.3 * rng.normal() - 0.12
    upper = growth(0.05 + fullness, 0.35) * (rig[50:53] - rig[61:64])
    lower = growth(0.15 + fullness, 0.4) * (rig[56:59] - rig[65:68])
    gap = growth(0.6 if rng.random() < 0.2 else 0.05, 0.3) * (rig[65:68] - rig[63:60:-1])
    rig[49:54] += _to_the_corners(upper)
    rig[above] += 0.7 * upper[1]
    rig[55:60] += _to_the_corners(lower + gap)
    rig[65:68] += gap
    rig += 0.8 * chin * (lower[1] + gap[1])
    upper_lids, lower_lids = [37, 38, 43, 44], [41, 40, 47, 46]
    opening = growth(0.45 if rng.random() < 0.15 else 0, 0.3) * (rig[upper_lids] - rig[lower_lids])
    rig[upper_lids] += 0.65 * opening
    rig[lower_lids] -= 0.35 * opening
    # Brows slant and arch, but never sink toward the eyes.
    up, along = rig[27] - rig[33], np.linspace(-1, 1, 5)
    lift = strength * rng.normal(size=2) * (0.07, 0.1) @ np.stack([along, 1 - along**2])
    rig[17:27] += 0.5 * opening.mean(0) + np.outer([*lift, *lift[::-1]] - 0.7 * lift.min(), up)
    return rig


def _to_the_corners(moves: Points) -> Points:
    """The moves of a lip's three middle points, and of the two beside them."""
    return np.vstack([0.6 * moves[0], moves, 0.6 * moves[2]])


def made_up(view: Pixels, ids: np.ndarray, rng: Generator) -> tuple[Pixels, np.ndarray]:
    """Solid brows, at times bushy, coloured lips or lined eyes. Their labels then fit exactly."""
    ids, choice = ids.copy(), rng.random()
    tint = rng.uniform(0.08, 0.55) * np.array([1.1, 1, 0.9])
    if choice < 0.55:
        _raise(ids, parts.BROWS, int(rng.choice([1, 1, 1, 3, 5, 11])))
        painted = np.isin(ids, parts.BROWS)
    elif choice < 0.75:
        bare = cv2.erode(np.isin(ids, parts.EYES).view(np.uint8), np.ones((3, 3), np.uint8))
        _raise(ids, parts.EYES, int(rng.integers(2, 6)))
        painted = np.isin(ids, parts.EYES) & (bare == 0)
    else:
        painted, tint = np.isin(ids, parts.LIPS), rng.uniform((0.8, 0.35, 0.45), (1.1, 0.8, 0.9))
    spread = cv2.blur(painted * np.float32(1), (3, 3))
    cover = ((spread - 0.5) * rng.uniform(1, 3) + 0.5).clip(0, 1)
    return cv2.blendLinear(cv2.transform(view, np.diag(tint)), view, cover, 1 - cover), ids


def _raise(ids: np.ndarray, chosen: Sequence[int], height: int) -> None:
    """Grows parts upward into the skin, in place."""
    for part in chosen:
        grown = cv2.dilate((ids == part).view(np.uint8), np.ones((height, 1), "u1"), anchor=(0, 0))
        ids[(grown > 0) & (ids == parts.SKIN)] = part


def jitter(box: Box, rng: Generator, amount: float) -> Box:
    """The box as a detector might have placed it."""
    x, y, scale, aspect, angle = amount * rng.normal(size=5) * (0.045, 0.045, 0.08, 0.045, 0.09)
    return Box(
        box.x + x * box.width,
        box.y + y * box.height,
        box.width * np.exp(scale + aspect),
        box.height * np.exp(scale - aspect),
        box.angle + angle,
    )


def recolour(image: Pixels, rng: Generator, amount: float = 1) -> Pixels:
    """Another exposure, white balance and saturation, and at times another focus."""
    saturation = 0 if rng.random() < 0.1 * amount else np.exp(0.35 * amount * rng.normal())
    mix = saturation * np.eye(3) + (1 - saturation) * np.array([0.3, 0.59, 0.11])
    gamma = np.exp(amount * (0.28 * rng.normal() + 0.07 * rng.normal(size=3)))
    contrast = np.exp(0.2 * amount * rng.normal())
    curve = ((np.linspace(0, 1, 256)[:, None] ** gamma - 0.5) * contrast + 0.5).clip(0, 1)
    image = cv2.LUT(cv2.transform(image, mix), (255 * curve[None]).round().astype(np.uint8))
    if rng.random() < 0.15 * amount:
        image = affine.resize(affine.rescale(image, rng.uniform(0.25, 0.6))[0], *image.shape[1::-1])
    return image


def blemished(image: Pixels, rng: Generator) -> Pixels:
    """With the pores, spots, red patches and sensor noise that a sharp photo of skin shows."""

    def field(cell: float) -> np.ndarray:
        coarse = rng.standard_normal((int(len(image) / cell),) * 2, np.float32)
        return cv2.resize(coarse, image.shape[1::-1], interpolation=cv2.INTER_CUBIC)[..., None]

    pores, spots, patches = rng.uniform(-0.4, 1, 3).clip(0) * (0.025, 0.13, 0.03)
    redness = spots * (field(rng.uniform(2, 3.5)) - 1.7).clip(0, 1) + patches * field(16)
    shade = 1 + pores * field(rng.uniform(1, 2)) - redness * np.array([0.5, 1.3, 1.1], np.float32)
    return (image * shade + 0.5).clip(0, 255).astype(np.uint8)


def tinted(image: Pixels, rng: Generator) -> Pixels:
    """Any hue, and at times deep shadow, as an artist may choose and a camera would not."""
    gamma = np.exp(rng.uniform(-0.3, 0.9) + 0.3 * rng.normal(size=3))
    curve = 255 * rng.uniform(0.6, 1) * np.linspace(0, 1, 256)[:, None] ** gamma
    return cv2.LUT(image, curve[None].astype(np.uint8))


def sketchy(image: Pixels, rng: Generator) -> Pixels:
    """A rough imitation of pencil, ink, flat colour or bold paint. For training only."""
    look = rng.integers(4)
    if look == 0:
        softened = cv2.GaussianBlur(image, (0, 0), rng.uniform(2, 5))
        return cv2.addWeighted(image, (gain := rng.uniform(1.7, 3)), softened, 1 - gain, 0)
    grey = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY).astype(np.float32) + 8
    width = rng.uniform(0.6, 1.3)
    ratio = cv2.GaussianBlur(grey, (0, 0), width) / cv2.GaussianBlur(grey, (0, 0), 3 * width)
    lines = (1 + (ratio - 0.98) * rng.uniform(4, 14)).clip(0, 1)[..., None]
    if look == 1:
        base = (grey[..., None] / rng.uniform(50, 200)).clip(0, 1) * rng.uniform(225, 255, 3)
    elif look == 2:
        base = 255 * (cv2.medianBlur(image, 5) / np.float32(255)) ** rng.uniform(0.3, 1)
    else:
        flat, band = cv2.medianBlur(image, 5).astype(np.float32) + 4, rng.uniform(35, 80)
        light = flat.mean(2, keepdims=True)
        base = flat * (np.floor(light / band) + 0.7) * band / light
    return (base * lines).clip(0, 255).astype(np.uint8)
