"""The whole job, from a photo whose faces are found and read (`read_photo`) to a caricature.

    plan                                         draw
    choose → light → shape → express → cut out → arrange → frame → paint → finish

Each stage is a function from plain data to plain data. Sheets, posters, animations, video and the
studio's drag (`jobs/`) call the same stages, and differ in which of them they repeat.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from caricato.compose.arrange import Change, arranged, growth_of, with_profiles
from caricato.compose.figure import Figure
from caricato.compose.finish import Paint, Unpainted
from caricato.compose.framing import frame_view
from caricato.compose.layout import Layout
from caricato.compose.scene import Scene
from caricato.core.arrays import Pixels
from caricato.core.parallel import both, using_cores
from caricato.core.recent import Recent
from caricato.errors import OptionError, naming
from caricato.expression.express import express as give_expression
from caricato.faces.face import Face
from caricato.faces.photo import Photo, drawable, foreground
from caricato.finishing import Finishing
from caricato.geometry.view import View
from caricato.media.images import check_size
from caricato.paint.aligned import paint_aligned
from caricato.paint.glasses import ink_rims
from caricato.paint.greybeards import whiten_beards
from caricato.paint.ground import paint_ground
from caricato.paint.layer import Layer
from caricato.paint.light import Light, judge_light
from caricato.paint.painter import Look, Painter
from caricato.paint.people import paint_people
from caricato.paint.relight import relit
from caricato.paint.teeth import join_teeth
from caricato.results import Caricature
from caricato.settings import Settings
from caricato.shape.plan import plan_push
from caricato.shape.wanted import wanted_of
from caricato.weights.model import Model

_MOST_KEPT = 2_200_000  # Pixels of a picture whose paint is kept for the next.


@dataclass(frozen=True, eq=False)
class Plan:
    """All that is decided about a photo before any of it is moved."""

    photo: Photo
    """With its expression."""
    people: Mapping[Face, Figure]
    changes: Mapping[Face, Change]
    look: Look


def draw(
    model: Model,
    photo: Photo,
    settings: Settings,
    layered: bool = False,
    recent: Recent | None = None,
) -> Caricature:
    """`recent` belongs to this photo and model. It spares the stages whose inputs are as before."""

    def staged() -> tuple[Scene, Light, tuple[Face, ...]]:
        planned = plan(model, photo, settings)
        return arrange(planned, settings), planned.look.light, planned.photo.faces

    with naming(photo.name), using_cores(model.cores):
        recent = recent or Recent()
        scene, light, faces = recent.of("scene", settings.scene_inputs, staged)
        layout = lay_out(scene, settings)
        view, look = frame(scene, settings, layout), replace(settings.look, light=light)
        inputs = scene, view.matrix.tolist(), view.width, view.height, look.style, look.paints
        keeping = recent if view.width * view.height <= _MOST_KEPT else Recent()
        layers = keeping.of("paint", inputs, partial(paint, model, scene, view, look))
        posed = Photo(scene.photo, faces, photo.source)
        picture = Finishing(scene, view, layers, settings).caricature(posed, layered)
    return picture.printed(layout.page, layout.area) if layout else picture


def plan(model: Model, photo: Photo, settings: Settings) -> Plan:
    faces = choose(photo, settings)
    posed, posed_faces = express(photo, faces, settings)
    # Light and shape are read from the face as it was photographed, whatever the expression.
    people, read = both(
        lambda: cut_out(model, posed, posed_faces, settings),
        lambda: (judge_light(photo.image, faces), shape(model, photo, faces, settings).values()),
    )
    light, changes = read
    look = replace(settings.look, light=light)
    changed = dict(zip(posed_faces, changes, strict=True))
    return Plan(posed, people, with_profiles(changed, people if _everyone(settings) else ()), look)


def render(
    model: Model, plan: Plan, scene: Scene, view: View, settings: Settings, layered: bool = False
) -> Caricature:
    """Paints and finishes a view. `layered` also keeps ground, bodies and heads apart."""
    layers = paint(model, scene, view, plan.look)
    return Finishing(scene, view, layers, settings).caricature(plan.photo, layered)


def choose(photo: Photo, settings: Settings) -> list[Face]:
    """The faces that become caricatures."""
    faces = drawable(photo.faces, settings.faces, settings.changes_faces)
    if len(faces) > 1 and not settings.frame.whole:
        raise OptionError(
            f"the frame {settings.frame.name} holds one face, and {len(faces)} are chosen; "
            "draw each by its number"
        )
    return faces


def express(photo: Photo, faces: Sequence[Face], settings: Settings) -> tuple[Photo, list[Face]]:
    """The photo with an expression on those faces, and the faces as they then are."""
    name = settings.options["expression"]
    after = give_expression(photo, faces, name) if name else photo
    return after, [after.faces[photo.faces.index(face)] for face in faces]


def cut_out(
    model: Model, photo: Photo, faces: Sequence[Face], settings: Settings
) -> dict[Face, Figure]:
    """The chosen people, and in a scene, those who stand with them."""
    company = settings.frame.whole and _with_company(settings)
    people = dict.fromkeys([*faces, *(foreground(photo.faces) if company else ())])
    cutouts = photo.cutouts(model, list(people), settings.far_bodies, settings.quick_cut)
    return {
        face: Figure(photo.image, face, cutout, settings.bodies)
        for face, cutout in zip(people, cutouts, strict=True)
    }


def _with_company(settings: Settings) -> bool:
    """Whether those who stand with the chosen people are in the picture."""
    return _everyone(settings) or not settings.background.replaced


def _everyone(settings: Settings) -> bool:
    return settings.frame.whole and settings.faces in ("all", "foreground")


def shape(
    model: Model, photo: Photo, faces: Sequence[Face], settings: Settings
) -> dict[Face, Change]:
    """What is done to each head."""
    shaping, wanted = settings.shaping, wanted_of(settings.wanted, photo.faces, faces)
    growth = growth_of(photo.image, faces, settings.frame, shaping)
    return {
        face: Change(plan_push(model, photo.image, face, shaping), growth, wanted.get(face))
        for face in faces
    }


def arrange(plan: Plan, settings: Settings) -> Scene:
    """Each changed head as a layer over the photo, clear of the other faces."""
    heads, ground = arranged(plan.people, plan.changes), not settings.background.replaced
    return Scene(
        plan.photo.image, heads, plan.people, ground, settings.bodies, _with_company(settings)
    )


def lay_out(scene: Scene, settings: Settings) -> Layout | None:
    """The page of a print, and the picture's place on it."""
    if not settings.on_page:
        return None
    own = frame_view(scene, settings.frame, None)
    return settings.layout((own.width, own.height), fixed=settings.frame.round)


def frame(scene: Scene, settings: Settings, layout: Layout | None = None) -> View:
    """Which part of the scene the picture shows, and in how many pixels."""
    view = frame_view(scene, settings.frame, layout.area[2:] if layout else settings.size)
    check_size(view.width, view.height)
    return view


def paint(
    model: Model,
    scene: Scene,
    view: View,
    look: Look,
    ground: bool = True,
    before: Layer | None = None,
) -> list[Paint]:
    """The picture's layers, bottom first. A painted `ground` is the first, if it is wanted.

    With `before`, the paint of the same head with another expression, only the face is painted.
    """
    painter = Painter(model)
    if not look.paints:
        return [Unpainted(scene, view)]
    scene = replace(scene, photo=relit(scene.photo, scene.people.values(), look.light))
    if look.style in painter.vector_styles:
        from caricato.vectors.drawing import draw_vectors  # Other styles need not wait for it.

        return [draw_vectors(scene, view, look)]
    if not painter.details["warped"]:
        facing = [head for head in scene.heads if not head.face.in_profile]
        heads = [paint_aligned(painter, scene.photo, head, view, look) for head in facing]
        return [Unpainted(scene, view), *heads]
    ink_rims(scene.photo, scene.people.values())
    join_teeth(scene.photo, scene.people)
    whiten_beards(scene.photo, scene.people.values())
    people, behind = both(
        lambda: paint_people(painter, scene, view, look, before),
        lambda: [paint_ground(painter, scene, view, look)] if scene.ground and ground else [],
    )
    return [*behind, *people]


def finish(scene: Scene, view: View, layers: Sequence[Paint], settings: Settings) -> Pixels:
    """The picture's pixels alone."""
    return Finishing(scene, view, layers, settings).pixels()
