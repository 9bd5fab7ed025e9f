"""A photo as layers: the ground and the bodies as they are, and each head over them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from weakref import WeakKeyDictionary

import cv2
import numpy as np

from caricato.compose.companions import Companions
from caricato.compose.figure import Figure, rim_sources
from caricato.compose.head import Head
from caricato.compose.neckline import Neckline
from caricato.core.arrays import Pixels, Points
from caricato.core.cached import cached_property
from caricato.faces.cutout import Name
from caricato.faces.face import Face
from caricato.faces.fringe import without_fringe
from caricato.geometry import affine
from caricato.geometry.blend import filled, grown, mix, ramp
from caricato.geometry.view import View
from caricato.media.layers import over, rgb, rgba

_PLAIN = 0.12  # In face sizes: the blur of what lies beyond a side, and how soon it sets in.
_BADGE = 13  # In such blurs: a patch of colour under half as tall ends at the side.
_PATCH_FACE = 40  # The size of face, in pixels, at which the place of an old head is filled in.


@dataclass(frozen=True, eq=False)
class HeadInView:
    """A head's layer over the part of a view that it reaches."""

    head: Head
    window: View
    at: tuple[slice, slice]
    """The window's rows and columns in the view."""
    _maps: dict[Name, np.ndarray] = field(default_factory=dict, init=False)

    @cached_property
    def origins(self) -> np.ndarray:
        return self._origins()

    @cached_property
    def matte(self) -> np.ndarray:
        return self._matte()

    def map(self, name: Name) -> np.ndarray:
        """One of the cut-out's maps, moved with the head."""
        if name not in self._maps:
            self._maps[name] = self.head.figure.at(name, self.origins)
        return self._maps[name]

    def _origins(self) -> np.ndarray:
        return self.head.origins(self.window.grid())

    def _matte(self) -> np.ndarray:
        return self.head.matte_at(self.origins)


@dataclass(frozen=True, eq=False)
class Scene:
    """Positions are in the photo's pixels. A view may reach beyond the photo."""

    photo: Pixels
    heads: Sequence[Head]
    """From back to front."""
    people: Mapping[Face, Figure]
    """Everyone who is set apart from the ground, whether their head is changed or not."""
    ground: bool
    """Whether the photo's own ground is kept."""
    bodies: bool
    """Without them, people end at the neck."""
    company: bool = True
    """Whether those who stand with them and have no face in sight are set apart too."""
    _in_view: WeakKeyDictionary[View, list[HeadInView]] = field(
        default_factory=WeakKeyDictionary, init=False
    )

    def heads_in(self, view: View) -> list[HeadInView]:
        """From back to front. What they work out is kept for as long as the view is."""
        if view not in self._in_view:
            self._in_view[view] = self._reached(view)
        return self._in_view[view]

    @cached_property
    def finely_cut(self) -> Scene:
        """The same with single hairs on every edge, for where the photo itself is shown."""
        people = {face: replace(figure, fine=True) for face, figure in self.people.items()}
        heads = [replace(head, figure=people[head.face]) for head in self.heads]
        return replace(self, heads=heads, people=people)

    @cached_property
    def companions(self) -> Companions | None:
        return Companions.of(list(self.people.values())) if self.company else None

    @cached_property
    def necklines(self) -> dict[Head, Neckline]:
        """What stands in for the bodies, in a scene without them."""
        return {} if self.bodies else {head: Neckline.of(head) for head in self.heads}

    def bounds(self) -> Points:
        """The top left and bottom right of all the people."""
        reaches = [head.reach for head in self.heads]
        reaches += [self.companions.points()] if self.companions else []
        points = np.vstack([*reaches, *self._reaches.values()])
        return np.array([points.min(0), points.max(0)])

    def render(self, view: View, ground: bool, edge: np.ndarray | None = None) -> Pixels:
        """RGBA: the people, and with `ground` the photo behind them.

        `edge` is how much of the photo shows at each pixel. Heads stand out over it.
        """
        picture = self.render_bodies(view, ground, edge)
        for seen in self._moving(view):
            picture[seen.at] = over(picture[seen.at], self.render_head(seen))
        return picture

    def render_bodies(self, view: View, ground: bool, edge: np.ndarray | None = None) -> Pixels:
        """RGBA: all that stays where it is in the photo."""
        if not self.bodies:
            where = view.grid()
            clear = np.zeros((view.height, view.width, 4), np.uint8)
            return reduce(over, (line.render(where) for line in self.necklines.values()), clear)
        where = view.grid()
        colours, alpha = self._sampled(where, view.scale)
        colours = self._plain_beside(colours, where, view.scale)
        for seen in self._moving(view):
            patch, fill, hole = self._patches[seen.head]
            if not view.meets(patch.corners()):
                continue
            window, at = view.window(patch.corners())
            matrix, size = window.into(patch), (window.width, window.height)
            fill, hole = (affine.transform(x, matrix, size) for x in (fill, hole))
            colours[at] = mix(colours[at], fill, hole)
        if not ground:
            matte = self.body_matte(view)
            colours, alpha = self._unmixed(colours, matte), alpha * matte
        return rgba(colours, alpha if edge is None else alpha * edge)

    def render_head(self, seen: HeadInView) -> Pixels:
        colours, alpha = self._head_colours(seen)
        return rgba(self._unmixed(colours, seen.matte), alpha * seen.matte)

    def body_matte(self, view: View) -> np.ndarray:
        """How much of each pixel is a person's, less the heads that are lifted off."""
        matte = self.map(view, "person")
        for seen in self._moving(view) if self.bodies else ():
            if not view.meets(seen.head.old_reach):
                continue
            head, (window, at) = seen.head, view.window(seen.head.old_reach)
            where = window.grid()
            lifted = np.minimum(4 * head.matte_at(where), 1) * head.lifted_at(where)
            matte[at] *= 1 - lifted * (1 - head.neck_at(where))
        return matte

    def map(self, view: View, name: Name) -> np.ndarray:
        """One of the cut-outs' maps for all the people, as they are in the photo."""
        result = np.zeros((view.height, view.width), np.float32)
        for line in self.necklines.values():
            result += line.at(name, view.grid())
        for figure, reach in self._reaches.items() if self.bodies else ():
            if view.meets(reach):
                window, at = view.window(reach)
                result[at] += figure.at(name, window.grid())
        if self.companions and name == "person":
            result += self.companions.over(view)
        return result.clip(0, 1)

    @cached_property
    def _reaches(self) -> dict[Figure, Points]:
        reaches = {}
        for face, figure in self.people.items():
            points, margin = figure.outline("person"), face.frame.size / 3
            reaches[figure] = np.array([points.min(0) - margin, points.max(0) + margin])
        return reaches

    def _reached(self, view: View) -> list[HeadInView]:
        reached = [head for head in self.heads if view.meets(head.reach)]
        return [HeadInView(head, *view.window(head.reach)) for head in reached]

    def _head_colours(self, seen: HeadInView) -> tuple[Pixels, np.ndarray]:
        where = seen.head.figure.sources(seen.origins)
        return self._sampled(where, seen.window.scale * seen.head.placement.growth)

    def _unmixed(self, colours: Pixels, matte: np.ndarray) -> Pixels:
        return without_fringe(colours, matte)

    def _moving(self, view: View) -> list[HeadInView]:
        return [seen for seen in self.heads_in(view) if seen.head.moves or not self.bodies]

    def _plain_beside(self, colours: Pixels, where: np.ndarray, scale: float) -> Pixels:
        """Beyond the photo's sides a sleeve keeps its colour, and repeats no badge."""
        middle = (self.photo.shape[1] - 1) / 2
        if (
            not self.people
            or np.abs(where[[0, 0, -1, -1], [0, -1, 0, -1], 0] - middle).max() <= middle
        ):
            return colours
        reach = _PLAIN * max(face.frame.size for face in self.people)
        small = affine.rescale(colours, min(1, 1 / (reach * scale)))[0]
        plain = cv2.resize(cv2.blur(cv2.medianBlur(small, _BADGE), (3, 3)), colours.shape[1::-1])
        return mix(colours, plain, ramp(np.abs(where[..., 0] - middle) - middle, 0, reach))

    def _sampled(self, where: np.ndarray, scale: float) -> tuple[Pixels, np.ndarray]:
        """The photo's RGB, and its alpha from 0 to 1."""
        quality = cv2.INTER_CUBIC if scale > 0.9 else cv2.INTER_LINEAR
        seen = affine.sample(self.photo, rim_sources(self.photo, where), 1.3 * scale, quality)
        if seen.shape[2] == 3:
            return seen, np.ones(seen.shape[:2], np.float32)
        return rgb(seen), seen[..., 3] / np.float32(255)

    @cached_property
    def _patches(self) -> dict[Head, tuple[View, Pixels, np.ndarray]]:
        """For each head, the hole that it leaves and what fills it. Little of that will show."""
        patches = {}
        for head in (head for head in self.heads if head.moves):
            size = head.face.frame.size
            patch = View.around(head.old_reach, margin=0.1 * size).scaled(_PATCH_FACE / size)
            where = patch.grid()
            hole = grown(np.minimum(4 * head.matte_at(where), 1), 1) * head.lifted_at(where)
            colours, _ = self._sampled(where, patch.scale)
            patches[head] = patch, filled(colours, 1 - grown(hole, 1)), hole
        return patches
