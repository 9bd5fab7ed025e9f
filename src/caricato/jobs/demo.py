"""The bundled portrait in every style."""

from __future__ import annotations

from pathlib import Path

from caricato import pipeline
from caricato.faces.photo import read_photo
from caricato.media.sheets import tile
from caricato.paint.painter import Painter
from caricato.results import Caricature
from caricato.settings import Settings
from caricato.weights.model import Model

PORTRAIT = Path(__file__).with_name("astronaut.jpg")
"""Eileen Collins, by NASA; in the public domain."""


def demo_sheet(model: Model) -> Caricature:
    photo, square = (
        read_photo(model, PORTRAIT),
        Settings.of(model, {"frame": "square", "size": 384}),
    )
    before = pipeline.draw(model, photo, square.but(style="photo", exaggeration=0))
    after = [
        pipeline.draw(model, photo, square.but(style=style, seed=seed))
        for seed, style in enumerate(Painter(model).styles)
    ]
    labels = [f"--style {one.settings['style']} --seed {one.settings['seed']}" for one in after]
    sheet = tile([one.image for one in (before, *after)], ["before", *labels], columns=4)
    return Caricature(sheet, after[0].faces, {"made": "demo"}, source=PORTRAIT)
