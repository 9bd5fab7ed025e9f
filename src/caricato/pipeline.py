"""The whole job, from a photo whose faces are found and read (`read_photo`) to a caricature.

    choose → shape → express → cut out → arrange → frame → paint → finish

Each stage is a function from plain data to plain data. Sheets, animations, video and the studio's
drag (`jobs/`) call the same stages, and differ in which of them they repeat.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from caricato.compose.arrange import Change, arranged, growth_of
from caricato.compose.figure import Figure
from caricato.compose.finish import Paint, Unpainted
from caricato.compose.framing import frame_view
from caricato.compose.layout import Layout
from caricato.compose.scene import Scene
from caricato.core import landmarks
from caricato.core.errors import OptionError, naming
from caricato.expression.express import express as give_expression
from caricato.faces.face import Face
from caricato.faces.photo import Photo, drawable, foreground
from caricato.finishing import finish, take_apart, vectors
from caricato.geometry.view import View
from caricato.media.images import check_size
from caricato.paint.aligned import paint_aligned
from caricato.paint.ground import paint_ground
from caricato.paint.light import judge_light
from caricato.paint.painter import Look, Painter
from caricato.paint.people import paint_people
from caricato.results import Caricature, DrawnFace
from caricato.settings import Settings
from caricato.shape.plan import plan_push
from caricato.shape.wanted import wanted_of
from caricato.vectors.drawing import draw_vectors
from caricato.weights.model import Model


def draw(
    model: Model,
    photo: Photo,
    settings: Settings,
    layered: bool = False,
    view_of: Callable[[Scene], View] | None = None,
) -> Caricature:
    """`view_of` takes the frame's place, for a job that does its own framing."""
    with naming(photo.name):
        faces = choose(photo, settings)
        # Shape and light are the person's and the photo's, whatever the expression.
        planned, look = shape(model, photo, faces, settings), look_of(photo, faces, settings)
        photo, faces = express(photo, faces, settings)
        people = cut_out(model, photo, faces, settings)
        changes = dict(zip(faces, planned.values(), strict=True))
        scene = arrange(photo, people, changes, settings)
        layout = lay_out(scene, faces[0], settings)
        view = view_of(scene) if view_of else frame(scene, faces[0], settings, layout)
        layers = paint(model, scene, view, look)
        image = finish(scene, view, layers, settings)
        apart = take_apart(image, scene, view, layers, settings) if layered else None
        markup = vectors(scene, view, layers, settings)
    drawn = drawn_faces(photo, scene, view)
    picture = Caricature(
        image,
        drawn,
        settings.recorded(),
        view.matrix,
        vectors=markup,
        layers=apart,
        source=photo.source,
    )
    return picture.printed(layout.page, layout.area) if layout else picture


def choose(photo: Photo, settings: Settings) -> list[Face]:
    """The faces that become caricatures."""
    faces = drawable(photo.faces, settings.faces)
    if len(faces) > 1 and not settings.frame.whole:
        raise OptionError(
            f"the frame {settings.frame.name} holds one face, and {len(faces)} are chosen; "
            "draw each by its number"
        )
    return faces


def look_of(photo: Photo, faces: Sequence[Face], settings: Settings) -> Look:
    """Light is judged from eyes and teeth, so that comes before an expression redraws them."""
    posed = settings.options["expression"] and settings.look.paints
    return replace(settings.look, light=judge_light(photo.image, faces) if posed else None)


def express(photo: Photo, faces: Sequence[Face], settings: Settings) -> tuple[Photo, list[Face]]:
    """The photo with an expression on those faces, and the faces as they then are."""
    name = settings.options["expression"]
    after = give_expression(photo, faces, name) if name else photo
    return after, [after.faces[photo.faces.index(face)] for face in faces]


def cut_out(
    model: Model, photo: Photo, faces: Sequence[Face], settings: Settings
) -> dict[Face, Figure]:
    """The chosen people, and in a scene that keeps its ground, those who stand with them."""
    company = settings.frame.whole and not settings.background.replaced
    people = dict.fromkeys([*faces, *(foreground(photo.faces) if company else ())])
    return {
        face: Figure(photo.image, face, photo.cutout(model, face, settings.bodies))
        for face in people
    }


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


def arrange(
    photo: Photo, people: Mapping[Face, Figure], changes: Mapping[Face, Change], settings: Settings
) -> Scene:
    """Each changed head as a layer over the photo, clear of the other faces."""
    ground = not settings.background.replaced
    return Scene(photo.image, arranged(people, changes), people, ground, settings.bodies)


def lay_out(scene: Scene, face: Face | None, settings: Settings) -> Layout | None:
    """The page of a print, and the picture's place on it."""
    if not settings.on_page:
        return None
    own = frame_view(scene, face, settings.frame, None)
    return settings.layout((own.width, own.height), fixed=settings.frame.round)


def frame(
    scene: Scene, face: Face | None, settings: Settings, layout: Layout | None = None
) -> View:
    """Which part of the scene the picture shows, and in how many pixels."""
    view = frame_view(scene, face, settings.frame, layout.area[2:] if layout else settings.size)
    check_size(view.width, view.height)
    return view


def paint(model: Model, scene: Scene, view: View, look: Look) -> list[Paint]:
    """The picture's layers, bottom first. A ground that is painted is the first."""
    painter = Painter(model)
    if not look.paints:
        return [Unpainted(scene, view)]
    look = replace(look, light=look.light or judge_light(scene.photo, list(scene.people)))
    if look.style in painter.vector_styles:
        return [draw_vectors(scene, view, look)]
    if not painter.details["warped"]:
        heads = [paint_aligned(painter, scene.photo, head, view, look) for head in scene.heads]
        return [Unpainted(scene, view), *heads]
    ground = [paint_ground(painter, scene, view, look)] if scene.ground else []
    return [*ground, *paint_people(painter, scene, view, look)]


def drawn_faces(photo: Photo, scene: Scene, view: View) -> tuple[DrawnFace, ...]:
    """Left to right."""
    targets = {head.face: head.dense[landmarks.PUBLIC] for head in scene.heads}
    return tuple(
        DrawnFace(number, face.box, face.landmarks, targets[face], view.locate(targets[face]))
        for number, face in enumerate(photo.faces, 1)
        if face in targets
    )
