"""Section 2.2, texture adaptation: choosing reference caricatures, and learning their styles."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated, ClassVar

import numpy as np
import torch
from numpy.random import Generator
from pydantic import Field
from sklearn.cluster import AgglomerativeClustering
from torch import Tensor, nn
from torch.nn import functional as F

from caricato.core.arrays import Pixels
from caricato.datasets.pairs import usable
from caricato.datasets.prepared import Item
from caricato.engine.layers import signed, to_pixels
from caricato.engine.recipes import Recipe, Weight, Width
from caricato.engine.task import Minibatch, NetworkTask, Sample, Sampler, Step, total
from caricato.errors import DataError
from caricato.geometry import affine
from caricato.geometry.view import View
from caricato.papers.parsing.styler import VGG, Layer, Styler

_STYLE_LAYERS = ("conv1_1", "conv2_1", "conv3_1")
_GROUPS = [64, 64, 128, 128, 256, 256]  # Each layer's means, then its deviations.


class StylerRecipe(Recipe):
    styles: Annotated[int, Field(ge=1, le=1024)] = 8
    width: Width = 32
    content_layer: Layer = "conv4_2"
    content: Weight = 100.0
    style: Weight = 500.0


def style_features(features: dict[str, Tensor]) -> Tensor:
    """Each channel's mean and deviation, as batch normalisation takes them, in one vector."""
    moments = [torch.var_mean(features[layer].float(), (2, 3)) for layer in _STYLE_LAYERS]
    return torch.cat([part for var, mean in moments for part in (mean, (var + 1e-5).sqrt())], 1)


def style_loss(made: Tensor, wanted: Tensor) -> Tensor:
    """The sum of each layer's mean squared errors, so that a wide layer counts as a narrow one."""
    return torch.stack([group.mean() for group in (made - wanted).square().split(_GROUPS, 1)]).sum()


def references(features: np.ndarray, count: int) -> list[int]:
    """The row nearest the centre of each hierarchical cluster."""
    clusters = AgglomerativeClustering(count).fit_predict(features)
    members = [np.flatnonzero(clusters == cluster) for cluster in range(count)]
    return [
        int(m[np.linalg.norm(features[m] - features[m].mean(0), axis=1).argmin()]) for m in members
    ]


def _crop(item: Item, size: int) -> Pixels:
    return View.square(item.faces[0].box, size).cut(item.pixels())


@dataclass(frozen=True)
class StylerSamples:
    photos: list[Item]
    recipe: StylerRecipe

    def __call__(self, rng: Generator) -> Sample:
        photo = _crop(self.photos[rng.integers(len(self.photos))], self.recipe.size)
        return {"photo": photo, "style": np.array(rng.integers(self.recipe.styles))}


_PAPER = StylerRecipe(images=80_000, batch=4, rate=1e-4, size=256)


class StylerTask(NetworkTask[StylerRecipe]):
    presets: ClassVar = {
        "default": _PAPER.but(images=2156, rate=1e-3, size=128, width=16, content_layer="conv2_2"),
        "paper": _PAPER,
    }

    def __init__(self, recipe: StylerRecipe) -> None:
        super().__init__(recipe)
        self.modules["network"] = self.network = Styler(recipe.styles, recipe.width)
        self.modules["vgg"] = self.vgg = VGG()
        self.modules["targets"] = self.targets = nn.Embedding(recipe.styles, sum(_GROUPS))
        self.targets.requires_grad_(False)

    @torch.no_grad()
    def study(self, items: list[Item]) -> None:
        drawn = usable(items, "caricature")
        if len(drawn) < max(self.recipe.styles, 2):
            raise DataError(f"{self.recipe.styles} styles need at least as many caricatures")
        crops = (signed(torch.from_numpy(_crop(item, self.recipe.size))[None]) for item in drawn)
        features = torch.cat([style_features(self.vgg(crop, _STYLE_LAYERS)) for crop in crops])
        chosen = references(features.numpy(), self.recipe.styles)
        self.targets.weight.copy_(features[chosen])
        self.notes["references"] = [drawn[index].name for index in chosen]

    def optimisers(self) -> dict[str, torch.optim.Optimizer]:
        return {"styler": torch.optim.Adam(self.network.parameters(), self.recipe.rate, fused=True)}

    def sampler(self, items: list[Item]) -> Sampler:
        if not (photos := usable(items, "photo")):
            raise DataError("texture adaptation needs photos")
        return StylerSamples(photos, self.recipe)

    def learn(self, batch: Minibatch, step: Step) -> dict[str, Tensor]:
        recipe, photos, layer = self.recipe, signed(batch["photo"]), self.recipe.content_layer
        made = self.vgg(self.network(photos, batch["style"]), (*_STYLE_LAYERS, layer))
        losses = {
            "content": recipe.content * F.mse_loss(made[layer], self.vgg(photos, [layer])[layer]),
            "style": recipe.style * style_loss(style_features(made), self.targets(batch["style"])),
        }
        step.descend({"styler": total(losses)}, 1)
        return losses

    def preview(self, batch: Minibatch) -> list[Pixels]:
        photos = batch["photo"][:2].cpu().numpy()
        return [self.paint(photo, style) for photo in photos for style in range(self.recipe.styles)]

    @torch.no_grad()
    def paint(self, photo: Pixels, style: int) -> Pixels:
        """It paints at the size it learned at, so that its strokes keep their size on the face."""
        device, size = self.targets.weight.device, self.recipe.size
        photos = torch.tensor(affine.resize(photo, size, size)[None], device=device)
        painted = to_pixels(self.network(signed(photos), torch.tensor([style], device=device)))
        return affine.resize(painted[0].cpu().numpy(), *photo.shape[1::-1])
