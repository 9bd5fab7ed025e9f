"""CariGAN's Algorithm 1."""

from __future__ import annotations

import math
from typing import ClassVar

import torch
from torch import Tensor, nn

from caricato.core.arrays import Pixels
from caricato.datasets.prepared import Item
from caricato.engine.layers import again, signed, to_pixels
from caricato.engine.task import Graph, Minibatch, Sampler, Step, total
from caricato.papers.carigan import equations
from caricato.papers.carigan.adversaries import AdversarialTask, example_inputs
from caricato.papers.carigan.networks import PatchCritic, UNet
from caricato.papers.carigan.recipes import PRESETS, CariGANRecipe
from caricato.papers.carigan.samples import AlignedPairs


class _Exported(nn.Module):
    def __init__(self, network: nn.Module, masked: bool) -> None:
        super().__init__()
        self.network, self.masked = network, masked

    def forward(self, photos: Tensor, masks: Tensor, noise: Tensor, styles: Tensor) -> Tensor:
        """The paper has no styles; drawing gives them to every painter."""
        return to_pixels(self.network(signed(photos), masks[:, None] * float(self.masked), noise))


class CariGANTask(AdversarialTask[CariGANRecipe]):
    presets: ClassVar = PRESETS

    def __init__(self, recipe: CariGANRecipe) -> None:
        self.generator, self.critic = UNet(recipe.size, recipe.width), PatchCritic(recipe.width)
        super().__init__(recipe, self.generator, self.critic)

    def sampler(self, items: list[Item]) -> Sampler:
        return AlignedPairs(items, self.recipe)

    def learn(self, batch: Minibatch, step: Step) -> dict[str, Tensor]:
        recipe, count = self.recipe, len(batch["photo"])
        repeated, fused = (math.ceil(share * count) for share in (recipe.repeated, recipe.fused))
        rate, masks = step.warm_linear(recipe.decay), batch["mask"] * recipe.mask_critic
        # Beyond a caricature's border there is no art; real and fake are blanked there alike.
        inside = batch["inside"]
        real, heat = signed(batch["real"]) * inside, batch["heat"]
        noise, other_noise = batch["noise"], torch.randn_like(batch["noise"][:repeated])

        painted = again(inside, repeated) * self.generator(
            again(signed(batch["photo"]), repeated),
            again(batch["mask"] * recipe.mask_generator, repeated),
            torch.cat([noise, other_noise]),
        )
        fake, other_fake = painted.split([count, repeated])
        fakes = torch.cat([fake, equations.fuse(fake[:fused], real[:fused], heat[:fused])])

        of_real = self.critic(real, masks)
        of_fakes = self.critic(fakes.detach() if recipe.alternate else fakes, again(masks, fused))
        critic = {"critic": equations.critic_loss(of_real, of_fakes)}
        if recipe.alternate:
            step.descend(critic, rate)
            of_fakes = self.critic(fakes, again(masks, fused))

        weights = heat if fused else torch.ones_like(heat)
        weights = equations.normalised(weights) if recipe.normalised else weights
        losses = {
            "adversarial": equations.generator_loss(of_fakes),
            "content": recipe.content * equations.content_loss(fake, real, weights),
        }
        if repeated:
            # One batch, so that the discriminator's BatchNorm treats both pictures alike.
            both = torch.cat([fake[:repeated], other_fake])
            f1, f2 = self.critic.features(both, masks[:repeated].repeat(2, 1, 1, 1)).chunk(2)
            losses["diversity"] = recipe.diversity * equations.diversity_loss(
                f1, f2, noise[:repeated], other_noise, recipe.slope
            )
        step.descend(({} if recipe.alternate else critic) | {"generator": total(losses)}, rate)
        self.average.follow(self.generator, step.number)
        return losses | critic

    def preview(self, batch: Minibatch) -> list[Pixels]:
        rows = torch.arange(8) % len(batch["photo"])
        photos, masks = batch["photo"][rows], batch["mask"][rows] * self.recipe.mask_generator
        painted = to_pixels(self.average(signed(photos), masks, batch["noise"][rows]))
        return list(torch.cat([batch["real"][rows], photos, painted]).cpu().numpy())

    def graph(self) -> Graph:
        recipe = self.recipe
        details = {
            "warped": False,
            "block": recipe.block,
            "styles": {"paint": {"index": 0}},
            "size": recipe.size,
            "margin": recipe.margin,
        }
        module = _Exported(self.average.module, recipe.mask_generator)
        inputs = example_inputs(recipe.size, recipe.size, styles=1)
        return Graph(module, inputs, ("painted",), details=details)
