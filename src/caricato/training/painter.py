"""Training a painter: CariGAN's Algorithm 1."""

from __future__ import annotations

import copy
import math
from typing import Any, ClassVar

import torch
from torch import Tensor, nn
from torch.nn.utils import parametrize

from caricato.core.arrays import Pixels
from caricato.datasets.prepared import Item
from caricato.datasets.styles import GREY_STYLES, NOISE, STYLES
from caricato.networks.critics import ProjectedCritic
from caricato.networks.layers import signed, to_pixels
from caricato.networks.painter import STRIDE, Painter
from caricato.networks.pix2pix import PatchCritic, UNet, Verdict
from caricato.training import carigan, faithfulness
from caricato.training.painter_recipes import LEANINGS, MEDIA, PRESETS, Medium, PainterRecipe
from caricato.training.painter_samples import AlignedPairs, WarpedPairs
from caricato.training.task import Batch, Graph, Moment, NetworkTask, Sampler, total


class _Shipped(nn.Module):
    def __init__(self, network: nn.Module, masked: bool) -> None:
        super().__init__()
        self.network, self.masked = network, masked

    def forward(self, photos: Tensor, masks: Tensor, noise: Tensor, styles: Tensor) -> Tensor:
        if isinstance(self.network, Painter):
            lean = noise.new_tensor([LEANINGS.get(name, (0,) * NOISE) for name in STYLES])[styles]
            noise = lean + noise * (1 - lean.abs() / 2)
        painted = self.network(signed(photos), masks[:, None] * float(self.masked), noise, styles)
        return to_pixels(painted)


class PainterTask(NetworkTask[PainterRecipe]):
    presets: ClassVar = PRESETS

    def __init__(self, recipe: PainterRecipe) -> None:
        super().__init__(recipe)
        self.generator: nn.Module
        self.critic: ProjectedCritic | PatchCritic
        if recipe.warped:
            self.generator = Painter(recipe.width, [name not in GREY_STYLES for name in STYLES])
            self.critic = ProjectedCritic(len(STYLES))
        else:
            self.generator, self.critic = UNet(recipe.size, recipe.width), PatchCritic(recipe.width)
        self.average = copy.deepcopy(self.generator).requires_grad_(False)
        self.modules.update(
            {"generator": self.generator, "critic": self.critic, "network": self.average}
        )

    def adopt(self, weights: dict[str, Tensor]) -> None:
        super().adopt(weights)
        self.generator.load_state_dict(self.average.state_dict())

    def optimisers(self) -> dict[str, torch.optim.Optimizer]:
        def adam(module: nn.Module) -> torch.optim.Optimizer:
            learning = [parameter for parameter in module.parameters() if parameter.requires_grad]
            betas = (self.recipe.beta1, self.recipe.beta2)
            return torch.optim.Adam(learning, self.recipe.rate, betas, fused=True)

        return {"critic": adam(self.critic), "generator": adam(self.generator)}

    def sampler(self, items: list[Item]) -> Sampler:
        if not self.recipe.warped:
            return AlignedPairs(items, self.recipe)
        pairs = WarpedPairs(items, self.recipe)
        seen = [name for name, members in zip(STYLES, pairs.styles, strict=True) if members]
        self.notes["styles"] = seen
        return pairs

    def step(self, batch: Batch, moment: Moment) -> dict[str, Tensor]:
        recipe, count = self.recipe, len(batch["photo"])
        repeated, fused = (math.ceil(share * count) for share in (recipe.repeated, recipe.fused))
        # Beyond a caricature's border there is no art; real and fake are blanked there alike.
        photo, inside = signed(batch["photo"]), batch["inside"]
        noise, other_noise = batch["noise"], torch.randn_like(batch["noise"][:repeated])
        real = self._graded(signed(batch["real"]), batch) * inside
        painted = self.generator(
            _again(photo, repeated),
            _again(batch["mask"] * recipe.mask_generator, repeated),
            torch.cat([noise, other_noise]),
            _again(batch["style"], repeated),
        )
        fake, second = (painted * _again(inside, repeated)).split([count, repeated])
        blend = carigan.fuse(fake[:fused], real[:fused], batch["heat"][:fused])
        fakes = torch.cat([fake, blend])
        share = min(1, (moment.step + 1) / 50) if recipe.decay else 1
        share *= min(1, 0.1 + (1 - moment.progress) / recipe.decay) if recipe.decay else 1

        with parametrize.cached():
            of_real = self._judge(real, batch)
            of_fakes = self._judge(fakes.detach() if recipe.alternate else fakes, batch)
            heads = zip(of_real.logits, of_fakes.logits, strict=True)
            critic = torch.stack([carigan.critic_loss(*logits) for logits in heads]).mean()
        if recipe.alternate:
            moment.descend({"critic": critic}, share)
            of_fakes = self._judge(fakes, batch)

        heat = batch["heat"] if fused else torch.ones_like(inside)
        paired = batch["paired"][:, None, None, None]
        losses = {
            "adversarial": torch.stack([carigan.generator_loss(x) for x in of_fakes.logits]).mean(),
            "content": recipe.content * carigan.content_loss(fake, real, heat * paired),
        }
        if repeated:
            features = self.critic.last(second, batch["mask"][:repeated] * recipe.mask_critic)
            losses["diversity"] = recipe.diversity * carigan.diversity_loss(
                of_fakes.last[:repeated], features, noise[:repeated], other_noise, recipe.slope
            )
        if recipe.warped:
            losses |= self._faithfulness(fake, signed(batch["clean"]) * inside, of_fakes, batch)
            losses["range"] = 5 * (painted.abs() - 1).relu().mean()
        generator = {"generator": total(losses)}
        moment.descend(generator if recipe.alternate else {"critic": critic} | generator, share)
        self._follow(moment.step)
        return losses | {"critic": critic}

    def _judge(self, images: Tensor, batch: Batch) -> Verdict:
        masks, extra = batch["mask"] * self.recipe.mask_critic, len(images) - len(batch["mask"])
        return self.critic(
            images, *(_again(x, extra) for x in (masks, batch["noise"], batch["style"]))
        )

    def _graded(self, images: Tensor, batch: Batch) -> Tensor:
        """The last noise value varies a colour style's palette."""
        if not isinstance(self.generator, Painter):
            return images
        colour = batch["noise"][:, -1] * self.generator.colourful[batch["style"]]
        return faithfulness.graded(images, colour)

    def _faithfulness(
        self, fake: Tensor, photo: Tensor, verdict: Verdict, batch: Batch
    ) -> dict[str, Tensor]:
        assert isinstance(self.critic, ProjectedCritic) and isinstance(self.generator, Painter)
        assert verdict.content is not None
        recipe, colourful = self.recipe, self.generator.colourful[batch["style"]]
        shown, wanted = verdict.content[: len(fake)], self.critic.trunk(photo)[-1]
        media = fake.new_tensor([MEDIA[name] for name in STYLES])[batch["style"]]
        medium = dict(zip(Medium._fields, media.unbind(1), strict=True))
        bolder, rougher = (batch["noise"][:, :2] * 0.3).exp().unbind(1)
        # Likeness lies in the features. Hair, outline and background are the painter's to restyle.
        telling = 0.45 + 1.4 * batch["features"]
        # The lines between teeth may not grow into gaps, nor the teeth turn dull to hide them.
        teeth = batch["teeth"]
        watched = 0.12 + batch["face"] + 1.5 * teeth
        gain = (medium["gain"] * bolder).view(-1, 1, 1, 1)
        grain = medium["grain"] * rougher**2
        colours = self._graded(
            faithfulness.enriched(photo, medium["richness"], medium["paleness"]), batch
        )
        losses = {
            "likeness": faithfulness.likeness_loss(
                shown, wanted, telling * medium["likeness"].view(-1, 1, 1, 1)
            ),
            "shading": faithfulness.shading_loss(
                fake, photo, telling * medium["shading"].view(-1, 1, 1, 1)
            ),
            "invention": faithfulness.invention_loss(
                fake, photo, watched, gain * (1 - teeth) + teeth, grain
            )
            + faithfulness.dullness_loss(fake, photo, teeth),
            "flatness": faithfulness.flatness_loss(fake, medium["flatness"] / rougher),
            "colour": faithfulness.colour_loss(
                fake, colours * batch["inside"], batch["skin"], colourful
            ),
        }
        return {name: getattr(recipe, name) * loss for name, loss in losses.items()}

    @torch.no_grad()
    def _follow(self, step: int) -> None:
        weight = 1 / (1 + min(self.recipe.average, step / 8))
        latest = self.generator.state_dict()
        for name, mean in self.average.state_dict().items():
            mean.copy_(
                mean.lerp(latest[name], weight) if mean.is_floating_point() else latest[name]
            )

    def preview(self, batch: Batch) -> list[Pixels]:
        rows = torch.arange(8) % len(batch["photo"])
        photos, masks = (
            signed(batch["photo"][rows]),
            batch["mask"][rows] * self.recipe.mask_generator,
        )
        pictures = [batch["real"][rows], batch["photo"][rows]]
        for style in range(len(STYLES) if self.recipe.warped else 1):
            styles = torch.full_like(batch["style"][rows], style)
            pictures.append(to_pixels(self.average(photos, masks, batch["noise"][rows], styles)))
        return list(torch.cat(pictures).cpu().numpy())

    def graph(self) -> Graph:
        recipe = self.recipe
        height, width = (96, 64) if recipe.warped else (recipe.size, recipe.size)
        inputs = {
            "photos": torch.randint(256, (2, height, width, 3), dtype=torch.uint8),
            "masks": (torch.rand(2, height, width) < 0.05).float(),
            "noise": torch.randn(2, NOISE),
            "styles": torch.tensor([0, len(STYLES) - 1]),
        }
        seen = self.notes.get("styles", STYLES[:1])
        styles = {name: {"index": STYLES.index(name)} for name in seen}
        details: dict[str, Any] = {"warped": recipe.warped, "block": recipe.block, "styles": styles}
        details |= {"face": recipe.face} if recipe.warped else {"size": recipe.size}
        module = _Shipped(self.average, recipe.mask_generator)
        return Graph(module, inputs, ("painted",), STRIDE if recipe.warped else 0, details)


def _again(values: Tensor, count: int) -> Tensor:
    """A batch followed by its first few members."""
    return torch.cat([values, values[:count]])
