"""Sorting caricatures into styles by how their faces are made: colour, line, flatness, grain."""

from __future__ import annotations

from dataclasses import dataclass, replace

import cv2
import numpy as np

from caricato.core.lab import to_lab
from caricato.datasets.prepared import Item
from caricato.geometry import affine

NOISE = 4
_SIDE = 128
_MEASURES = ("chroma", "light", "contrast", "extremes", "line", "flat", "grain", "paper")


@dataclass(frozen=True)
class Artwork:
    item: Item
    style: str
    manner: np.ndarray
    """Its line, grain, contrast and colour, in deviations within the style: the painter's noise."""


def sort_by_style(items: list[Item]) -> list[Artwork]:
    """Each caricature that fits a style. The rules rank the collection against itself."""
    raw = np.array([_measure(item) for item in items])
    ranks = (raw.argsort(0).argsort(0) + 0.5) / len(raw)
    m = dict(zip(_MEASURES, raw.T, strict=True))
    r = dict(zip(_MEASURES, ranks.T, strict=True))
    style = np.full(len(items), "", object)

    def take(name: str, among: np.ndarray, score: np.ndarray, share: float) -> None:
        free = np.flatnonzero(among & (style == ""))
        style[free[np.argsort(-score[free])[: round(share * among.sum())]]] = name

    grey = m["chroma"] < 9
    take("ink", grey, r["extremes"] + 1.3 * r["line"] + 0.4 * r["light"], 0.33)
    take("pencil", grey, 2 * r["light"] + r["grain"] + r["paper"], 0.42)
    take("comic", ~grey, np.minimum(r["line"] + 0.15, r["flat"]) + 0.4 * r["line"], 0.15)
    take("watercolour", ~grey, 1.5 * r["light"] + r["paper"] + r["grain"] - r["contrast"], 0.15)
    take("airbrush", ~grey, r["contrast"] + r["chroma"] / 2 - 1.5 * r["grain"] - r["line"] / 2, 0.2)
    take("paint", ~grey, r["contrast"] + r["line"] + r["grain"] / 2 - r["extremes"], 0.36)

    artworks = []
    for name in sorted(set(style) - {""}):
        members = np.flatnonzero(style == name)
        along = [r["line"], r["grain"] - r["flat"], r["contrast"], r["chroma"]]
        manners = _standard(np.stack(along, 1)[members])
        artworks += [Artwork(items[i], name, z) for i, z in zip(members, manners, strict=True)]
    return artworks


def _standard(values: np.ndarray) -> np.ndarray:
    return ((values - values.mean(0)) / (values.std(0) + 1e-6)).clip(-2, 2).astype(np.float32)


def _measure(item: Item) -> list[float]:
    image, box = item.pixels(), item.faces[0].box
    square = replace(box, width=box.size, height=box.size)
    view = affine.chain(affine.scaling(2 / _SIDE, 2 / _SIDE), affine.shifting(-0.5, -0.5))
    where = affine.grid(_SIDE, _SIDE, affine.chain(view, square.matrix))
    face = affine.sample(image, where, _SIDE / box.size)
    lab = to_lab(face)
    light = np.ascontiguousarray(lab[..., 0])
    low, high = np.percentile(light, (2, 95))
    level = (light - low) / max(high - low, 1)
    fine = np.abs(light - cv2.GaussianBlur(light, (0, 0), 1))
    slope = np.hypot(*np.gradient(light))
    ridges = cv2.morphologyEx(light, cv2.MORPH_BLACKHAT, np.ones((5, 5), np.uint8))
    return [
        float(np.percentile(np.hypot(lab[..., 1], lab[..., 2]), 70)),
        float(np.median(light)),
        float(cv2.GaussianBlur(light, (0, 0), 3).std()),
        float(((level < 0.15) | (level > 0.85)).mean()),
        float(np.percentile(ridges, 96)),
        float((slope < 0.6).mean()),
        float(np.median(fine)),
        float((image[::4, ::4].min(2) > 225).mean()),
    ]
