"""Options made concrete for one photo: which faces, how each changes, and how it is painted."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from caricato.compose.compose import Finish, compose
from caricato.compose.framing import frame_view
from caricato.compose.matte import Matte
from caricato.core import landmarks
from caricato.core.arrays import Pixels, Points
from caricato.core.errors import LandmarkError, NoFaceError, OptionError, ProfileError
from caricato.easel import Easel, wanted_landmarks
from caricato.faces.face import Face
from caricato.geometry import head
from caricato.geometry.view import View
from caricato.media.images import check_size
from caricato.options import DrawOptions
from caricato.paint.painter import Look, noise_of
from caricato.results import DrawnFace
from caricato.shape import exaggerate
from caricato.shape.warped import Change, Warped


def choose(faces: Sequence[Face], choice: str | tuple[int, ...]) -> list[Face]:
    if isinstance(choice, str):
        return list(faces) if choice == "all" else [max(faces, key=lambda face: face.frame.size)]
    if choice[-1] > len(faces):
        found = f"{len(faces)} faces were" if len(faces) > 1 else "1 face was"
        raise NoFaceError(f"there is no face {choice[-1]}; {found} found")
    return [faces[number - 1] for number in choice]


def drawable(faces: Sequence[Face], choice: str | tuple[int, ...]) -> list[Face]:
    """The chosen faces. Of "all", a profile is left as it is, unless there is nothing else."""
    chosen = choose(faces, choice)
    facing = [face for face in chosen if not face.in_profile]
    if not facing or (choice != "all" and len(facing) < len(chosen)):
        raise ProfileError("the face is a profile too steep to draw; both eyes must show")
    return facing


@dataclass(frozen=True, eq=False)
class Order:
    """Options that are checked, with the files they name read. One serves any number of photos."""

    easel: Easel
    options: DrawOptions
    example: Points | None
    wanted: Points | None

    @classmethod
    def of(cls, easel: Easel, given: Mapping[str, Any]) -> Order:
        options = DrawOptions.of(given)
        easel.check(options)
        return cls(easel, options, easel.example(options), wanted_landmarks(options))

    @property
    def look(self) -> Look:
        style = self.options.style or self.easel.painter.styles[0]
        return Look(style, noise_of(self.options.seed), self.options.style_strength)

    @property
    def needs_only_largest(self) -> bool:
        return self.options.faces == "largest" and self.options.framing != "scene"

    def changes(self, photo: Pixels, chosen: Sequence[Face]) -> dict[Face, Change]:
        self.check_wanted(chosen)
        return {face: Change(self.push(photo, face), self.wanted) for face in chosen}

    def push(self, photo: Pixels, face: Face) -> np.ndarray:
        options, shapes = self.options, self.easel.shapes
        if self.example is None:
            skin = head.skin_colour(photo, face.dense)
            reading = shapes.reading(face.dense, skin, options.shape, options.seed)
        else:
            reading = shapes.likening(face.dense, self.example)
        share = face.frame.size / min(photo.shape[:2])
        return exaggerate.amounts(face.dense, reading, options.amount, options.features, share)

    def warp(self, photo: Pixels, faces: Sequence[Face], changes: Mapping[Face, Change]) -> Warped:
        """A close frame takes no heed of neighbours, so it need not wait for them to be read."""
        return Warped.of(
            photo, faces if self.options.framing == "scene" else list(changes), changes
        )

    def view(self, warped: Warped, face: Face) -> View:
        options = self.options
        view = frame_view(warped, face, options.framing, options.size, options.background != "keep")
        check_size(view.width, view.height)
        return view

    def picture(self, warped: Warped, view: View, look: Look, ground: float = 0) -> Pixels:
        layers = self.easel.painter.layers(warped, view, look, ground)
        return compose(warped, view, layers, look.strength, self.finish(warped, view))

    def finish(self, warped: Warped, view: View) -> Finish:
        options, matte = self.options, None
        if options.background != "keep" and warped.heads:
            matte = Matte.of(warped, next(iter(warped.heads)), view, options.framing != "head")
        return Finish(matte, options.colour, options.framing == "circle")

    def settings(self) -> dict[str, Any]:
        """What draws the same picture again, as JSON. Of a file, only its name is kept."""
        options = self.options
        named = (
            Path(options.like).name if isinstance(options.like, str | os.PathLike) else "picture"
        )
        faces = options.faces
        plain = vars(options) | {
            "style": self.look.style,
            "feature": options.features or None,
            "like": None if options.like is None else named,
            "landmarks": None if self.wanted is None else self.wanted.tolist(),
            "face": options.face and (faces if isinstance(faces, str) else list(faces)),
        }
        return {
            name: value.item() if isinstance(value, np.generic) else value
            for name, value in plain.items()
            if value is not None
        }

    def check_wanted(self, chosen: Sequence[Face]) -> None:
        if (wanted := self.wanted) is None:
            return
        if len(chosen) > 1:
            raise OptionError("landmarks are for one face; choose it with face")
        face, given = chosen[0], self.options.landmarks
        file = f" of {given}" if isinstance(given, str | os.PathLike) else ""
        distance = np.linalg.norm(wanted - face.landmarks, axis=1) / face.frame.size
        if distance.max() > 2:
            raise LandmarkError(
                f"landmark {distance.argmax()}{file} lies far outside the face; "
                "landmarks are in the upright photo's pixels"
            )
        if np.ptp(wanted, axis=0).min() < 0.2 * face.frame.size:
            raise LandmarkError(f"the landmarks{file} lie too close together to be a face")


def drawn_faces(warped: Warped, chosen: Sequence[Face], view: View) -> tuple[DrawnFace, ...]:
    targets = [warped.heads[face][landmarks.PUBLIC] for face in chosen]
    return tuple(
        DrawnFace(face.box, face.landmarks, target, view.locate(target))
        for face, target in zip(chosen, targets, strict=True)
    )
