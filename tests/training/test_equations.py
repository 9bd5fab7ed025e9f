"""CariGAN's equations and the other losses, each against a sum done by hand."""

import math

import numpy as np
import pytest
import torch
from torch import tensor

from caricato.core import parts
from caricato.engine.losses import cross_entropy, mirrored_ids, shares, soft_iou
from caricato.papers.carigan import equations
from caricato.papers.parsing.styler_task import references
from caricato.papers.parsing.warper import Warper


def logits(*chances):
    return torch.logit(tensor(chances))


def test_equation_4_takes_the_fake_where_the_heat_is():
    fused = equations.fuse(tensor([1.0, 1, 1]), tensor([-1.0, 0, 0.5]), tensor([1, 0.25, 0]))
    assert fused.tolist() == [1, 0.25, 0.5]


def test_equation_5_gives_the_fake_and_the_fused_a_half_each():
    wanted = math.log(0.8) + math.log(1 - 0.3) / 2 + math.log(1 - 0.6) / 2
    assert -equations.critic_loss(logits(0.8), logits(0.3, 0.6)) == pytest.approx(wanted)
    assert equations.generator_loss(logits(0.3, 0.6)) == pytest.approx(-math.log(0.3 * 0.6) / 2)


def test_equation_6_counts_an_error_by_its_heat():
    loss = equations.content_loss(tensor([0.5, 1, -1]), tensor([-0.5, 0, 1]), tensor([1, 0.5, 0]))
    assert loss == pytest.approx((1 + 0.5 + 0) / 3)


def test_equation_7_compares_how_features_and_noises_differ():
    f1, f2 = tensor([[3.0, 4]]), tensor([[3.0, 0]])  # 16 / (25 + 9)
    z1, z2 = tensor([[1.0, 0, 0, 0]]), tensor([[-1.0, 0, 0, 0]])  # 4 / (1 + 1)
    assert equations.diversity_loss(f1, f2, z1, z2) == pytest.approx((16 / 34 - 2) ** 2)
    assert equations.diversity_loss(f1, -f1, z1, z2) == pytest.approx(0, abs=1e-9)


def test_parsing_losses_skip_unlabelled_pixels():
    chances = tensor([[0.2, 0.8], [0.6, 0.4], [0.5, 0.5]]).T.reshape(1, 2, 1, 3)
    ids = tensor([[[1, 0, parts.UNKNOWN]]], dtype=torch.uint8)
    truth, nothing = (shares(x, chances) for x in (ids, torch.full_like(ids, parts.UNKNOWN)))
    assert cross_entropy(chances.log(), truth) == pytest.approx(-math.log(0.8 * 0.6) / 2)
    assert soft_iou(chances.log(), truth) == pytest.approx(1 - (0.8 + 1) / (1.4 + 1))
    assert cross_entropy(chances.log(), nothing) == 0


def test_a_cell_on_a_border_is_best_answered_with_each_parts_share_of_it():
    ids = tensor([[[1, 1], [1, 0]]], dtype=torch.uint8)
    answers = [tensor([1 - p, p]).log().view(1, 2, 1, 1) for p in (0.6, 0.75, 0.9)]
    for loss in (cross_entropy, soft_iou):
        assert np.argmin([loss(logits, shares(ids, logits)) for logits in answers]) == 1


def test_mirrored_labels_swap_left_and_right():
    assert mirrored_ids(np.array([[2, 4, 4, 6, parts.UNKNOWN]])).tolist() == [
        [parts.UNKNOWN, 6, 5, 5, 3]
    ]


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
