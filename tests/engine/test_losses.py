"""The losses of the networks that read faces, each against a sum done by hand."""

import math

import numpy as np
import pytest
import torch
from torch import tensor

from caricato.core import parts
from caricato.engine.losses import cross_entropy, mirrored_ids, shares, soft_iou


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
