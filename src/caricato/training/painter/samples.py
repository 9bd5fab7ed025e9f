"""What the painter trains on: weak pairs, the photo warped into line with the caricature."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from caricato.core import landmarks
from caricato.core.arrays import Affine, Pixels, Points
from caricato.datasets.pairs import Shown, WeakPairs, usable
from caricato.datasets.prepared import Item
from caricato.datasets.styles import Artwork, sort_by_style
from caricato.engine import augment
from caricato.engine.task import Sample
from caricato.errors import DataError
from caricato.geometry import affine, head, masks
from caricato.geometry.box import Box
from caricato.geometry.warp import fit_warp
from caricato.papers.carigan.samples import pair_sample
from caricato.training.painter.paper import piece_of_paper
from caricato.training.painter.parts import guides_of, has_parts, parts_at
from caricato.training.painter.recipes import PainterRecipe
from caricato.training.painter.toning import redone, toned

# Lids and inner lips are left out: forcing them would borrow the caricature's expression.
_GUIDES = np.setdiff1d(head.HEAD, [*landmarks.INNER_LIPS, 37, 38, 40, 41, 43, 44, 46, 47])


class WarpedPairs:
    """A piece of a caricature, and a photo warped to its shape.

    The caricature takes on the photo's skin tone, so that a discriminator has no cause to pull
    every face toward the tone that artists paint most.
    """

    def __init__(self, items: list[Item], recipe: PainterRecipe) -> None:
        smallest = 0.55 * recipe.face
        photos = [p for p in usable(items, "photo", smallest) if has_parts(p) or not recipe.guided]
        self.recipe, self.pairs = recipe, WeakPairs(photos)
        if not (drawn := usable(items, "caricature", smallest)):
            raise DataError(f"there are no caricatures with a face of {smallest:.0f} px or more")
        artworks = sort_by_style(drawn)
        self.artworks = {name: [a for a in artworks if a.style == name] for name in recipe.styles}
        shares = [style.share * bool(self.artworks[name]) for name, style in recipe.styles.items()]
        if not any(shares):
            raise DataError(f"no caricature fits any of the styles {', '.join(recipe.styles)}")
        self.shares = np.array(shares) / np.sum(shares)

    def __call__(self, rng: Generator) -> Sample:
        index = int(rng.choice(len(self.shares), p=self.shares))
        name, style = list(self.recipe.styles.items())[index]
        artwork, drawn = self._example(name, rng)
        own = self.pairs.own_photos(artwork.item) if rng.random() < self.recipe.paired else []
        photo = self.pairs.like_photo(drawn, own, rng)
        photo = replace(photo, image=augment.recolour(photo.image, rng, 0.35))
        skin = head.skin_colour(photo.image, photo.points)
        drawn = toned(drawn, style, artwork.manner, skin)
        into = self._framing(drawn, rng)
        points, size = affine.apply(into, drawn.points), self.recipe.size
        warped, mouth, where = _warped(photo, points, size)
        guides = {}
        if self.recipe.guided:
            assert photo.item
            parts = parts_at(photo.item, where, warped, points)
            guides = guides_of(parts, piece_of_paper(style.finish.medium, size, rng), rng)
        # The photos that people bring are crisper than these.
        crisp = rng.uniform(0, 0.9)
        warped = cv2.addWeighted(warped, 1 + crisp, cv2.blur(warped, (3, 3)), -crisp, 0)
        return pair_sample(augment.blemished(warped, rng), drawn, into, self.recipe) | {
            "clean": warped,
            "skin": masks.heatmap(head.cheeks(points), size, size, size / 20)[None],
            "teeth": _within(mouth, size)[None],
            "features": _features(points, size)[None],
            "face": _bare_skin(points, size)[None],
            "noise": artwork.manner,
            "style": np.array(index, np.int64),
            "paired": np.array(bool(own), np.float32),
            **guides,
        }

    def _example(self, name: str, rng: Generator) -> tuple[Artwork, Shown]:
        style, paintings = self.recipe.styles[name], self.artworks.get("paint", [])
        share = style.borrowed if paintings else 0
        borrowed = rng.random() < share
        members = paintings if borrowed else self.artworks[name]
        artwork = members[rng.integers(len(members))]
        drawn = Shown.of(artwork.item, rng.random() < 0.5)
        if share:  # The noise tells the two kinds apart, or the painter would choose face by face.
            manner = artwork.manner.copy()
            manner[2] = 0.6 * manner[2] + 1.6 * (borrowed - share)
            artwork = replace(artwork, manner=manner)
        return artwork, redone(drawn, style) if borrowed else drawn

    def _framing(self, drawn: Shown, rng: Generator) -> Affine:
        size, box = self.recipe.size, Box.around(drawn.points)
        # Enlarged art would teach blur.
        scale = min(self.recipe.face * rng.uniform(0.68, 1.12) / box.size, 1.15)
        wander = box.size * (0.14 if rng.random() < 0.6 else 0.45)
        centre = np.array([box.x, box.y - 0.1 * box.height]) + wander * rng.normal(size=2)
        extent = np.array(drawn.image.shape[1::-1])
        half = np.minimum(size / scale, extent) / 2
        into = affine.turning(0.04 * rng.normal()) * scale
        into[:, 2] = size / 2 - into[:, :2] @ centre.clip(half, extent - half)
        return into


def _features(points: Points, size: int) -> np.ndarray:
    """1 from the brows to the mouth, fading out around them."""
    inner, mask = points[17:68].round().astype(np.int32), np.zeros((size, size), np.float32)
    cv2.fillConvexPoly(mask, cv2.convexHull(inner), (1,))
    return cv2.blur(cv2.dilate(mask, np.ones((9, 9), np.uint8)), (11, 11))


def _bare_skin(points: Points, size: int) -> np.ndarray:
    """1 on the face, but for the eyes and mouth, which an artist draws anew."""
    corners, face = points.round().astype(np.int32), np.zeros((size, size), np.float32)
    cv2.fillPoly(face, [corners[landmarks.CONTOUR]], (1,))
    features = [corners[part] for part in (landmarks.LEFT_EYE, landmarks.RIGHT_EYE, landmarks.LIPS)]
    cv2.fillPoly(face, features, (0,))
    return cv2.erode(face, np.ones((7, 7), np.uint8))


def _within(outline: Points, size: int) -> np.ndarray:
    mask = np.zeros((size, size), np.float32)
    cv2.fillPoly(mask, [outline.round().astype(np.int32)], (1,))
    return cv2.erode(mask, np.ones((5, 5), np.uint8))


def _warped(photo: Shown, target: Points, size: int) -> tuple[Pixels, Points, np.ndarray]:
    """The photo in the target's shape, its inner lips there, and each pixel's place in its item."""
    into = affine.similarity(photo.points, target)
    source = head.rig(affine.apply(into, photo.points))[_GUIDES]
    warp = fit_warp(source, head.rig(target)[_GUIDES], Box.around(target).size, nodes=64, steps=3)
    where = affine.grid(size, size)
    where = cv2.transform(where + warp.shift_at(where), affine.invert(into))
    mouth = warp.forward(affine.apply(into, photo.points[landmarks.INNER_LIPS]))
    warped = affine.sample(photo.image, where, np.hypot(*into[0, :2]), cv2.INTER_CUBIC)
    if photo.mirrored:
        where[..., 0] = photo.image.shape[1] - 1 - where[..., 0]
    return warped, mouth, where
