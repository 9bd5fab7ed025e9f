"""The whole job, from a file to a caricature.

    once per photo      once per picture
    find → read    →    choose → express → shape → arrange → frame → paint → finish

Each stage is a function from plain data to plain data. Sheets, animations, video and the studio's
drag (`jobs/`) call the same stages, and differ in which of them they repeat.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from caricato.compose.compose import Finish, compose
from caricato.compose.framing import frame_view
from caricato.compose.matte import Matte
from caricato.compose.warped import Change, Warped
from caricato.core import landmarks
from caricato.core.arrays import Pixels
from caricato.core.errors import OptionError, naming
from caricato.expression.express import express as give_expression
from caricato.faces.face import Face
from caricato.faces.photo import Photo, drawable
from caricato.geometry.view import View
from caricato.media.images import check_size
from caricato.paint.layer import Layer
from caricato.paint.painter import Look, Painter
from caricato.results import Caricature, DrawnFace
from caricato.settings import Settings
from caricato.shape.plan import plan_push
from caricato.shape.wanted import check_wanted
from caricato.weights.model import Model


def draw(model: Model, photo: Photo, settings: Settings) -> Caricature:
    """Draws a photo whose faces `faces.photo.read_photo` has found and read."""
    with naming(photo.name):
        photo, faces = express(photo, choose(photo, settings), settings)
        changes = shape(model, photo, faces, settings)
        scene = arrange(photo, changes, settings)
        view = frame(scene, faces[0], settings)
        layers = paint(model, scene, view, settings.look)
        image = finish(scene, view, layers, settings)
    drawn = drawn_faces(scene, faces, view)
    return Caricature(image, drawn, settings.recorded(), view.matrix, source=photo.source)


def choose(photo: Photo, settings: Settings) -> list[Face]:
    """The faces that become caricatures."""
    faces = drawable(photo.faces, settings.faces)
    if len(faces) > 1 and not settings.frame.whole:
        raise OptionError(
            f"the frame {settings.frame.name} holds one face, and {len(faces)} are chosen; "
            "draw each by its number"
        )
    if settings.wanted is not None:
        if len(faces) > 1:
            raise OptionError("landmarks are for one face; choose it with face")
        check_wanted(settings.wanted, faces[0], settings.options["landmarks"])
    return faces


def express(photo: Photo, faces: Sequence[Face], settings: Settings) -> tuple[Photo, list[Face]]:
    """The photo with an expression on those faces, and the faces as they then are."""
    name = settings.options["expression"]
    after = give_expression(photo, faces, name) if name else photo
    return after, [after.faces[photo.faces.index(face)] for face in faces]


def shape(
    model: Model, photo: Photo, faces: Sequence[Face], settings: Settings
) -> dict[Face, Change]:
    """What is done to each head."""
    return {
        face: Change(plan_push(model, photo.image, face, settings.shaping), settings.wanted)
        for face in faces
    }


def arrange(photo: Photo, changes: Mapping[Face, Change], settings: Settings) -> Warped:
    """The photo with its heads changed. A close frame need not keep clear of neighbours."""
    return Warped.of(photo.image, photo.faces if settings.frame.whole else list(changes), changes)


def frame(scene: Warped, face: Face, settings: Settings) -> View:
    """Which part of the scene the picture shows, and in how many pixels."""
    size, cut_out = settings.options["size"], settings.background.replaced
    view = frame_view(scene, face, settings.frame, size, cut_out)
    check_size(view.width, view.height)
    return view


def paint(model: Model, scene: Warped, view: View, look: Look, ground: float = 0) -> list[Layer]:
    """The paint over the view, at the painter's own scale."""
    return Painter(model).layers(scene, view, look, ground)


def finish(scene: Warped, view: View, layers: Sequence[Layer], settings: Settings) -> Pixels:
    """The picture's pixels: paint, background and the frame's edge."""
    matte = None
    if settings.background.replaced:
        matte = Matte.of(scene, next(iter(scene.heads), None), view, settings.frame.body)
    after = Finish(matte, settings.background.colour, settings.frame.round)
    return compose(scene, view, layers, settings.look.strength, after)


def drawn_faces(scene: Warped, faces: Sequence[Face], view: View) -> tuple[DrawnFace, ...]:
    targets = [scene.heads[face][landmarks.PUBLIC] for face in faces]
    return tuple(
        DrawnFace(face.box, face.landmarks, target, view.locate(target))
        for face, target in zip(faces, targets, strict=True)
    )
