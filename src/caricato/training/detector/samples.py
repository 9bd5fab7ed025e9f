"""The detector's samples: a mosaic of faces, and what each cell should say of it."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from caricato.engine.task import Sample
from caricato.training.detector.module import CELL, USUAL_SIZE
from caricato.training.detector.mosaics import LARGEST, SMALLEST, Mosaics


@dataclass(frozen=True)
class DetectorSamples:
    mosaics: Mosaics

    def __call__(self, rng: Generator) -> Sample:
        picture, faces = self.mosaics(rng)
        size = len(picture)
        if rng.random() < 0.5:
            picture = picture[:, ::-1].copy()
            faces = [(replace(b, x=size - 1 - b.x, angle=-b.angle), sure) for b, sure in faces]
        centres = (np.arange(size // CELL, dtype=np.float32) + 0.5) * CELL
        peaks = np.zeros((len(centres),) * 2, np.float32)
        counted, weights = np.ones_like(peaks), np.zeros_like(peaks)
        boxes = np.zeros((5, *peaks.shape), np.float32)
        for box, sure in faces:
            x, y = np.meshgrid((box.x - centres) / box.size, (box.y - centres) / box.size)
            whole = min(box.x, box.y, size - box.x, size - box.y) > 0.15 * box.size
            if not (sure and whole and 0.9 * SMALLEST < box.size < 1.1 * LARGEST):
                counted[np.hypot(x, y) < 0.35 + CELL / box.size] = 0
                continue
            bump = np.exp(-(x**2 + y**2) / (2 * max(0.1, 0.6 * CELL / box.size) ** 2))
            bump /= bump.max()
            near = (bump > 0.25) & (bump > peaks)
            shape = [np.log(box.width / USUAL_SIZE), np.log(box.height / USUAL_SIZE), box.angle]
            boxes[:2, near], boxes[2:, near] = (x[near], y[near]), np.array(shape)[:, None]
            weights[near] = bump[near] / bump[near].sum()
            peaks = np.maximum(peaks, bump, dtype=np.float32)
        targets = {"peaks": peaks, "counted": counted, "boxes": boxes, "weights": weights}
        return {"picture": picture} | targets
