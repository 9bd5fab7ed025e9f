"""A photo that is read once and drawn many times."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from caricato.core.arrays import Pixels
from caricato.core.declare import check_number
from caricato.core.errors import OptionError, naming
from caricato.core.limits import MAX_VARIANTS
from caricato.easel import Easel
from caricato.faces.face import Face
from caricato.geometry import affine
from caricato.jobs import animation as motion
from caricato.media.sheets import tile
from caricato.options import Choice, parse_choice
from caricato.order import Order, choose, drawable, drawn_faces
from caricato.parsing import Parsing
from caricato.results import Animation, Caricature

_CELL = 384


@dataclass(frozen=True, eq=False)
class Portrait:
    image: Pixels = field(repr=False)
    """The upright photo: uint8, height × width × RGB or RGBA."""
    faces: tuple[Face, ...]
    """Left to right."""
    source: Path | None
    easel: Easel = field(repr=False)

    def draw(self, **options: Any) -> Caricature:
        """Draws a caricature. The options are those of `caricato draw`, with underscores."""
        return self.fill(Order.of(self.easel, options))

    def variants(self, count: int, **options: Any) -> list[Caricature]:
        """Caricatures that differ in shape, style and noise, unless an option fixes one."""
        return [self.fill(order) for order in vary(Order.of(self.easel, options), count)]

    def sheet(self, count: int = 9, **options: Any) -> Caricature:
        """Variants side by side, each above the options that draw it again."""
        return self.fill_sheet(Order.of(self.easel, options), count)

    def animate(self, kind: str = "morph", **options: Any) -> Animation:
        """A loop that morphs from photo to caricature, or with "noise" wanders through strokes."""
        return self.fill_animation(Order.of(self.easel, options), kind)

    def parse(self, face: Choice = "all") -> Parsing:
        """Labels each pixel with the part that it shows."""
        with naming(self._name):
            return Parsing.of(
                self.easel.model, self.image, choose(self.faces, parse_choice(face)), self.source
            )

    def fill(self, order: Order) -> Caricature:
        with naming(self._name):
            chosen = self._chosen(order)
            warped = order.warp(self.image, self.faces, order.changes(self.image, chosen))
            view = order.view(warped, chosen[0])
            image, faces = (
                order.picture(warped, view, order.look),
                drawn_faces(warped, chosen, view),
            )
        return Caricature(image, faces, order.settings(), view.matrix, source=self.source)

    def fill_sheet(self, order: Order, count: int) -> Caricature:
        """`size` is that of the whole sheet."""
        size, columns = order.options.size, 1
        while columns**2 < count:
            columns += 1
        cell = max(size // columns, 96) if size else _CELL
        small = replace(order, options=replace(order.options, size=cell))
        drawn = [self.fill(variant) for variant in vary(small, count)]
        labels = [
            f"{number}:  --seed {picture.settings['seed']} --style {picture.settings['style']}"
            for number, picture in enumerate(drawn, 1)
        ]
        image = tile([picture.image for picture in drawn], labels, columns)
        image = affine.rescale(image, size / max(image.shape))[0] if size else image
        settings = order.settings() | {
            "style": order.options.style,
            "variants": count,
            "sheet": True,
        }
        return Caricature(image, drawn[0].faces, settings, source=self.source)

    def fill_animation(self, order: Order, kind: str) -> Animation:
        with naming(self._name):
            moving = motion.animate(order, kind, self.image, self.faces, self._chosen(order))
        return replace(moving, source=self.source)

    def each_face(self, order: Order) -> Iterator[tuple[int | None, Order]]:
        """An order for each chosen face, with its number, where a frame holds only one."""
        with naming(self._name):
            chosen = drawable(self.faces, order.options.faces)
        if order.options.framing == "scene" or len(chosen) == 1:
            yield None, order
            return
        for number in (self.faces.index(face) + 1 for face in chosen):
            yield number, replace(order, options=replace(order.options, face=number))

    def _chosen(self, order: Order) -> list[Face]:
        chosen = drawable(self.faces, order.options.faces)
        if len(chosen) > 1 and order.options.framing != "scene":
            raise OptionError(
                f"the frame {order.options.framing} holds one face, and {len(chosen)} are chosen; "
                "draw each by its number"
            )
        return chosen

    @property
    def _name(self) -> object:
        return self.source or "the picture"


def vary(order: Order, count: int) -> list[Order]:
    """Each variant takes the next seed, and unless the style is fixed, the next drawn style."""
    check_number("variants", count, 1, MAX_VARIANTS, whole=True)
    options, styles = order.options, order.easel.painter.styles[:-1]
    changes: list[dict[str, Any]] = [
        {"seed": options.seed + index, "style": options.style or styles[index % len(styles)]}
        for index in range(count)
    ]
    return [replace(order, options=replace(options, **change)) for change in changes]
