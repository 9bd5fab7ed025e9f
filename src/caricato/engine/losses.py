"""Losses of the networks that read faces."""

from __future__ import annotations

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from caricato.core import parts


def mirrored_ids(ids: np.ndarray) -> np.ndarray:
    """A label map flipped left to right, with left and right parts swapped."""
    swap = np.arange(256, dtype=np.uint8)
    swap[: len(parts.MIRRORED)] = parts.MIRRORED
    return swap[ids[:, ::-1]]


def shares(ids: Tensor, logits: Tensor) -> Tensor:
    """How much of each of the logits' cells each class covers; labels may be finer than cells."""
    count, classes, height, width = logits.shape
    fine = F.pixel_unshuffle(ids[:, None], ids.shape[-1] // width).long().clamp(max=classes)
    covered = logits.new_zeros(count, classes + 1, height, width)
    return covered.scatter_add_(1, fine, logits.new_ones(fine.shape) / fine.shape[1])[:, :-1]


def cross_entropy(logits: Tensor, truth: Tensor) -> Tensor:
    """The mean over what is labelled, and zero if nothing is. `truth` comes from `shares`."""
    return -(logits.log_softmax(1) * truth).sum() / truth.sum().clamp(min=1)


def soft_iou(logits: Tensor, truth: Tensor) -> Tensor:
    """One less the batch's mean IoU, with chances in place of choices; background left out."""
    chance = logits.softmax(1) * truth.sum(1, keepdim=True)
    together, apart = (x.sum((0, 2, 3)) for x in (chance + truth, (chance - truth).abs()))
    return 1 - ((together - apart + 2) / (together + apart + 2))[1:].mean()


def weighted_mean(values: Tensor, weights: Tensor) -> Tensor:
    return (values * weights).sum() / weights.sum().clamp(min=1)


def focal(logits: Tensor, peaks: Tensor, counted: Tensor) -> Tensor:
    """CenterNet's loss: `peaks` is 1 at each centre and falls off around it."""
    chance, centre = logits.sigmoid(), peaks == 1
    found = -((1 - chance) ** 2) * F.logsigmoid(logits)
    empty = -(chance**2) * (1 - peaks) ** 4 * F.logsigmoid(-logits)
    return (torch.where(centre, found, empty * counted)).sum() / centre.sum().clamp(min=1)
