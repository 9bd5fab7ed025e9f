"""Options made ready for the pipeline: checked against a model, with the files they name read."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Unpack

from caricato.compose.background import Background, read_background
from caricato.core.arrays import Points
from caricato.core.errors import OptionError
from caricato.core.frames import FRAMES, Frame
from caricato.faces.photo import largest, read_photo
from caricato.options import Chosen, DrawOptions, check_options, parse_choice, parse_features
from caricato.paint.painter import Look, Painter, noise_of
from caricato.shape.plan import Shaping, shapes_of
from caricato.shape.wanted import read_wanted
from caricato.weights.model import Model


@dataclass(frozen=True, eq=False)
class Settings:
    """One serves any number of photos."""

    options: DrawOptions
    default_style: str
    background: Background
    example: Points | None
    """The dense landmarks of `like`."""
    wanted: Points | None
    """The points of `landmarks`."""

    @classmethod
    def of(cls, model: Model, given: Mapping[str, Any]) -> Settings:
        options, painter = check_options(given), Painter(model)
        painter.check(options["style"])
        shapes_of(model).check(options["shape"])
        like, landmarks = options["like"], options["landmarks"]
        return cls(
            options,
            painter.styles[0],
            read_background(options["background"]),
            None if like is None else largest(read_photo(model, like, True).faces).dense,
            None if landmarks is None else read_wanted(landmarks),
        )

    def but(self, **changes: Unpack[DrawOptions]) -> Settings:
        """The same with other values, which are not checked and may name no file."""
        return replace(self, options=self.options | changes)

    @property
    def shaping(self) -> Shaping:
        options, exaggeration = self.options, self.options["exaggeration"]
        return Shaping(
            exaggeration=float(self.wanted is None) if exaggeration is None else exaggeration,
            name=options["shape"],
            seed=options["seed"],
            features=parse_features(options["feature"]),
            example=self.example,
        )

    @property
    def look(self) -> Look:
        options = self.options
        style = options["style"] or self.default_style
        return Look(style, noise_of(options["seed"]), options["style_strength"])

    @property
    def frame(self) -> Frame:
        return FRAMES[self.options["frame"] or ("head" if self.background.replaced else "scene")]

    @property
    def faces(self) -> Chosen:
        everyone = self.frame.whole and self.wanted is None
        return parse_choice(self.options["face"] or ("all" if everyone else "largest"))

    @property
    def needs_only_largest(self) -> bool:
        return self.faces == "largest" and not self.frame.whole

    def check_format(self, format: str | None) -> None:
        if format == "jpg" and self.background.transparent:
            raise OptionError("JPEG cannot be transparent; use png or webp")

    def recorded(self) -> dict[str, Any]:
        """What draws the same picture again, as JSON. No file is named: a name may be private."""
        faces = self.faces
        plain = dict(self.options) | {
            "style": self.look.style,
            "like": None,
            "landmarks": None if self.wanted is None else self.wanted.tolist(),
            "face": self.options["face"] and (faces if isinstance(faces, str) else list(faces)),
        }
        return {name: value for name, value in plain.items() if value is not None}
