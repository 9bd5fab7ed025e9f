"""Short loops made from one photo."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from caricato.core.arrays import Pixels
from caricato.core.errors import LimitError, OptionError
from caricato.core.limits import MAX_ANIMATION_SIZE
from caricato.faces.face import Face
from caricato.order import Order, drawn_faces
from caricato.paint.painter import PHOTO, noise_of
from caricato.results import Animation
from caricato.shape.warped import Change

_USUAL_SIDE = 640
_MORPH_FRAMES, _NOISE_FRAMES = 14, 24


def animate(
    order: Order, kind: str, photo: Pixels, faces: Sequence[Face], chosen: Sequence[Face]
) -> Animation:
    if kind not in ("morph", "noise"):
        raise OptionError(f"unknown animation {kind!r}; choose from morph, noise")
    if (order.options.size or 0) > MAX_ANIMATION_SIZE:
        raise LimitError(f"an animation's size is at most {MAX_ANIMATION_SIZE} px")
    look, changes = order.look, order.changes(photo, chosen)
    warped = order.warp(photo, faces, changes)
    view = order.view(warped, chosen[0])
    if not order.options.size:
        view = view.scaled(min(1, _USUAL_SIDE / max(view.width, view.height)))

    if kind == "morph":
        frames = []
        for share in (1 - np.cos(np.linspace(0, np.pi, _MORPH_FRAMES))) / 2:
            partway = {face: _partway(face, change, share) for face, change in changes.items()}
            thinner = replace(look, strength=share * look.strength)
            frames.append(order.picture(order.warp(photo, faces, partway), view, thinner))
        between = [50] * (_MORPH_FRAMES - 2)
        frames, milliseconds = frames + frames[-2:0:-1], [700, *between, 1500, *between]
    else:
        if look.style == PHOTO:
            raise OptionError("the style photo has no noise to walk through")
        # A circle, so that the loop closes.
        axes = np.linalg.qr(np.array([noise_of(order.options.seed + k) for k in (1, 2)]).T)[0]
        angles = np.linspace(0, 2 * np.pi, _NOISE_FRAMES, endpoint=False)
        walk = 2.2 * np.stack([np.cos(angles), np.sin(angles)], 1) @ axes.T
        frames = [order.picture(warped, view, replace(look, noise=noise)) for noise in walk]
        milliseconds = [100] * _NOISE_FRAMES
    settings = order.settings() | {"animate": kind}
    return Animation(frames, milliseconds, drawn_faces(warped, chosen, view), settings)


def _partway(face: Face, change: Change, share: float) -> Change:
    if change.wanted is None:
        return Change(share * change.push)
    return Change(share * change.push, face.landmarks + share * (change.wanted - face.landmarks))
