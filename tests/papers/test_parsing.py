import numpy as np
import pytest
import torch
from torch import tensor

from caricato.errors import DataError
from caricato.papers.parsing.shape_sets import CLUSTERS, positions, shape_sets
from caricato.papers.parsing.styler_task import references, style_loss
from caricato.papers.parsing.warper import Warper


def test_the_warper_starts_as_the_identity_and_always_keeps_order():
    torch.manual_seed(0)
    warper, maps = Warper(11, 9, 32), torch.rand(2, 11, 32, 32)
    identity = torch.nn.functional.affine_grid(torch.eye(2, 3)[None], (1, 1, 32, 32), False)
    assert torch.allclose(warper(maps, tensor([0, 3])), identity, atol=1e-6)
    torch.nn.init.normal_(warper.spacings[-1].weight, std=30)
    grid = warper(maps, tensor([0, 3]))
    assert (grid - identity).abs().max() > 0.1
    assert (grid[..., 0].diff(dim=2) > 0).all() and (grid[..., 1].diff(dim=1) > 0).all()


def test_a_reference_is_the_member_nearest_its_clusters_centre():
    assert sorted(references(np.array([[0.0], [1], [3], [50], [54], [55]]), 2)) == [1, 4]


def test_each_style_layer_counts_alike_however_wide_it_is():
    wanted = torch.zeros(2, 2 * (64 + 128 + 256))
    narrow, wide = wanted.clone(), wanted.clone()
    narrow[:, :64], wide[:, -256:] = 3, 3
    assert style_loss(narrow, wanted) == style_loss(wide, wanted) == 9


def test_shape_sets_group_landmark_positions_wherever_the_face_is(face):
    rng = np.random.default_rng(0)
    shapes = face.dense + rng.normal(0, 6, (CLUSTERS, *face.dense.shape))
    drawn = [rng.uniform(0.5, 3) * shape + rng.normal(0, 200, 2) for shape in [*shapes] * 3]
    centres = shape_sets(drawn, seed=0)
    for shape in shapes:
        assert np.abs(centres - positions(shape)).max(1).min() < 1e-4
    with pytest.raises(DataError, match="at least 8 caricatures"):
        shape_sets(drawn[:4], seed=0)
