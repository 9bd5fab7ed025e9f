"""What is put behind, before or in place of a face in training."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.random import Generator

from caricato.core.arrays import Pixels
from caricato.datasets.prepared import Item
from caricato.engine.augment import recolour
from caricato.geometry import affine


def scenes(items: list[Item]) -> list[Item]:
    """The pictures with no named or labelled subject, which show the most besides faces."""
    loose = [i for i in items if not (i.person or i.given_parts) and i.given_points is None]
    return loose or items


def _piece(scene: Pixels, size: int, rng: Generator) -> Pixels:
    matrix = affine.turning(rng.uniform(0, 2 * np.pi)) * rng.uniform(0.5, 2)
    matrix[:, 2] = rng.random(2) * scene.shape[1::-1]
    return recolour(affine.sample(scene, affine.grid(size, size, matrix)), rng)


def elsewhere(image: Pixels, person: np.ndarray, scene: Pixels, rng: Generator) -> Pixels:
    """The person (a map from 0 to 1) of a square picture before some part of another scene."""
    return cv2.blendLinear(image, _piece(scene, len(image), rng), person, 1 - person)


def clutter(scene: Pixels, size: int, rng: Generator) -> Pixels:
    """Things that are not faces, though their dials and holes may hint at one: shaded shapes."""

    picture, vivid = _piece(scene, size, rng), rng.random() ** 2
    shade, spread = (
        cv2.cvtColor(_piece(scene, size, rng), cv2.COLOR_RGB2GRAY),
        rng.uniform(0.08, 0.35),
    )
    radii = size * np.sort(np.exp(rng.uniform(-4.8, -2.2, rng.integers(8, 70))))[::-1]
    for number, radius in enumerate([size * rng.uniform(0.15, 0.35), *radii]):
        centre = size * (0.5 + spread * rng.normal(size=2) * bool(number))
        colour = (
            (255 * (rng.beta(0.5, 0.6) + 0.3 * vivid * rng.normal(size=3))).clip(0, 255).tolist()
        )
        stretch = np.exp(rng.normal() * (0.7 if number else 0.15))
        shape = (centre.tolist(), (2 * radius * stretch, 2 * radius / stretch), 180 * rng.random())
        thickness = int(rng.integers(1, 4)) if number and rng.random() < 0.3 else -1
        if rng.random() < 0.55:
            cv2.ellipse(picture, shape, colour, thickness, cv2.LINE_AA)
        else:
            corners = cv2.boxPoints(shape).astype(np.int32)
            cv2.drawContours(picture, [corners], 0, colour, thickness, cv2.LINE_AA)
    light = 1 + rng.uniform(0.3, 1.2) * (shade - shade.mean())[..., None] / 128
    return (picture * light).clip(0, 255).astype(np.uint8)


def glazed(image: Pixels, scene: Pixels, rng: Generator) -> Pixels:
    """As seen through glass that dims it and mirrors a scene."""
    mirrored = _piece(scene, len(image), rng)
    glare = mirrored * (mirrored.mean(2, keepdims=True) / 255) ** rng.uniform(0, 3)
    return (
        (image * rng.uniform(0.3, 0.9) + glare * rng.uniform(0.2, 0.6))
        .clip(0, 255)
        .astype(np.uint8)
    )


def obstacle(size: int, face: float, rng: Generator) -> tuple[np.ndarray, Pixels]:
    """Something before the face in the middle of a square picture, like goggles, a hand or glare.

    Gives how much of each pixel it covers, and its colours.
    """
    cover = np.zeros((size, size), np.uint8)
    for _ in range(rng.integers(1, 3)):
        centre = size / 2 + face * rng.uniform(-0.4, 0.4, 2) * (0.7, 1)
        axes = face * rng.uniform((0.3, 0.15), (1, 0.4))
        shape = (centre.tolist(), axes.tolist(), 25 * rng.normal())
        cv2.ellipse(cover, shape, (255,), -1 if rng.random() < 0.7 else max(1, round(face / 16)))
    colours = 255 * rng.random((5, 5, 1)) ** 2 * rng.uniform(0.3, 1, 3) + 20 * rng.normal(
        size=(5, 5, 3)
    )
    opacity = np.float32(min(rng.uniform(0.4, 1.5), 1) / 255)
    return cover * opacity, cv2.resize(colours.clip(0, 255).astype(np.uint8), (size, size))
