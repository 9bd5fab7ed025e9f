"""The marks that a medium leaves wherever it is laid on: bristles, dots, hatching, pooled pigment.

A convolutional network cannot make a pattern out of an even colour, so the painter is shown one.
"""

from __future__ import annotations

from functools import cache

import numpy as np
from numpy.random import Generator

from caricato.training.painter.styles import Medium

SIDE = 192


@cache
def paper(medium: Medium) -> np.ndarray:
    """A square that repeats without a seam, of mean 0 and deviation 1."""
    rng = np.random.default_rng(0)
    y, x = np.indices((SIDE, SIDE)) * 2 * np.pi / SIDE

    def noise(along: float, across: float) -> np.ndarray:
        """Streaks that rise to the right, of about these lengths in pixels."""
        v, u = np.meshgrid(*[np.fft.fftfreq(SIDE) * 2 * np.pi] * 2, indexing="ij")
        passed = np.exp(-(((u - v) * along) ** 2 + ((u + v) * across) ** 2) / 4)
        field = np.fft.ifft2(np.fft.fft2(rng.normal(size=x.shape)) * passed).real
        return field / field.std()

    marks = {
        "brush": np.tanh(3 * noise(8, 2.8)) + 0.3 * noise(5, 0.7),
        "print": np.cos(21 * (x + y)) + np.cos(21 * (x - y)),
        "graphite": np.sin(34 * x + 26 * y + 1.5 * noise(14, 4))
        + 0.6 * noise(6, 0.6)
        + 0.3 * noise(0.5, 0.5),
        "spray": noise(0.6, 0.6),
        "wash": np.tanh(3 * (noise(9, 9) + 0.3 * noise(2, 2)))
        + 0.6 * noise(6, 6)
        + 0.3 * noise(0.7, 0.7),
        "nib": np.sin(30 * x + 24 * y + 0.7 * noise(16, 7)),
    }[medium]
    # As coarse as an exported network stores it.
    return ((marks - marks.mean()) / marks.std()).astype(np.float16).astype(np.float32)


def piece_of_paper(medium: Medium, size: int, rng: Generator) -> np.ndarray:
    rows, columns = (np.arange(size) + rng.integers(SIDE, size=(2, 1))) % SIDE
    return paper(medium)[rows][:, columns]
