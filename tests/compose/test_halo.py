from dataclasses import replace

import numpy as np
import pytest

import caricato
from caricato import pipeline
from caricato.compose.halo import without_halo
from caricato.compose.rough import RoughScene
from caricato.geometry.blend import grown
from caricato.geometry.view import View
from caricato.settings import Settings

HAIR, WALL = (90, 55, 30), (150, 200, 240)


def rough_of(portrait):
    settings = Settings.of(portrait.model, {})
    scene = pipeline.arrange(pipeline.plan(portrait.model, portrait, settings), settings)
    return RoughScene.of(scene, View.whole(portrait.image))


@pytest.mark.parametrize("depth", [0, 3])
def test_a_wall_that_shows_through_the_hairs_rim_takes_the_hairs_colour(portrait, depth):
    (seen,) = rough_of(portrait).coarse.values()
    solid = (seen.matte > 0.5).view(np.uint8)
    colours = np.where(grown(solid, -depth)[..., None], HAIR, WALL).astype(np.uint8)
    mended = without_halo(colours, seen.window, seen)
    rim = (solid > grown(solid, -2)) & (seen.map("hair") > 0.9)
    assert rim.sum() > 50 and np.abs(np.median(mended[rim], 0) - HAIR).max() < 25


def test_the_rim_of_a_head_behind_does_not_darken_the_face_before_it(portrait):
    half = portrait.image[:330, 110:290]
    rough = rough_of(caricato.read(np.hstack([half, half[:, ::-1]])))
    front = rough.heads[-1]
    view = View.around(front.dense)
    alone = replace(rough, heads=[front], coarse={front: rough.coarse[front]})
    opaque = alone.heads_in(view)[0].matte >= 1
    both, one = (scene.render(view, False)[opaque].astype(int) for scene in (rough, alone))
    assert np.abs(both - one).mean() < 1
