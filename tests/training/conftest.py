import numpy as np
import pytest
from PIL import Image

from caricato.cli.main import main
from caricato.core import parts
from caricato.geometry import affine


@pytest.fixture(scope="session")
def figure_sets(tmp_path_factory, portrait, face):
    """The astronaut, model-labelled in CCP's layout, and a plain green picture as faceless."""
    root, where = tmp_path_factory.mktemp("cutter"), affine.grid(512, 512)
    ids = face.parts_at(where)
    labels = np.select([ids == parts.HAIR, ids > 0, face.outline_at(where) > 0.5], [2, 1, 5])
    for name, pixels in {
        "ccp/images/0001.png": portrait.image,
        "ccp/labels/0001.png": labels,
        "things/a.png": np.full((90, 90, 3), (0, 255, 0)),
    }.items():
        (root / name).parent.mkdir(parents=True)
        Image.fromarray(pixels.astype(np.uint8)).save(root / name)
    assert not main(["prepare", f"{root}/ccp", "-o", f"{root}/a"])
    assert not main(["prepare", f"{root}/things", "--kind", "faceless", "-o", f"{root}/b"])
    return [root / "a", root / "b"]
