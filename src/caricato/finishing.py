"""The pipeline's last stage: from layers of paint to pixels, vectors, and layers for an editor."""

from __future__ import annotations

from collections.abc import Sequence

from caricato.compose.background import Background
from caricato.compose.finish import Paint, Unpainted, compose
from caricato.compose.scene import Scene
from caricato.compose.split import split
from caricato.core.arrays import Pixels
from caricato.geometry.view import View
from caricato.media.layers import LAYERS
from caricato.options import parse_outline
from caricato.settings import Settings
from caricato.vectors.backing import backed, framed
from caricato.vectors.drawing import Drawing

_CLEAR = Background("transparent")


def finish(scene: Scene, view: View, layers: Sequence[Paint], settings: Settings) -> Pixels:
    """The picture's pixels: the layers over the background, within the frame's edge."""
    background, frame = settings.background, settings.frame
    if drawing := _all_drawn(scene, layers, settings):
        # Its wash is among its own shapes.
        plain = Background() if background.word == "wash" else background
        return compose(scene, view, [drawing], 1, plain, frame)
    return compose(
        scene, view, layers, settings.look.strength, background, frame, _outline(settings)
    )


def vectors(scene: Scene, view: View, layers: Sequence[Paint], settings: Settings) -> str | None:
    """The same picture as SVG markup, unless any of it is made of pixels."""
    drawing = _all_drawn(scene, layers, settings)
    return framed(drawing, view, settings.frame) if drawing else None


def take_apart(
    image: Pixels, scene: Scene, view: View, layers: Sequence[Paint], settings: Settings
) -> dict[str, Pixels]:
    """The ground, bodies and heads of a finished picture, as RGBA."""
    if drawing := _all_drawn(scene, layers, settings):
        alone = {name: [drawing.only(name)] for name in LAYERS}
        return {n: compose(scene, view, own, 1, _CLEAR, settings.frame) for n, own in alone.items()}
    # The photo itself, where it shows, has its people and its ground in one.
    mixed = settings.look.strength < 1 or any(isinstance(layer, Unpainted) for layer in layers)
    if mixed and scene.ground:
        return split(image, scene, view, (), None)
    people = layers[1:] if scene.ground else layers
    ground = compose(
        scene, view, layers, 1, settings.background, settings.frame, _outline(settings), people
    )
    return split(image, scene, view, people, ground)


def _all_drawn(scene: Scene, layers: Sequence[Paint], settings: Settings) -> Drawing | None:
    if not (settings.all_vectors and isinstance(drawing := layers[0], Drawing)):
        return None
    return backed(drawing, scene, settings.background, _outline(settings))


def _outline(settings: Settings) -> str | None:
    return parse_outline(settings.options["outline"])
