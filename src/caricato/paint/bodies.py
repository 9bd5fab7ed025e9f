"""Tidying the bodies' matte, before a line is drawn round it."""

from __future__ import annotations

import cv2
import numpy as np

from caricato.compose.rough import RoughScene
from caricato.compose.scene import Scene
from caricato.geometry.blend import grown
from caricato.geometry.view import View

# Lengths are in sizes of the drawn face, and areas in its squares.
_SLIVER = 0.05  # Half the width of what is too thin to show beside a head.
_SPUR = 0.07  # The same for cloth anywhere, in sizes of the face in the photo.
_STUB, _ISLAND = 0.04, 0.2  # The most area of each.
_SLOT = 0.08  # A gap of less area is closed, if the photo has none there.
_NECK = 0.55  # Nothing is left out of the neck, this far beside and above the chin.
_COLLAR = 0.1  # Nothing is left out from this far above the chin on.


def tidy_bodies(scene: RoughScene, face: float) -> np.ndarray:
    """The bodies' matte, without the slivers and slots that lifting and growing heads leaves."""
    matte, reach = scene.body_matte(scene.grid), round(_SLIVER * face)
    heads, beside = np.zeros((2, *matte.shape), np.uint8)
    for seen in (seen for seen in scene.heads_in(scene.grid) if seen.head.moves):
        own = (seen.matte > 0.5).view(np.uint8)
        across, down = seen.head.upright_at(seen.window.grid())
        above = down < seen.head.chin - np.where(np.abs(across) < _NECK, _NECK, _COLLAR)
        heads[seen.at] |= own
        beside[seen.at] |= above & (cv2.dilate(own, np.ones((4 * reach + 1,) * 2, np.uint8)) > 0)
    shown = (matte > 0.5) & (heads == 0)
    thin = _thin(shown, reach)
    matte *= 1 - grown(shown & beside & thin, 2) * thin
    least = min(head.face.frame.size for head in scene.heads) * scene.grid.scale
    spurs = _thin((matte > 0.5) | (heads > 0), round(_SPUR * least))
    matte *= 1 - spurs * (grown(scene.map(scene.grid, "skin"), 2) < 0.5)
    matte *= 1 - _stubs((matte > 0.5) & (heads == 0), scene, face)
    matte *= 1 - _islands(
        (matte > 0.5) | (heads > 0), min(h.size for h in scene.heads) * scene.grid.scale
    )
    count, gaps, stats, _ = cv2.connectedComponentsWithStats((matte < 0.5) & (heads ^ 1))
    was = scene.map(scene.grid, "person")
    for number in np.flatnonzero(stats[:count, cv2.CC_STAT_AREA] < _SLOT * face**2):
        if number and was[gap := gaps == number].mean() > 0.5:
            matte = np.maximum(matte, grown(gap.astype(np.float32), 2))
    return matte


def _thin(mask: np.ndarray, reach: int) -> np.ndarray:
    """uint8: 0 on what is more than twice `reach` wide."""
    return 1 - grown(grown(mask.view(np.uint8), -reach), reach + 1)


def _stubs(shown: np.ndarray, scene: RoughScene, face: float) -> np.ndarray:
    """uint8: the ends of old hair that stick out of the bodies, where grown hair has moved away."""
    left = (shown & (scene.map(scene.grid, "hair") > 0.4)).view(np.uint8)
    count, pieces, stats, _ = cv2.connectedComponentsWithStats(left)
    outside = grown((scene.map(scene.grid, "person") < 0.5).view(np.uint8), 2) > 0
    outside &= cut_off(scene, scene.grid, scene.grid.grid()) == 0
    open_sided = np.bincount(pieces[outside], minlength=count) > _SLIVER * face
    stubs = open_sided & (stats[:, cv2.CC_STAT_AREA] < _STUB * face**2)
    return grown(stubs.view(np.uint8)[pieces.astype(int)] * left, 1)


def _islands(mask: np.ndarray, face: float) -> np.ndarray:
    """uint8: the small pieces, such as a bag whose strap was too thin to keep."""
    _, pieces, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8))
    small = stats[:, cv2.CC_STAT_AREA] < _ISLAND * face**2
    return grown(small.view(np.uint8)[pieces.astype(int)] * mask, 1)


def cut_off(scene: Scene, view: View, where: np.ndarray) -> np.ndarray:
    """1 along the view's rim and the photo's lower border, where figures are cut off."""
    below = where[..., 1] > len(scene.photo) - 0.5 - 2 / view.scale
    floor = (below & scene.bodies).astype(np.float32)
    floor[:2] = floor[-2:] = floor[:, :2] = floor[:, -2:] = 1
    return floor
