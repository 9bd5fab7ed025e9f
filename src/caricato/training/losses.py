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


def cross_entropy(logits: Tensor, ids: Tensor) -> Tensor:
    """The mean over labelled pixels, and zero if there are none."""
    total = F.cross_entropy(logits, ids.long(), ignore_index=parts.UNKNOWN, reduction="sum")
    return total / (ids != parts.UNKNOWN).sum().clamp(min=1)


def soft_iou(logits: Tensor, ids: Tensor) -> Tensor:
    """One less the batch's mean IoU, with chances in place of choices; background left out."""
    classes, known = logits.shape[1], (ids != parts.UNKNOWN).flatten()
    chance = logits.permute(0, 2, 3, 1).reshape(-1, classes)[known].softmax(1)
    truth = ids.flatten()[known].long()
    right = chance.gather(1, truth[:, None])[:, 0]
    both = right.new_zeros(classes).index_add(0, truth, right)
    either = chance.sum(0) + torch.bincount(truth, minlength=classes) - both
    return 1 - ((both + 1) / (either + 1))[1:].mean()


def weighted_mean(values: Tensor, weights: Tensor) -> Tensor:
    return (values * weights).sum() / weights.sum().clamp(min=1)


def focal(logits: Tensor, peaks: Tensor, counted: Tensor) -> Tensor:
    """CenterNet's loss: `peaks` is 1 at each centre and falls off around it."""
    chance, centre = logits.sigmoid(), peaks == 1
    found = -((1 - chance) ** 2) * F.logsigmoid(logits)
    empty = -(chance**2) * (1 - peaks) ** 4 * F.logsigmoid(-logits)
    return (torch.where(centre, found, empty * counted)).sum() / centre.sum().clamp(min=1)
