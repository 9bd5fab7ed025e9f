"""Teaching the painter to copy studies, alone or beside CariGAN's losses on real caricatures."""

from __future__ import annotations

from dataclasses import dataclass

import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional as F

from caricato.core.arrays import Pixels
from caricato.datasets.prepared import Item
from caricato.engine.layers import signed, to_pixels
from caricato.engine.muon import Muon
from caricato.engine.task import Minibatch, Sample, Sampler, Step
from caricato.errors import OptionError
from caricato.training.painter.parts import Parts, guides_in
from caricato.training.painter.studies.samples import StudyPieces
from caricato.training.painter.task import PainterTask

_ART = "art."
_COPY, _MARKS, _BOLDNESS = 2.0, 0.8, 1.2
_GROUND = 0.3
_CARE = {"skin": 0.7, "hair": 0.8, "eyes": 4, "teeth": 4, "clothes": 0.7, "face": 0.5}
"""How much more than the ground a part counts."""
_FAINT = 0.004  # The variance under which a patch has no marks to match.


def marks_loss(fake: Tensor, real: Tensor, counted: Tensor) -> Tensor:
    """One less SSIM's contrast and structure. Unlike a difference, it does not reward blur."""
    a, b = fake.mean(1, keepdim=True), real.mean(1, keepdim=True)
    means = F.avg_pool2d(torch.cat([a, b, a * a + b * b, a * b, counted], 1), 8, 4)
    a, b, squares, product, counted = means.unbind(1)
    alike = (2 * (product - a * b) + _FAINT) / (squares - a * a - b * b + _FAINT)
    return ((1 - alike) * counted).mean()


def boldness_loss(fake: Tensor, real: Tensor, counted: Tensor) -> Tensor:
    """The difference in local contrast, or a stroke whose place is unsure would come out faint."""
    greys = F.avg_pool2d(torch.stack([fake.mean(1), real.mean(1)], 1), 2)
    means, squares = F.avg_pool2d(torch.cat([greys, greys**2], 1), 6, 3).chunk(2, 1)
    a, b = (squares - means**2 + _FAINT / 4).sqrt().unbind(1)
    return ((a - b).abs() * F.avg_pool2d(counted, 12, 6)[:, 0]).mean()


@dataclass(frozen=True)
class _Both:
    studies: Sampler
    art: Sampler

    def __call__(self, rng: Generator) -> Sample:
        return self.studies(rng) | {_ART + key: value for key, value in self.art(rng).items()}


class StudyTask(PainterTask):
    def optimisers(self) -> dict[str, torch.optim.Optimizer]:
        return super().optimisers() | {"generator": Muon(self.generator, self.recipe.rate)}

    def sampler(self, items: list[Item]) -> Sampler:
        learned = [name for name, style in self.recipe.styles.items() if style.share]
        if not (learned and self.recipe.guided):
            raise OptionError("studies need guided=true, and a style with a share")
        pieces = StudyPieces(items, self.recipe)
        sampler: Sampler = _Both(pieces, super().sampler(items)) if self.recipe.art else pieces
        self.notes["styles"] = learned
        return sampler

    def learn(self, batch: Minibatch, step: Step) -> dict[str, Tensor]:
        fake, real = self._paint(self.generator, batch), signed(batch["real"])
        care = fake.new_tensor([_CARE.get(name, 0) for name in Parts._fields])
        counted = _GROUND + (batch["parts"] * care[:, None, None]).sum(1, keepdim=True)
        # On skin, contrast for its own sake would come out as mottling.
        bold = counted * (1 - batch["parts"][:, :1])
        counted, bold = (F.interpolate(x, scale_factor=2.0) for x in (counted, bold))
        losses = {
            "copy": _COPY * ((fake - real).abs() * counted).mean(),
            "marks": _MARKS * marks_loss(fake, real, counted),
            "boldness": _BOLDNESS * boldness_loss(fake, real, bold),
        }
        if not self.recipe.art:
            return self.descend(losses, None, step)
        pairs = {key.removeprefix(_ART): x for key, x in batch.items() if key.startswith(_ART)}
        of_art, critic = self.against_art(pairs, step)
        losses |= {name: self.recipe.art * loss for name, loss in of_art.items()}
        return self.descend(losses, critic, step)

    def preview(self, batch: Minibatch) -> list[Pixels]:
        painted = to_pixels(self._paint(self.average, batch))
        rows = torch.arange(8) % len(painted)
        return list(
            torch.cat([batch["photo"][rows], batch["real"][rows], painted[rows]]).cpu().numpy()
        )

    def _paint(self, network: nn.Module, batch: Minibatch) -> Tensor:
        masks = batch["mask"] * self.recipe.mask_generator
        return network(
            signed(batch["photo"]), masks, batch["noise"], batch["style"], *guides_in(batch)
        )
