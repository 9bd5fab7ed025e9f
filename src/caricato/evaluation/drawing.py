"""CariGAN's four aspects, and how closely a painter follows the landmarks it is given."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from caricato.artist import Artist
from caricato.core import landmarks
from caricato.core.arrays import Pixels
from caricato.errors import DataError, NoFaceError
from caricato.evaluation.reading import Track, landmark_error, measuring_set
from caricato.faces.face import Face
from caricato.geometry import affine
from caricato.geometry.view import View
from caricato.media.images import Source, flatten
from caricato.media.sheets import tile
from caricato.options import DrawOptions
from caricato.portrait import Portrait

Describe = Callable[[Pixels, Face], np.ndarray]
"""A face as a vector, by some independent network."""
_VARIANTS, _SHEET_ROWS, _CELL = 3, 8, 224


@dataclass(frozen=True)
class _Seen:
    person: str | None
    face: Face
    crop: Pixels
    look: np.ndarray
    identity: np.ndarray | None


def kernel_distance(a: np.ndarray, b: np.ndarray) -> float:
    """KID: the unbiased squared distance between two sets of unit vectors, by a cubic kernel."""

    def mean(x: np.ndarray, y: np.ndarray) -> float:
        kernel = (x @ y.T + 1) ** 3
        return (
            (kernel.sum() - kernel.trace()) / (len(x) * (len(x) - 1)) if x is y else kernel.mean()
        )

    return float(mean(a, a) + mean(b, b) - 2 * mean(a, b))


def shape_change(before: Face, after: Face) -> float:
    """How far the landmarks moved, less any turn, scale or shift, in percent of the face's size."""
    a, b = before.dense[landmarks.IBUG], after.dense[landmarks.IBUG]
    left = affine.apply(affine.similarity(b, a), b) - a
    return float(100 * np.sqrt((left**2).sum(1).mean()) / before.frame.size)


def score_drawing(
    artist: Artist,
    folder: Path,
    look: Describe,
    identify: Describe | None,
    options: DrawOptions,
    track: Track = iter,
) -> tuple[dict[str, float], Pixels]:
    """The figures, and a sheet with a row for each of some people: photo, variants, an artist's."""

    def see(
        source: Source, person: str | None, named: bool = True
    ) -> tuple[Portrait, _Seen] | None:
        try:
            portrait = artist.read(source, only_largest=True)
        except NoFaceError:
            return None
        face, image = max(portrait.faces, key=lambda face: face.frame.size), flatten(portrait.image)
        crop = View.square(face.frame, _CELL).cut(image, 255)
        return portrait, _Seen(
            person,
            face,
            crop,
            look(image, face),
            identify(image, face) if identify and named else None,
        )

    photos, art, drawn, errors = list[_Seen](), list[_Seen](), list[list[_Seen]](), list[float]()
    for entry in track(measuring_set(folder)):
        if not (found := see(entry.image, entry.person, entry.kind == "photo")):
            continue
        if entry.kind == "caricature":
            art.append(found[1])
            continue
        try:
            variants = [found[0].draw(**own) for own in _variants(artist, options)]
        except NoFaceError:
            continue
        photos.append(found[1])
        drawn.append([])
        for variant in variants:
            if again := see(variant.image, entry.person):
                drawn[-1].append(again[1])
                errors.append(landmark_error(variant.faces[0].shown, again[1].face.landmarks))
    pairs = [(photo, own) for photo, own in zip(photos, drawn, strict=True) if own]
    if len(pairs) < 2 or len(art) < 2:
        raise DataError(
            f"{folder}: needs at least two photos that can be drawn, and two caricatures"
        )

    real, plain = (np.array([seen.look for seen in group]) for group in (art, photos))
    made = np.array([own[index % len(own)].look for index, (_, own) in enumerate(pairs)])
    apart = [1 - a.look @ b.look for own in drawn for a, b in itertools.combinations(own, 2)]
    figures = {
        "photos": len(photos),
        "faces_seen": len(errors) / (_VARIANTS * len(photos)),
        "plausibility": 1 - kernel_distance(made, real) / kernel_distance(plain, real),
        "exaggeration": float(
            np.mean([shape_change(p.face, d.face) for p, own in pairs for d in own])
        ),
        "diversity": float(np.mean(apart or 0)),
        "landmark_error": float(np.mean(errors)),
    }
    if identify:
        figures["identity"] = _recognised(photos, drawn) / (_VARIANTS * len(photos))
    return figures, _sheet(pairs, art)


def _variants(artist: Artist, options: DrawOptions) -> list[DrawOptions]:
    """In the painter's own styles alone. The vector styles would say nothing of it."""
    styles = list(artist.model.details("painter")["styles"])
    return [
        DrawOptions(frame="head")
        | options
        | DrawOptions(
            seed=options.get("seed", 0) + index,
            style=options.get("style") or styles[index % len(styles)],
        )
        for index in range(_VARIANTS)
    ]


def _recognised(photos: list[_Seen], drawn: list[list[_Seen]]) -> int:
    """How many drawings lie nearest to another photo of their own person."""
    gallery, right = np.array([photo.identity for photo in photos]), 0
    for index, own in enumerate(drawn):
        for seen in own:
            distance = np.linalg.norm(gallery - seen.identity, axis=1)
            distance[index] = np.inf
            right += seen.person is not None and photos[distance.argmin()].person == seen.person
    return right


def _sheet(pairs: list[tuple[_Seen, list[_Seen]]], art: list[_Seen]) -> Pixels:
    artists = {seen.person: seen.crop for seen in art}
    rows = list({photo.person: (photo, own) for photo, own in pairs}.values())[:_SHEET_ROWS]
    blank = np.full((_CELL, _CELL, 3), 255, np.uint8)
    cells = []
    for photo, own in rows:
        variants = ([seen.crop for seen in own] + [blank] * _VARIANTS)[:_VARIANTS]
        cells += [photo.crop, *variants, artists.get(photo.person, blank)]
    return tile(cells, ["photo", *["drawn"] * _VARIANTS, "an artist"] * len(rows), _VARIANTS + 2)
