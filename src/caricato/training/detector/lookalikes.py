"""Places in faceless pictures that a detector takes for faces, to be shown to it more often."""

from __future__ import annotations

import numpy as np
import torch
from torch import nn
from torch.nn import functional as F

from caricato.datasets.prepared import Item
from caricato.geometry import affine
from caricato.training.detector.module import CELL

Lookalikes = dict[str, list[list[float]]]
"""By a picture's name, each place's x, y, size and score."""

_SIDES = (96, 192, 352)
_LEAST_SCORE, _MOST = 0.12, 2  # At each side.


def find_lookalikes(detector: nn.Module, faceless: list[Item]) -> Lookalikes:
    """`detector` is as exported: it gives each cell's score, offset, width, height and tilt."""
    found: Lookalikes = {}
    for item in faceless:
        image = item.pixels()
        for side in _SIDES:
            sides = np.array(image.shape[1::-1])
            width, height = (
                np.maximum(np.round(sides * side / sides.max() / 32), 1).astype(int) * 32
            )
            with torch.no_grad():
                cells = detector(torch.tensor(affine.resize(image, width, height))[None])[0]
            peaks = cells[0] * (cells[0] == F.max_pool2d(cells[:1], 3, 1, 1)[0])
            for score, index in zip(*peaks.flatten().topk(_MOST), strict=True):
                if score > _LEAST_SCORE:
                    row, column = divmod(int(index), peaks.shape[1])
                    x, y = (np.array([column, row]) + 0.5) * CELL * sides / (width, height)
                    size = float(cells[3:5, row, column].mean()) * sides.max() / side
                    place = np.round([x, y, size, float(score)], 2).tolist()
                    found.setdefault(item.name, []).append(place)
    return found
