"""Training the shipped painter: CariGAN's losses on warped pairs, and those of `faithfulness`."""

from __future__ import annotations

import math
from typing import ClassVar

import torch
from torch import Tensor, nn
from torch.nn.utils import parametrize

from caricato.core.arrays import Pixels
from caricato.datasets.prepared import Item
from caricato.engine.layers import again, signed, to_pixels
from caricato.engine.task import Graph, Minibatch, Sampler, Step, total
from caricato.papers.carigan import equations
from caricato.papers.carigan.adversaries import AdversarialTask, example_inputs
from caricato.training.painter import faithfulness
from caricato.training.painter.critic import CriticOutput, ProjectedCritic
from caricato.training.painter.module import STRIDE, PainterNet
from caricato.training.painter.recipes import PRESETS, PainterRecipe
from caricato.training.painter.samples import WarpedPairs


class _Exported(nn.Module):
    def __init__(self, network: nn.Module, recipe: PainterRecipe) -> None:
        super().__init__()
        self.network, self.masked = network, recipe.mask_generator
        self.leanings = [list(dict(style.leaning).values()) for style in recipe.styles.values()]

    def forward(self, photos: Tensor, masks: Tensor, noise: Tensor, styles: Tensor) -> Tensor:
        lean = noise.new_tensor(self.leanings)[styles]
        noise = lean + noise * (1 - lean.abs() / 2)
        painted = self.network(signed(photos), masks[:, None] * float(self.masked), noise, styles)
        return to_pixels(painted)


class PainterTask(AdversarialTask[PainterRecipe]):
    presets: ClassVar = PRESETS

    def __init__(self, recipe: PainterRecipe) -> None:
        self.generator = PainterNet(
            recipe.width, [not style.grey for style in recipe.styles.values()]
        )
        self.critic = ProjectedCritic(len(recipe.styles))
        super().__init__(recipe, self.generator, self.critic)

    def sampler(self, items: list[Item]) -> Sampler:
        pairs = WarpedPairs(items, self.recipe)
        self.notes["styles"] = [name for name, members in pairs.artworks.items() if members]
        return pairs

    def learn(self, batch: Minibatch, step: Step) -> dict[str, Tensor]:
        recipe, count = self.recipe, len(batch["photo"])
        repeated, fused = (math.ceil(share * count) for share in (recipe.repeated, recipe.fused))
        # Beyond a caricature's border there is no art; real and fake are blanked there alike.
        photo, inside = signed(batch["photo"]), batch["inside"]
        noise, other_noise = batch["noise"], torch.randn_like(batch["noise"][:repeated])
        real = self._graded(signed(batch["real"]), batch) * inside
        painted = self.generator(
            again(photo, repeated),
            again(batch["mask"] * recipe.mask_generator, repeated),
            torch.cat([noise, other_noise]),
            again(batch["style"], repeated),
        )
        fake, second = (painted * again(inside, repeated)).split([count, repeated])
        blend = equations.fuse(fake[:fused], real[:fused], batch["heat"][:fused])
        fakes = torch.cat([fake, blend])
        share = step.warm_linear(recipe.decay)

        with parametrize.cached():
            of_real = self._judge(real, batch)
            of_fakes = self._judge(fakes.detach() if recipe.alternate else fakes, batch)
            heads = zip(of_real.logits, of_fakes.logits, strict=True)
            critic = torch.stack([equations.critic_loss(*logits) for logits in heads]).mean()
        if recipe.alternate:
            step.descend({"critic": critic}, share)
            of_fakes = self._judge(fakes, batch)

        heat = batch["heat"] if fused else torch.ones_like(inside)
        paired = batch["paired"][:, None, None, None]
        losses = {
            "adversarial": torch.stack(
                [equations.generator_loss(x) for x in of_fakes.logits]
            ).mean(),
            "content": recipe.content * equations.content_loss(fake, real, heat * paired),
        }
        if repeated:
            features = self.critic.last(second, batch["mask"][:repeated] * recipe.mask_critic)
            losses["diversity"] = recipe.diversity * equations.diversity_loss(
                of_fakes.last[:repeated], features, noise[:repeated], other_noise, recipe.slope
            )
        losses |= self._faithfulness(fake, signed(batch["clean"]) * inside, of_fakes, batch)
        losses["range"] = 5 * (painted.abs() - 1).relu().mean()
        generator = {"generator": total(losses)}
        step.descend(generator if recipe.alternate else {"critic": critic} | generator, share)
        self.average.follow(self.generator, step.number)
        return losses | {"critic": critic}

    def _judge(self, images: Tensor, batch: Minibatch) -> CriticOutput:
        masks, extra = batch["mask"] * self.recipe.mask_critic, len(images) - len(batch["mask"])
        return self.critic(
            images, *(again(x, extra) for x in (masks, batch["noise"], batch["style"]))
        )

    def _graded(self, images: Tensor, batch: Minibatch) -> Tensor:
        """The last noise value varies a colour style's palette."""
        colour = batch["noise"][:, -1] * self.generator.colourful[batch["style"]]
        return faithfulness.graded(images, colour)

    def _faithfulness(
        self, fake: Tensor, photo: Tensor, judged: CriticOutput, batch: Minibatch
    ) -> dict[str, Tensor]:
        recipe, colourful = self.recipe, self.generator.colourful[batch["style"]]
        shown, wanted = judged.content[: len(fake)], self.critic.trunk(photo)[-1]

        def per_picture(field: str) -> Tensor:
            values = [getattr(style, field) for style in recipe.styles.values()]
            return fake.new_tensor(values)[batch["style"]]

        bolder, rougher = (batch["noise"][:, :2] * 0.3).exp().unbind(1)
        # Likeness lies in the features. Hair, outline and background are the painter's to restyle.
        telling = 0.45 + 1.4 * batch["features"]
        # The lines between teeth may not grow into gaps, nor the teeth turn dull to hide them.
        teeth = batch["teeth"]
        watched = 0.12 + batch["face"] + 1.5 * teeth
        gain = (per_picture("gain") * bolder).view(-1, 1, 1, 1)
        grain = per_picture("grain") * rougher**2
        colours = self._graded(
            faithfulness.enriched(photo, per_picture("richness"), per_picture("paleness")), batch
        )
        losses = {
            "likeness": faithfulness.likeness_loss(
                shown, wanted, telling * per_picture("likeness").view(-1, 1, 1, 1)
            ),
            "shading": faithfulness.shading_loss(
                fake, photo, telling * per_picture("shading").view(-1, 1, 1, 1)
            ),
            "invention": faithfulness.invention_loss(
                fake, photo, watched, gain * (1 - teeth) + teeth, grain
            )
            + faithfulness.dullness_loss(fake, photo, teeth),
            "flatness": faithfulness.flatness_loss(fake, per_picture("flatness") / rougher),
            "colour": faithfulness.colour_loss(
                fake, colours * batch["inside"], batch["skin"], colourful
            ),
        }
        return {name: getattr(recipe, name) * loss for name, loss in losses.items()}

    def preview(self, batch: Minibatch) -> list[Pixels]:
        rows = torch.arange(8) % len(batch["photo"])
        photos, masks = (
            signed(batch["photo"][rows]),
            batch["mask"][rows] * self.recipe.mask_generator,
        )
        pictures = [batch["real"][rows], batch["photo"][rows]]
        for style in range(len(self.recipe.styles)):
            styles = torch.full_like(batch["style"][rows], style)
            pictures.append(to_pixels(self.average(photos, masks, batch["noise"][rows], styles)))
        return list(torch.cat(pictures).cpu().numpy())

    def graph(self) -> Graph:
        recipe, names = self.recipe, list(self.recipe.styles)
        styles = {name: {"index": names.index(name)} for name in self.notes["styles"]}
        details = {"warped": True, "block": recipe.block, "styles": styles, "face": recipe.face}
        module = _Exported(self.average.module, recipe)
        return Graph(module, example_inputs(96, 64, len(names)), ("painted",), STRIDE, details)
