"""Options made ready for the pipeline: checked against a model, with the files they name read."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Unpack, cast

from caricato.compose.background import Background, read_background
from caricato.compose.layout import Imprint, Layout, blank_page, lay_out, on_ribbon
from caricato.compose.wash import PAPER
from caricato.core.arrays import Points
from caricato.core.frames import FRAMES, Frame
from caricato.core.paper import Size
from caricato.errors import OptionError
from caricato.faces.photo import largest, read_photo
from caricato.media.encode import NO_VECTORS
from caricato.media.images import check_size
from caricato.options import DrawOptions, check_options, parse_choice, parse_features
from caricato.paint.painter import VECTOR_STYLES, Look, Painter, noise_of
from caricato.shape.plan import Shaping, shapes_of
from caricato.shape.wanted import Wanted, read_wanted
from caricato.weights.model import Model

_AFTER_SCENE = {"style", "style_strength", "background", "outline", "size", "paper", "caption"}
"""The options that only paint and finish. Any other arranges the scene anew."""


@dataclass(frozen=True, eq=False)
class Settings:
    """One serves any number of photos."""

    options: DrawOptions
    default_style: str
    background: Background
    example: Points | None
    """The dense landmarks of `like`."""
    wanted: Sequence[Wanted]
    """The points of `landmarks`."""
    imprint: Imprint
    film: bool = False
    """Whether people need room to move."""

    @classmethod
    def of(cls, model: Model, given: Mapping[str, Any]) -> Settings:
        options, painter = check_options(given), Painter(model)
        painter.check(options["style"])
        shapes_of(model).check(options["shape"])
        like = options["like"]
        return cls(
            options,
            painter.styles[0],
            read_background(options["background"]),
            None if like is None else largest(read_photo(model, like, True).faces).dense,
            read_wanted(options["landmarks"]),
            Imprint.of(options),
        )

    def but(self, **changes: Unpack[DrawOptions]) -> Settings:
        """The same with other values, which are not checked and may name no file."""
        return replace(self, options=self.options | changes)

    @property
    def shaping(self) -> Shaping:
        options, exaggeration = self.options, self.options["exaggeration"]
        return Shaping(
            exaggeration=float(not self._one_wanted) if exaggeration is None else exaggeration,
            name=options["shape"],
            seed=options["seed"],
            features=parse_features(options["feature"]),
            example=self.example,
            posed=options["expression"] is not None,
        )

    @property
    def look(self) -> Look:
        options = self.options
        style = options["style"] or self.default_style
        return Look(style, noise_of(options["seed"]), options["style_strength"])

    @property
    def frame(self) -> Frame:
        look, replaced = self.look, self.background.replaced
        frame = FRAMES[self.options["frame"] or ("head" if replaced else "scene")]
        hidden = 1 if replaced else look.strength * look.paints
        return replace(frame, closing=0 if self.film else hidden)

    @property
    def changes_faces(self) -> bool:
        """Whether faces are painted or reshaped, and not only framed or cut out."""
        shaping = self.shaping
        return bool(self.look.paints or shaping.exaggeration or shaping.posed or self.wanted)

    @property
    def bodies(self) -> bool:
        """Whether people keep their bodies, or end at the neck."""
        return self.frame.body or not self.background.replaced

    @property
    def far_bodies(self) -> bool:
        """Whether more of a body may show than the cutter's close scan of a head holds."""
        return self.frame.body or (self.bodies and self.on_page)

    @property
    def quick_cut(self) -> bool:
        """One head before its own ground shows little of a body, so it needs no spotter."""
        return not (self.frame.whole or self.background.replaced)

    @property
    def networks(self) -> list[str]:
        """Those that drawing will run once the faces are read, in order."""
        painted = self.look.paints and self.look.style not in VECTOR_STYLES
        return ["spotter"] * (not self.quick_cut) + ["cutter"] + ["painter", "enlarger"] * painted

    @property
    def size(self) -> Size | None:
        return cast(Size | None, self.options["size"])

    @property
    def on_page(self) -> bool:
        """Whether the picture is a print, with a page of a given shape or with lettering."""
        return bool(self.options["paper"] or isinstance(self.size, tuple) or self.imprint)

    def layout(self, natural: tuple[int, int], fixed: bool = False) -> Layout:
        """For a picture whose own width and height are `natural`. A `fixed` one keeps its shape."""
        # A circle of colour would not show on a page of that colour.
        ground = replace(self.background, colour=None) if self.frame.round else self.background
        page = blank_page(natural, self.size, self.options["paper"], ground)
        check_size(page.width, page.height)
        if page.paper and self.imprint.caption and page.colour == PAPER and not fixed:
            return on_ribbon(page, self.imprint)
        layout = lay_out(page, self.imprint) if self.imprint or fixed else Layout.filling(page)
        return replace(layout, area=layout.area.holding(*natural)) if fixed else layout

    def plain(self, size: Size | None) -> Settings:
        """For a picture of this size with no page around it."""
        bare = self.but(size=size, paper=None, caption=None)
        return replace(bare, imprint=replace(self.imprint, caption=None, logo=None))

    @property
    def faces(self) -> str | tuple[int, ...]:
        if self.options["face"]:
            return parse_choice(self.options["face"])
        return "foreground" if self.frame.whole and not self._one_wanted else "largest"

    @property
    def _one_wanted(self) -> bool:
        """Whether landmarks are given without a face's number."""
        return any(wanted.number is None for wanted in self.wanted)

    @property
    def needs_only_largest(self) -> bool:
        return self.faces == "largest" and not self.frame.whole and not self.wanted

    @property
    def all_vectors(self) -> bool:
        """Whether nothing in the picture is made of pixels."""
        look = self.look
        return (
            look.style in VECTOR_STYLES and look.strength == 1 and self.background.picture is None
        )

    @property
    def scene_inputs(self) -> object:
        """Equal for two settings that arrange a photo's people alike."""
        own = {name: value for name, value in self.recorded().items() if name not in _AFTER_SCENE}
        example = None if self.example is None else self.example.tolist()
        return repr(own), example, self.frame.name, self.background.replaced

    def check_format(self, format: str | None) -> None:
        if format == "jpg" and self.background.transparent:
            raise OptionError("JPEG cannot be transparent; use png or webp")
        if format == "svg" and not self.all_vectors:
            raise OptionError(NO_VECTORS)

    def recorded(self) -> dict[str, Any]:
        """What draws the same picture again, as JSON. No file is named: a name may be private."""
        faces = self.faces
        points = {str(wanted.number): wanted.points.tolist() for wanted in self.wanted}
        plain = dict(self.options) | {
            "style": self.look.style,
            "like": None,
            "font": None,
            "logo": None,
            "size": "x".join(map(str, self.size)) if isinstance(self.size, tuple) else self.size,
            "landmarks": points.get("None", points) or None,
            "background": self.options["background"] if self.background.picture is None else "wash",
            "face": self.options["face"] and (faces if isinstance(faces, str) else list(faces)),
        }
        return {name: value for name, value in plain.items() if value is not None}
