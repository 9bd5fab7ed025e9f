"""What each `--frame` shows."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

FrameName = Literal["scene", "head", "square", "circle"]


@dataclass(frozen=True, kw_only=True)
class Frame:
    name: FrameName
    whole: bool = False
    """It shows the whole photo with any number of faces, and not one head."""
    margin: float = 0
    """The room around a head, in sizes of its face."""
    square: bool = False
    round: bool = False
    body: bool = True
    """Whether a cut-out keeps the body, or ends at the neck."""
    closing: float = 0
    """From 0 to 1: how far a whole frame closes in on the people, whose setting is not shown."""


FRAMES = {
    frame.name: frame
    for frame in (
        Frame(name="scene", whole=True),
        Frame(name="head", margin=0.13, body=False),
        Frame(name="square", margin=0.22, square=True),
        Frame(name="circle", margin=0.3, square=True, round=True),
    )
}
