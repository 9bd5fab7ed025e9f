"""Shape adaptation: training the spatial transformer that turns photos' shapes into caricatures'.

Domain 0 is photos, and each further one a cluster of caricature shapes.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import ClassVar

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional as F

from caricato.core import landmarks, parts
from caricato.core.arrays import Pixels, Points
from caricato.core.errors import DataError
from caricato.datasets.pairs import usable
from caricato.datasets.prepared import Item
from caricato.geometry import affine, head
from caricato.geometry.box import Box
from caricato.geometry.view import View
from caricato.networks.warper import ShapeCritic, Warper, resample
from caricato.training.recipes import Recipe
from caricato.training.shapes import CLUSTER_SEEDS, cluster_shapes, measures, without_bearing
from caricato.training.task import Batch, Moment, NetworkTask, Sample, Sampler, total

_LINES = [[70, 69, 68, 0], range(9), range(8, 17), [16, 72, 71, 70], range(17, 22), range(22, 27)]
_EYES, _BOXES = [landmarks.LEFT_EYE, landmarks.RIGHT_EYE], [landmarks.NOSE, landmarks.LIPS]
CHANNELS = 1 + len(_LINES) + len(_EYES) + len(_BOXES)
DOMAINS = 1 + len(CLUSTER_SEEDS)


@dataclass(frozen=True)
class WarperRecipe(Recipe):
    adversarial: float = 0.2
    cycle: float = 10.0
    domain: float = 0.1
    drift: float = 0.1
    """The weight against moving the face as a whole."""
    penalty: float = 10.0


def landmark_map(points: Points, size: int) -> np.ndarray:
    """One-hot over the face's square: background, four contour lines, brows, eyes, nose, mouth.

    It is drawn large and averaged down, so that a critic cannot tell a warped map by its blur.
    """
    drawn = View.square(Box.around(points), 4 * size).locate(points).round().astype(np.int32)
    ids = np.zeros((4 * size,) * 2, np.uint8)
    for channel, box in enumerate(_BOXES, CHANNELS - len(_BOXES)):
        cv2.rectangle(ids, drawn[box].min(0).tolist(), drawn[box].max(0).tolist(), (channel,), -1)
    for channel, line in enumerate([*_LINES, *_EYES], 1):
        cv2.polylines(ids, [drawn[list(line)]], channel > len(_LINES), (channel,), size // 8)
    planes = (cv2.blur((ids == channel) * np.float32(1), (7, 7)) for channel in range(CHANNELS))
    return np.stack([plane[2::4, 2::4] for plane in planes])


class WarperSamples:
    def __init__(self, items: list[Item], size: int) -> None:
        photos, drawn = usable(items, "photo"), usable(items, "caricature")
        if not photos or not drawn:
            raise DataError("shape adaptation needs both photos and caricatures")
        values, bearings = measures(drawn)
        clusters = cluster_shapes(without_bearing(values, bearings, bearings.mean(0))[0])
        self.size, self.photos = size, photos
        self.drawn = list(zip(drawn, 1 + clusters, strict=True))

    def __call__(self, rng: Generator) -> Sample:
        drawn, cluster = self.drawn[rng.integers(len(self.drawn))]
        photo = self.photos[rng.integers(len(self.photos))]
        item, own, other = (photo, 0, cluster) if rng.random() < 0.5 else (drawn, cluster, 0)
        assert item.points is not None
        points = head.mirrored(item.points, 0) if rng.random() < 0.5 else item.points
        domains = {"domain": np.array(own, np.int64), "wanted": np.array(other, np.int64)}
        return {"map": landmark_map(points, self.size)} | domains


_PAPER = WarperRecipe(images=100_000, batch=8, rate=1e-4, size=64)


class WarperTask(NetworkTask[WarperRecipe]):
    presets: ClassVar = {
        # In a short run the paper's rate and weights leave every shape as it was.
        "default": replace(_PAPER, images=20_000, batch=16, rate=6e-4, domain=0.3, penalty=2.0),
        "paper": _PAPER,
    }

    def __init__(self, recipe: WarperRecipe) -> None:
        super().__init__(recipe)
        self.modules["network"] = self.network = Warper(CHANNELS, DOMAINS, recipe.size)
        self.modules["critic"] = self.critic = ShapeCritic(CHANNELS, DOMAINS, recipe.size)

    def optimisers(self) -> dict[str, torch.optim.Optimizer]:
        return {
            name: torch.optim.Adam(module.parameters(), self.recipe.rate, (0.5, 0.999), fused=True)
            for name, module in self.modules.items()
        }

    def sampler(self, items: list[Item]) -> Sampler:
        return WarperSamples(items, self.recipe.size)

    def step(self, batch: Batch, moment: Moment) -> dict[str, Tensor]:
        recipe, real = self.recipe, batch["map"]
        grid = self.network(real, batch["wanted"])
        fake = resample(real, grid)
        back = resample(fake, self.network(fake, batch["domain"]))
        (real_score, real_domain), (fake_score, fake_domain) = self.critic(real), self.critic(fake)
        between = real.lerp(fake.detach(), torch.rand_like(real[:, :1, :1, :1])).requires_grad_()
        (slope,) = torch.autograd.grad(self.critic(between)[0].sum(), between, create_graph=True)
        critic = {
            "distance": fake_score.mean() - real_score.mean(),
            "penalty": recipe.penalty * (slope.flatten(1).norm(dim=1) - 1).square().mean(),
            "naming": F.cross_entropy(real_domain, batch["domain"]),
        }
        network = {
            "adversarial": -recipe.adversarial * fake_score.mean(),
            "cycle": recipe.cycle * F.l1_loss(back, real),
            "domain": recipe.domain * F.cross_entropy(fake_domain, batch["wanted"]),
            "drift": recipe.drift * grid.mean((1, 2)).abs().sum(1).mean(),
        }
        moment.descend({"critic": total(critic), "network": total(network)}, 1)
        return critic | network

    def preview(self, batch: Batch) -> list[Pixels]:
        maps = batch["map"][:1].expand(DOMAINS - 1, -1, -1, -1)
        warped = resample(maps, self.network(maps, torch.arange(1, DOMAINS, device=maps.device)))
        return list(parts.PALETTE[torch.cat([warped, batch["map"]]).argmax(1).cpu().numpy()])

    @torch.no_grad()
    def rays(self, points: Points, cluster: int, side: int) -> np.ndarray:
        """For each pixel of a face's square, `side` wide, the pixel of that square it shows."""
        maps = torch.from_numpy(landmark_map(points, self.recipe.size))[None]
        grid = self.network(maps, torch.tensor([1 + cluster]))[0].numpy()
        centres = (2 * affine.grid(len(grid), len(grid)) + 1) / len(grid) - 1
        return affine.grid(side, side) + affine.resize((grid - centres) * side / 2, side, side)
