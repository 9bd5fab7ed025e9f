"""The first half of drawing a key frame: cutting out, arranging and framing, kept steady."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from caricato import pipeline
from caricato.compose.head import Placement
from caricato.compose.layout import Layout
from caricato.compose.scene import Scene
from caricato.faces.tracker import Track
from caricato.geometry.blend import ramp
from caricato.jobs.film.cast import Casting
from caricato.jobs.film.follow import Follower
from caricato.jobs.film.key import Chart
from caricato.jobs.film.motion import Shot, glide
from caricato.paint.painter import Look
from caricato.settings import Settings
from caricato.weights.model import Model

_CLOSE_SIDE = 512
_MAKE_ROOM_SECONDS = 0.2  # The lag of heads that grow less, or lean apart.


def for_film(settings: Settings) -> Settings:
    """A film's size is fixed, so its close frame is a square."""
    if settings.frame.whole:
        return replace(settings.but(frame=settings.frame.name), film=True)
    frame = settings.frame.name if settings.frame.square else "square"
    return settings.but(frame=frame, size=settings.options["size"] or _CLOSE_SIDE)


@dataclass(frozen=True, eq=False)
class Staged:
    """A key frame, all but its paint."""

    shot: Shot
    scene: Scene
    chart: Chart
    look: Look
    layout: Layout | None


class Stager:
    def __init__(self, model: Model, settings: Settings, follower: Follower) -> None:
        self._model, self._settings, self._follower = model, settings, follower
        self._placements: dict[Track, Placement] = {}
        self._time = -np.inf

    def stage(self, casting: Casting) -> Staged:
        settings, roles = self._settings, casting.roles
        step, self._time = casting.shot.time - self._time, casting.shot.time
        look = replace(settings.look, light=casting.light)
        photo, faces = pipeline.express(casting.photo, [r.face for r in roles.values()], settings)
        tracks = dict(zip(faces, roles, strict=True))
        presence = {face: float(ramp(roles[tracks[face]].presence, 0, 1)) for face in faces}
        # Heads are placed and framed at their full size, so that easing in moves nothing else.
        changes = {face: roles[tracks[face]].change for face in faces}
        changes = {f: replace(c, push=presence[f] * c.push) for f, c in changes.items()}
        people = pipeline.cut_out(self._model, photo, faces, settings)
        scene = pipeline.arrange(pipeline.Plan(photo, people, changes, look), settings)
        view = self._follower.follow(scene, step)

        heads, placements, share = [], {}, glide(step, _MAKE_ROOM_SECONDS)
        for head in scene.heads:
            track, shown = tracks[head.face], presence[head.face]
            new = Placement(self._follower.fitting(head), head.placement.lean)
            old = self._placements.get(track, new)
            growth = old.growth + share * (new.growth - old.growth)
            lean = old.lean + share * (new.lean - old.lean)
            placements[track] = Placement(growth, lean)
            heads.append(replace(head, placement=Placement(growth**shown, lean * shown)))
        self._placements, scene = placements, replace(scene, heads=heads)
        chart = Chart.of(scene, view, tracks)
        return Staged(casting.shot, scene, chart, look, self._follower.layout)
