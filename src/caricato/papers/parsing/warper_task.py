"""Section 2.1, shape adaptation: training the spatial transformer, as a CycleGAN is trained."""

from __future__ import annotations

from typing import ClassVar

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from caricato.core import parts
from caricato.core.arrays import Pixels, Points
from caricato.datasets.prepared import Item
from caricato.engine.recipes import Recipe, Weight
from caricato.engine.task import Minibatch, NetworkTask, Sampler, Step, total
from caricato.geometry import affine
from caricato.papers.parsing.shape_sets import (
    CHANNELS,
    DOMAINS,
    WarperSamples,
    faces,
    landmark_map,
    shape_sets,
)
from caricato.papers.parsing.warper import ShapeCritic, Warper, resample


class WarperRecipe(Recipe):
    adversarial: Weight = 0.2
    cycle: Weight = 10.0
    domain: Weight = 0.1
    drift: Weight = 0.1
    """The weight against moving the face as a whole."""
    penalty: Weight = 10.0


_PAPER = WarperRecipe(images=100_000, batch=8, rate=1e-4, size=64)


class WarperTask(NetworkTask[WarperRecipe]):
    presets: ClassVar = {
        # In a short run the paper's rate and weights leave every shape as it was.
        "default": _PAPER.but(images=20_000, batch=16, rate=6e-4, domain=0.3, penalty=2.0),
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
        if "shape_sets" not in self.notes:  # They are kept, so that a domain never changes meaning.
            centres = shape_sets(faces(items, "caricature"), self.recipe.seed)
            self.notes["shape_sets"] = centres.tolist()
        return WarperSamples(items, np.array(self.notes["shape_sets"]), self.recipe.size)

    def learn(self, batch: Minibatch, step: Step) -> dict[str, Tensor]:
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
        step.descend({"critic": total(critic), "network": total(network)}, 1)
        return critic | network

    def preview(self, batch: Minibatch) -> list[Pixels]:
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
