"""Files as each format version wrote them. Add a folder for a new version; never change one."""

import shutil
from pathlib import Path

import pytest

import caricato
from caricato.datasets.prepared import load_prepared
from caricato.engine.checkpoint import load_checkpoint
from caricato.media.encode import recorded_settings


def versions_with(name):
    """Runs a test on each version's folder that holds such a sample."""
    samples = sorted(Path(__file__).parent.glob(f"[0-9]*/{name}"))
    return pytest.mark.parametrize("stored", [sample.parent for sample in samples])


@versions_with("prepared")
def test_a_prepared_set_opens_whole(stored):
    (item,) = load_prepared([stored / "prepared"]).items
    assert (item.kind, item.points.shape, item.pixels().shape) == (
        "caricature",
        (73, 2),
        (128, 128, 3),
    )


@versions_with("run")
def test_a_run_is_taken_up_with_its_recipe_file(run, stored, tmp_path):
    folder = shutil.copytree(stored / "run", tmp_path / "run")
    words = ("train", "enlarger", stored / "prepared", "--recipe", stored / "recipe.toml")
    assert run(*words, "-o", folder)[0] == 0
    assert load_checkpoint(folder).run == load_checkpoint(stored / "run").run


@versions_with("model")
def test_a_model_draws_with_recorded_settings(stored, astronaut):
    settings = recorded_settings(stored / "drawn.png")
    del settings["format"]
    drawn = caricato.Artist(stored / "model").draw(astronaut, **settings | {"size": 600})
    assert len(drawn.image) == 600 and drawn.settings["feature"] == {"nose": 2}
