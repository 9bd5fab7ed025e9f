"""Telling the painter what is skin, hair, eyes, teeth and clothes."""

from __future__ import annotations

from weakref import WeakKeyDictionary

import cv2
import numpy as np

from caricato.compose.figure import Figure
from caricato.compose.scene import Scene
from caricato.core import parts
from caricato.expression.eyes import behind_dark_lenses
from caricato.faces.face import Face
from caricato.faces.level import LevelFace, patch
from caricato.geometry import affine, lens
from caricato.geometry.view import View
from caricato.paint.glasses import glasses_of
from caricato.paint.greybeards import grey_beard_at

NAMES = ("skin", "hair", "eyes", "teeth", "clothes", "face", "brows", "lips")
"""The first five share each pixel of a person. The last three lie over the skin."""
CELL = 2
"""The maps have one value for each square of this many pixels a side."""
_BEARD = 0.6  # How far a grey one counts as hair.
_BROW_LIGHT = (0.78, 0.92)  # Of the skin's: in full brows, and in faint ones such as a baby's.
_FAINT = 0.8  # How far those count as brows. Told more, the painter draws them as heavy as any.
_FEATURES = (parts.EYES, [parts.part_id("inner_mouth")], parts.BROWS, parts.LIPS)

_read: WeakKeyDictionary[Face, tuple[np.ndarray, np.ndarray]] = WeakKeyDictionary()


def part_maps(scene: Scene, view: View, matte: np.ndarray) -> np.ndarray:
    """uint8, rows × columns of cells × NAMES. `matte` is the people's over the view's pixels."""
    cells = view.resized(view.width // CELL, view.height // CELL)
    skin, hair = scene.map(cells, "skin"), scene.map(cells, "hair")
    eyes, teeth, brows, lips, face = np.zeros((5, *skin.shape), np.float32)
    for seen in scene.heads_in(cells):
        head, where, at = seen.head, seen.origins, seen.at
        features, whole = _features(head.figure)
        read = lens.to_cells(head.face.view, where, len(whole))
        own = [
            *cv2.split(affine.sample(features, read, fill=0)),
            affine.sample(whole, read, fill=0),
        ]
        beard = grey_beard_at(head.figure, where)
        own += [
            seen.map("skin"),
            np.maximum(seen.map("hair"), 0 if beard is None else _BEARD * beard),
        ]
        for below, above in zip((eyes, teeth, brows, lips, face, skin, hair), own, strict=True):
            below[at] += seen.matte * (above - below[at])
    skin = (np.minimum(np.maximum(skin, face), 1 - hair) - eyes - teeth).clip(0)
    clothes, levels = (1 - skin - hair - eyes - teeth).clip(0), 255 * in_cells(matte)
    maps = skin, hair, eyes, teeth, clothes, face, brows, lips
    return cv2.merge([cv2.convertScaleAbs(part * levels) for part in maps])


def in_cells(values: np.ndarray) -> np.ndarray:
    """The mean of each cell's pixels."""
    return cv2.resize(values, None, fx=1 / CELL, fy=1 / CELL, interpolation=cv2.INTER_AREA)


def _features(figure: Figure) -> tuple[np.ndarray, np.ndarray]:
    """The reader's maps of `_FEATURES`, and of the whole face."""
    photo, face = figure.photo, figure.face
    if face not in _read:
        chosen = np.zeros((face.maps.shape[2], len(_FEATURES)), np.float32)
        for column, ids in enumerate(_FEATURES):
            chosen[list(ids), column] = 1
        # Told of eyes, the painter would draw them through sunglasses.
        level, glasses = LevelFace(photo, face), glasses_of(figure)
        chosen[:, 0] *= not (glasses.dark if glasses else behind_dark_lenses(level))
        chosen[:, 2] *= np.interp(_brow_light(level), _BROW_LIGHT, (1, _FAINT))
        whole = np.isin(np.arange(len(chosen)), range(1, parts.HAIR)).astype(np.float32)
        _read[face] = face.maps @ chosen, face.maps @ whole
    return _read[face]


def _brow_light(level: LevelFace) -> float:
    """The green of the brows over that of the skin round them."""
    points = level.points[17:27]
    where = patch(points.min(0) - 0.1, points.max(0) + 0.1, 0.01)
    brows = sum(level.chance(part, where) for part in parts.BROWS)
    around = cv2.blur(np.asarray(brows), (13, 13)) * level.chance(parts.SKIN, where)
    green = level.colours(where)[..., 1] + 5
    own, skin = (np.average(green, weights=weight + 1e-6) for weight in (brows, around))
    return float(own / skin)
