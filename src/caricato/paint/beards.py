"""Finding beards and moustaches, which are darker, greyer or rougher than the cheeks."""

from __future__ import annotations

from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import cv2
import numpy as np

from caricato.compose.figure import Figure
from caricato.core import parts
from caricato.core.arrays import Points
from caricato.core.lab import LUMA, to_lab
from caricato.faces.cutout import Cutout
from caricato.geometry import affine, head
from caricato.geometry.blend import blur, blur_within, grown, ramp
from caricato.geometry.view import View
from caricato.media.layers import rgb

_FACE = 128  # Its size in the pixels that are searched.
# Each sign is the logarithm of a ratio to the cheeks: what any face may show of it, the most that
# it counts beyond that, and its weight.
_ALLOWED, _MOST, _WEIGHTS = np.array([(0, 0.02, 0), (1, 0.22, 1.2), (1, 8, 1)], np.float32)
_SURE = 1.45  # What the signs must add up to, over the lip or the chin. Shadows give less.
_NO_SHADOW = (0.7, 1.1)  # Darkness begins to count at this roughness, and counts in full.
_ALSO = 1.15  # Enough for the other of the two, and for the beard's extent.
_DARKER_SIDE = 0.25  # How much the hairier half of a face counts. It may only be in shade.
_PAST_JAW = 0.5  # How far a beard may hang, beside the distance from the jaw to the nose.
_BESIDES = 1.95  # What lip and jaw must show between them, if the lip alone does not tell.
_LEAST_ON_LIP = 0.7  # Or a child's collar and the shade of its chin would pass for one.
_LEAST = 0.012  # Of a patch of it, in squares of the face's size.
_TURNED = 0.45  # Of a face that is turned further, one half cannot be held against the other.
_SHOUTING = 0.45  # A mouth that is open wider has folds and shadows all round it.
THINNEST = 0.42
"""The least level of a beard."""
_GREYER, _DARKER = 0.35, 10  # A grey beard lacks this share of the skin's a*, and less of its L*.
_FEATURES = [*parts.LIPS, parts.INNER_MOUTH, parts.NOSE]

_found: WeakKeyDictionary[Cutout, Beard | None] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Beard:
    view: View
    level: np.ndarray
    """Over the view, and above one half on facial hair."""
    grey: bool

    def at(self, where: np.ndarray) -> np.ndarray:
        return affine.sample(
            self.level, cv2.transform(where, affine.invert(self.view.matrix)), fill=0
        )


def beard_of(figure: Figure) -> Beard | None:
    """It is kept as long as the cut-out is."""
    if figure.cutout not in _found:
        facing = abs(head.turn(figure.face.dense)) < _TURNED and not figure.face.in_profile
        calm = head.mouth_opening(figure.face.dense) < _SHOUTING
        _found[figure.cutout] = _find(figure) if facing and calm else None
    return _found[figure.cutout]


def is_grey(change: np.ndarray, skin: np.ndarray) -> bool:
    """From how a beard's Lab differs from the skin's."""
    return bool(change[1] < -_GREYER * skin[1] and change[0] > -_DARKER)


def _find(figure: Figure) -> Beard | None:
    face, upright = figure.face, figure.face.upright * _FACE
    view = View.around(affine.apply(upright, face.dense[:17]), margin=0.05 * _FACE)
    matrix = affine.chain(view.matrix, affine.invert(upright))
    view = replace(view, matrix=matrix, height=view.height + round(_PAST_JAW / 2 * _FACE))
    p, where, colours = view.locate(face.dense), view.grid(), rgb(view.cut(figure.photo))
    features = face.chance_at(_FEATURES, where)
    skin = (figure.cutout.at("head", where) > 0.5) & (grown(features, 1) < 0.4)

    def within(*corners: Points) -> np.ndarray:
        ring = np.round(corners).astype(np.int32)
        return cv2.fillPoly(np.zeros(skin.shape, np.uint8), [ring], (1,)) > 0

    def middle(*corners: Points) -> np.ndarray | None:
        return np.median(signs[zone], 0) if (zone := within(*corners) & skin).any() else None

    def strength(*halves: np.ndarray | None) -> float:
        seen = [_hairy(half) for half in halves if half is not None]
        return float(_of_both(*seen)) if len(seen) == 2 else 0

    cheeks = skin & np.logical_or(
        *(
            within(p[eye] + (0, 0.06 * _FACE), p[wing], (p[edge] + p[wing]) / 2)
            for eye, wing, edge in ((41, 31, 2), (46, 35, 14))
        )
    )
    if not cheeks.any():
        return None
    levels = colours + np.float32(12)
    light = np.log(levels @ LUMA)
    rough = np.log(blur(np.abs(blur(light, 0.4) - blur(light, 1.1)), 0.8) + 0.004)
    signs = np.dstack([-light, np.log(levels[..., 1] / levels[..., 0]), rough])
    signs -= np.median(signs[cheeks], 0) + _ALLOWED
    on_lip = strength(middle(*p[[31, 32, 50, 48]]), middle(*p[[35, 34, 52, 54]]))
    chin = (p[57] + p[8]) / 2
    on_chin = strength(
        *(middle(chin, p[8], p[a], p[[a, b]].mean(0)) for a, b in ((7, 58), (9, 56)))
    )
    sides = ((p[[4, 7]], p[48]), (p[[12, 9]], p[54]))
    on_jaw = strength(*(middle(*jaw, *(2 * jaw[::-1] + corner) / 3) for jaw, corner in sides))
    # Light from above darkens every chin, so a chin alone tells nothing.
    both = on_chin > _SURE and on_lip + on_jaw > _BESIDES
    if on_lip < (_LEAST_ON_LIP if both else _SURE):
        return None
    soft = _hairy(blur_within(signs, skin, 0.02 * _FACE))
    grows = blur(within(*_where_it_grows(p)).astype(np.float32), 0.03 * _FACE)
    above = ramp(np.arange(len(soft), dtype=np.float32), p[57, 1], p[62, 1])[:, None]
    grows *= (1 - above) * (on_chin > _ALSO) + above * (on_lip > 0.8 * _ALSO)
    level = _of_both(soft, head.halves_swapped(soft, p)) * ramp(grows, 0.1, 0.8) / (2 * _ALSO)
    _, pieces, stats, _ = cv2.connectedComponentsWithStats((level > THINNEST).view(np.uint8))
    large = (stats[:, cv2.CC_STAT_AREA] > _LEAST * _FACE**2)[pieces.astype(int)] & (pieces > 0)
    level *= blur(grown(large.astype(np.float32), 2), 1.6)
    if not (hairs := skin & (level > 0.5)).any():
        return None
    own, bare = (np.median(to_lab(colours)[mask], 0) for mask in (hairs, cheeks))
    level[[0, -1]] = level[:, [0, -1]] = 0
    return Beard(view, (level * (1 - features)).astype(np.float32), is_grey(own - bare, bare))


def _where_it_grows(p: Points) -> Points:
    """Below a line from the sideburns to the nose. It may hang past the jaw."""
    out = np.array([(-0.03 * _FACE, 0), (0.03 * _FACE, 0)])
    cheeks, lips = (
        0.65 * p[[3, 13]] + 0.35 * p[[31, 35]],
        0.4 * p[[48, 54]] + 0.6 * p[[31, 35]] + out,
    )
    hanging = p[14:1:-1] + _PAST_JAW * (p[14:1:-1] - p[30]) * np.hanning(13)[:, None] ** 2
    top = [p[1], cheeks[0], lips[0], p[33], lips[1], cheeks[1], p[15]]
    return np.vstack([top, hanging + 0.05 * (hanging - p[30])])


def _hairy(signs: np.ndarray) -> np.ndarray:
    dark, grey, rough = np.moveaxis(signs.clip(0, _MOST) * _WEIGHTS, -1, 0)
    return dark * ramp(rough + dark * ramp(dark, 0.5, 0.8), *_NO_SHADOW) + grey + rough


def _of_both(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    return np.minimum(left, right) + _DARKER_SIDE * np.abs(left - right)
