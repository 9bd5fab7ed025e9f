"""The bundled portrait in every style."""

from __future__ import annotations

from pathlib import Path

from caricato.artist import Artist
from caricato.media.sheets import tile
from caricato.results import Caricature

PORTRAIT = Path(__file__).with_name("astronaut.jpg")
"""Eileen Collins, by NASA; in the public domain."""


def demo_sheet(artist: Artist) -> Caricature:
    portrait = artist.read(PORTRAIT)
    before = portrait.draw(frame="square", size=384, style="photo", exaggeration=0)
    after = [
        portrait.draw(frame="square", size=384, style=style, seed=seed)
        for seed, style in enumerate(artist.styles)
    ]
    labels = [f"--style {one.settings['style']} --seed {one.settings['seed']}" for one in after]
    sheet = tile([one.image for one in (before, *after)], ["before", *labels], columns=4)
    return Caricature(sheet, after[0].faces, {"made": "demo"}, source=PORTRAIT)
