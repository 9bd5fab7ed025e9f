"""What the reader trains on: labelled photos made to stand for drawings, and drawings."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from caricato.core import landmarks, parts
from caricato.core.arrays import Pixels
from caricato.datasets.prepared import Item, read_map
from caricato.engine import augment, scenery
from caricato.engine.losses import mirrored_ids
from caricato.engine.outlines import outlined
from caricato.engine.task import Sample
from caricato.errors import DataError
from caricato.geometry import affine, lens
from caricato.geometry.box import Box
from caricato.geometry.view import View
from caricato.training.reader.recipes import ReaderRecipe


class ReaderSamples:
    def __init__(self, items: list[Item], recipe: ReaderRecipe) -> None:
        self.recipe, self.everything, self.scenes = recipe, items, scenery.scenes(items)
        marked = [item for item in items if item.points is not None]
        photos = [item for item in marked if item.kind == "photo"]
        labelled = [item for item in items if item.given_parts]
        rest = 1 - recipe.drawn
        pools = [
            ([i for i in labelled if i.kind == "photo"], 0.57 * rest),
            ([i for i in labelled if i.kind != "photo"], 0.29 * rest),
            ([i for i in photos if not i.given_parts and i.given_points is not None], 0.1 * rest),
            ([i for i in photos if not i.given_parts and i.given_points is None], 0.04 * rest),
            (
                [item for item in marked if item.kind == "caricature" and not item.given_parts],
                recipe.drawn,
            ),
        ]
        self.pools = [pool for pool, share in pools if pool and share]
        if not self.pools:
            raise DataError("the reader needs pictures with parts or landmarks")
        self.shares = np.array([share for pool, share in pools if pool and share])

    def __call__(self, rng: Generator) -> Sample:
        if rng.random() < self.recipe.empty:
            return self._empty(rng)
        pool = self.pools[rng.choice(len(self.pools), p=self.shares / self.shares.sum())]
        return self._face(pool[rng.integers(len(pool))], rng)

    def _blank(self, view: Pixels) -> Sample:
        half = (self.recipe.size // 2,) * 2
        return {
            "view": view,
            "ids": np.full(view.shape[:2], parts.UNKNOWN, np.uint8),
            "outline": np.full(half, -1, np.float32),
            "points": np.zeros((landmarks.COUNT, 2), np.float32),
            "trust": np.zeros(landmarks.COUNT, np.float32),
            "is_face": np.zeros((), np.float32),
        }

    def _scene(self, rng: Generator) -> Pixels:
        return self.scenes[rng.integers(len(self.scenes))].pixels()

    def _empty(self, rng: Generator) -> Sample:
        if rng.random() < self.recipe.cluttered:
            image, side = scenery.clutter(self._scene(rng), 320, rng), rng.uniform(70, 180)
            box = augment.jitter(Box(160, 165, side, side), rng, 2)
            view, inside = _through(image, box, lens.rays(box, self.recipe.size))
            return self._blank(self._varied(view, inside, 0.3, rng)[0])
        for _ in range(50):
            pool = self.scenes if rng.random() < 0.75 else self.everything
            item = pool[rng.integers(len(pool))]
            image = item.pixels()
            if rng.random() < 0.08:  # The score also tells the finder which way is up.
                box = augment.jitter(item.faces[0].box, rng, 2)
                box = replace(box, angle=box.angle + rng.integers(1, 4) * np.pi / 2)
                break
            x, y = rng.uniform(0.1, 0.9, 2) * image.shape[1::-1]
            side = min(image.shape[:2]) * np.exp(rng.uniform(-2.3, -0.3))
            box = Box(x, y, side, side, 0.3 * rng.normal() + np.pi * (rng.random() < 0.3))
            clear = all(box.gap(m.box) > 0.7 or m.box.size < 0.25 * side for m in item.faces)
            # A flat patch is too easy to learn from.
            if clear and View.square(box, 12, zoom=1.9).cut(image).std() > rng.uniform(0, 70):
                break
        else:  # Nothing but faces, it seems.
            image = np.full_like(image, rng.integers(256))
        if rng.random() < 0.6:  # Most faces come closely cropped, which must not give them away.
            reach = box.size * rng.uniform(0.7, 1.5, (2, 2)) * [[-1], [1]]
            _, at = View.whole(image).window(reach + np.array([box.x, box.y]))
            image, box = image[at], replace(box, x=box.x - at[1].start, y=box.y - at[0].start)
        view, inside = _through(image, box, lens.rays(box, self.recipe.size))
        return self._blank(self._varied(view, inside, 0.7, rng)[0])

    def _varied(
        self, view: Pixels, inside: np.ndarray, plainness: float, rng: Generator
    ) -> tuple[Pixels, np.ndarray]:
        """The view, varied, and where it is covered. The plainer it is, the likelier a sketch."""
        recipe = self.recipe
        if rng.random() < recipe.sketchy * plainness:
            view = augment.sketchy(view, rng)
        elif rng.random() < 0.15 * (plainness > 0):
            view = augment.tinted(view, rng)
        cover = np.zeros(view.shape[:2], np.float32)
        if rng.random() < recipe.hidden:
            cover, colours = scenery.obstacle(recipe.size, 0.6 * recipe.size, rng)
            view = cv2.blendLinear(colours, view, cover, 1 - cover)
        if rng.random() < recipe.hidden:
            view = scenery.glazed(view, self._scene(rng), rng)
        view = augment.recolour(view, rng)
        view[~inside] = lens.FILL
        return view, cover > 0.7

    def _labels(self, item: Item) -> np.ndarray:
        assert item.parts
        ids = read_map(item.parts)
        if item.kind == "photo" or item.given_parts or not self.recipe.outlined:
            return ids
        return outlined(ids, item.faces[0].box.size, self.recipe.outlined)

    def _face(self, item: Item, rng: Generator) -> Sample:
        recipe, image, points, box = self.recipe, item.pixels(), item.points, item.faces[0].box
        is_photo, warp = item.kind == "photo", None
        true_to_life = is_photo or item.given_parts
        if points is not None and rng.random() < recipe.distorted * (1 if is_photo else 1.4):
            warp = augment.distortion(points, rng, rng.uniform(0.55, 1.1) if true_to_life else 0.5)
            points = warp.forward(points)
            box = Box.around(points)
        box = augment.jitter(box, rng, 2.2 if rng.random() < 0.15 else 0.9)
        rays = lens.rays(box, recipe.size)
        if warp:
            rays += warp.shift_at(rays)
        size = recipe.size
        view, inside = _through(image, box, rays)
        person = _person(item, rays) if item.outline else None
        if person is not None and rng.random() < recipe.moved:
            view = scenery.elsewhere(view, person.clip(0), self._scene(rng), rng)
            inside[:] = True
        sample = self._blank(view) | {"is_face": np.ones((), np.float32)}
        if person is not None:
            known = np.where(inside & (person >= 0), person, np.float32(-9))
            sample["outline"] = affine.resize(known, size // 2, size // 2).clip(-1)
        ids, plain = sample["ids"], is_photo and not warp
        if item.parts:
            ids = affine.sample(self._labels(item), rays, 1, cv2.INTER_NEAREST, parts.UNKNOWN)
            if person is not None:
                ids[inside & (person == 0)] = parts.BACKGROUND
        if item.given_parts and not plain and rng.random() < recipe.made_up:
            view, ids = augment.made_up(view, ids, rng)
        view, covered = self._varied(view, inside, 0 if plain else 1 if is_photo else 0.3, rng)
        ids[covered] = parts.UNKNOWN
        sample |= {"view": view, "ids": ids}
        if points is not None:
            sample["points"] = lens.to_view(box, points).astype(np.float32)
            sample["trust"] = _trust(item) * (np.abs(sample["points"]).max(1) < 0.98)
        return _mirror(sample) if rng.random() < 0.5 else sample


def _through(image: Pixels, box: Box, rays: np.ndarray) -> tuple[Pixels, np.ndarray]:
    """The view along some rays, and which of them fall on the picture."""
    view = affine.sample(image, rays, lens.magnification(box, len(rays)), fill=lens.FILL)
    return view, affine.falls_on(image, rays)


def _person(item: Item, rays: np.ndarray) -> np.ndarray:
    """The outline from 0 to 1; negative where a person may go on beyond the picture."""
    assert item.outline
    person = (read_map(item.outline) / np.float32(85) - 1).clip(0, 1)
    if item.parts and item.given_parts:
        person[read_map(item.parts) != parts.BACKGROUND] = 1
    beyond = np.pad(person, 1, "edge")
    beyond[[0, -1]] *= -1
    beyond[1:-1, [0, -1]] *= -1
    return cv2.remap(beyond, rays + 1, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def _trust(item: Item) -> np.ndarray:
    """How much each of the subject's landmarks counts."""
    origin = item.faces[0].origin
    trust = np.full(landmarks.COUNT, {"given": 1, "reader": 0.6, "teacher": 0.25}[origin], "f4")
    if origin == "teacher":
        trust[landmarks.JAW] /= 2  # Its mesh ends short of the jaw's edge,
        trust /= 1 if item.kind == "photo" else 5  # and pulls a drawn face toward a human one.
    trust[landmarks.HAIRLINE] = 0.5 if item.parts else 0
    return trust


def _mirror(sample: Sample) -> Sample:
    return sample | {
        "view": sample["view"][:, ::-1].copy(),
        "ids": mirrored_ids(sample["ids"]),
        "outline": sample["outline"][:, ::-1].copy(),
        "points": sample["points"][landmarks.MIRRORED] * np.array([-1, 1], np.float32),
        "trust": sample["trust"][landmarks.MIRRORED],
    }
