"""SAM is not installed here, so its answer is played by the shipped reader's outline."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from caricato.core import parts
from caricato.datasets import figures
from caricato.datasets.figures import Region
from caricato.datasets.labelling import save_map
from caricato.datasets.people import with_figures
from caricato.datasets.prepared import FaceLabel, Item, load_prepared, read_map
from caricato.faces.finder import Finder
from caricato.geometry import affine
from caricato.weights.model import Model

GRID = affine.grid(512, 512)
# Rows and columns in the astronaut's portrait.
NOSE, HAIR, NECK, FLAG = (125, 224), (35, 225), (183, 224), (100, 40)


@pytest.fixture
def item(portrait, face, tmp_path):
    Image.fromarray(portrait.image).save(tmp_path / "a.png")
    return Item(tmp_path / "a.png", "photo", "a", faces=(FaceLabel(face.frame, face.dense),))


def labelled(item, face, trust):
    def ask(request):
        (prompt,) = request["faces"]
        assert all(face.parts_at(GRID)[y, x] == parts.HAIR for x, y in prompt["head"])
        save_map((face.outline_at(GRID) > 0.5).astype(np.uint8), request["owners"])
        return [trust]

    return read_map(with_figures(item, Finder(Model()), ask).figures)


def test_a_persons_mask_is_divided_into_regions(item, face):
    found = labelled(item, face, 0.9)
    assert [found[at].tolist() for at in (NOSE, HAIR, FLAG)] == [
        [1, Region.FACE],
        [1, Region.HAIR],
        [figures.NOBODY, Region.NONE],
    ]
    assert found[NECK][1] in (Region.BARE, Region.BODY)


def test_a_mask_that_the_teacher_doubts_is_not_learned(item, face):
    assert labelled(item, face, 0.4)[NOSE].tolist() == [figures.MAYBE_SOMEONE, Region.NONE]


@pytest.mark.parametrize("is_hers", [True, False])
def test_a_given_person_needs_a_face_on_them(item, tmp_path, is_hers):
    regions = np.zeros((512, 512), np.uint8)
    regions[60:200, 170:280] = Region.BARE
    path = save_map(figures.one_person(np.roll(regions, 0 if is_hers else 200)), tmp_path / "f.png")
    done = with_figures(Item(**vars(item) | {"figures": path}), Finder(Model()), None)
    assert bool(done.faces) == is_hers
    if is_hers:
        assert [read_map(path)[at][1] for at in (NOSE, NECK)] == [Region.FACE, Region.BARE]


def test_a_stored_figure_map_opens():
    (item,) = load_prepared([Path(__file__).parents[1] / "stored/2/prepared"]).items
    x, y = item.points[30].round().astype(int)
    assert read_map(item.figures)[y, x].tolist() == [1, Region.FACE]


def test_a_python_without_the_teachers_is_named(run, astronaut, tree, tmp_path):
    source = tree({"a.jpg": np.asarray(Image.open(astronaut))})
    status, _, error = run("prepare", source, "--people", tmp_path / "none", "-o", tmp_path / "set")
    assert status == 1 and "transformers" in error
