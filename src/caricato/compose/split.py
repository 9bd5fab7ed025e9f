"""Taking a finished picture apart into ground, bodies and heads, which add up to it again."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import cv2
import numpy as np

from caricato.compose.finish import Paint, laid
from caricato.compose.scene import Scene
from caricato.core.arrays import Pixels
from caricato.core.cancel import stop_if_cancelled
from caricato.geometry import affine
from caricato.geometry.blend import filled, grown, mix, ramp
from caricato.geometry.view import View
from caricato.media.layers import LAYERS, rgba, with_alpha

_COARSE = 512  # The longer side at which what a layer hides is made up.
_RIM = 2  # In those pixels: a figure's contour reaches this far beyond its matte.


def split(
    image: Pixels, scene: Scene, view: View, people: Sequence[Paint], ground: Pixels | None
) -> dict[str, Pixels]:
    """RGBA layers, bottom first.

    `people` is their paint, if it is apart from the ground's, and `ground` the picture without
    them, if there is one. Behind a layer, what is not known is filled in from around it.
    """
    scene = scene if people else scene.finely_cut
    small = view.scaled(_COARSE / max(view.width, view.height))
    seen = affine.resize(image, small.width, small.height)
    heads, bodies = np.zeros((small.height, small.width), np.float32), scene.body_matte(small)
    bodies = grown(grown(bodies, -_RIM), _RIM)  # Without the thin rim that an old head leaves.
    for head in scene.heads_in(small):
        heads[head.at] = np.maximum(heads[head.at], head.matte)
    # Over a body a head ends with its own contour; elsewhere it takes its faintest wisps along.
    near = grown(ramp(heads, 0.2, 0.6), _RIM / 2)
    heads = np.maximum(near, grown(ramp(heads, 0, 0.1), 4 * _RIM) * (1 - grown(bodies, _RIM)))
    plate = filled(seen, 1 - grown(ramp(np.maximum(near, bodies), 0, 0.2), _RIM))
    necks = filled(np.ascontiguousarray(seen[..., :3]), bodies * (1 - grown(heads, 1)))

    layers = {name: np.empty((view.height, view.width, 4), np.uint8) for name in LAYERS}
    for tile, at in view.tiles():
        stop_if_cancelled()
        shown = _enlarger(tile, small)
        cut_out = laid(people, tile) if people else scene.render(tile, ground=False)
        matte = cut_out[..., 3] / np.float32(255)
        behind = mix(image[at], shown(plate), ramp(matte, 0, 0.2)) if ground is None else ground[at]
        behind = with_alpha(behind)
        colours, alpha = _unmixed(with_alpha(image[at]), behind, matte)
        on_head = np.minimum(shown(heads), alpha)
        hidden = on_head > 0.998
        on_body = np.where(hidden, shown(bodies), (alpha - on_head) / (1 - on_head).clip(0.002))
        layers["ground"][at] = behind
        layers["bodies"][at] = rgba(
            np.where(hidden[..., None], shown(necks), colours), on_body.clip(0, 1)
        )
        layers["heads"][at] = rgba(colours, on_head)
    for layer in layers.values():
        layer[layer[..., 3] == 0] = 0
    return layers


def _enlarger(tile: View, small: View) -> Callable[[np.ndarray], np.ndarray]:
    return lambda values: tile.taken(values, small)


def _unmixed(picture: Pixels, behind: Pixels, alpha: np.ndarray) -> tuple[Pixels, np.ndarray]:
    """The colours and the alpha that turn `behind` into `picture`. Alpha rises where it must."""
    wanted, below = (
        cv2.cvtColor(own, cv2.COLOR_RGBA2mRGBA) / np.float32(255) for own in (picture, behind)
    )
    darker = (below - wanted) / np.maximum(below, 0.004)
    lighter = (wanted - below) / np.maximum(1 - below, 0.004)
    alpha = np.maximum(alpha * (below[..., 3] >= 1), np.maximum(darker, lighter).max(2)).clip(0, 1)
    own = (wanted - (1 - alpha[..., None]) * below)[..., :3] / np.maximum(alpha, 1e-3)[..., None]
    return (255 * own.clip(0, 1) + 0.5).astype(np.uint8), alpha
