import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import caricato
from caricato.errors import ModelError
from caricato.weights.manifest import SHIPPED, read_manifest


@pytest.fixture
def model(tmp_path):
    return shutil.copytree(SHIPPED, tmp_path / "model")


def test_the_wheel_holds_the_weights_within_25_mb_and_draws_on_its_own(tmp_path, hopper):
    root = Path(__file__).parents[2]
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=root, check=True, capture_output=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path)
    entries = read_manifest(tmp_path / "caricato/weights/shipped")
    assert sum(len(entry.read()) for entry in entries.values()) < 25e6
    assert (tmp_path / "caricato/studio/page/index.html").exists()
    subprocess.run([sys.executable, "-m", "caricato", "draw", hopper], cwd=tmp_path, check=True)
    assert (tmp_path / "caricatures/hopper.png").exists()


def test_every_shipped_file_says_how_it_was_made():
    for entry in read_manifest(SHIPPED).values():
        assert entry.runs[-1]["images_seen"] and entry.data and "non-commercial" in entry.terms


def test_a_damaged_network_is_named(model, astronaut):
    (model / "painter.onnx").write_bytes(b"broken")
    with pytest.raises(ModelError, match=r"painter.onnx: damaged"):
        caricato.Artist(model).draw(astronaut)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(json.dumps({"format": 99}), "upgrade caricato"), ("{", "damaged"), ("[]", "damaged")],
)
def test_a_manifest_that_cannot_be_read_is_named(model, content, cause):
    (model / "manifest.json").write_text(content)
    with pytest.raises(ModelError, match=f"manifest.json: .*{cause}"):
        caricato.Artist(model)
