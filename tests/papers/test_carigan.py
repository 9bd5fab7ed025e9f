"""CariGAN's equations, each against a sum done by hand, and how its task applies them."""

import math

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch import tensor

from caricato.engine.task import Step
from caricato.geometry import affine, masks
from caricato.papers.carigan import equations
from caricato.papers.carigan.task import CariGANTask
from caricato.training.runs import train

TINY = {"images": "4", "batch": "2", "size": "64", "pretrained": "false"}


def logits(*chances):
    return torch.logit(tensor(chances))


def test_equation_4_takes_the_fake_where_the_heat_is():
    fused = equations.fuse(tensor([1.0, 1, 1]), tensor([-1.0, 0, 0.5]), tensor([1, 0.25, 0]))
    assert fused.tolist() == [1, 0.25, 0.5]


def test_equation_5_gives_the_fake_and_the_fused_a_half_each():
    wanted = math.log(0.8) + math.log(1 - 0.3) / 2 + math.log(1 - 0.6) / 2
    assert -equations.critic_loss(logits(0.8), logits(0.3, 0.6)) == pytest.approx(wanted)
    assert equations.generator_loss(logits(0.3, 0.6)) == pytest.approx(-math.log(0.3 * 0.6) / 2)


def test_equation_6_counts_an_error_by_its_heat():
    loss = equations.content_loss(tensor([0.5, 1, -1]), tensor([-0.5, 0, 1]), tensor([1, 0.5, 0]))
    assert loss == pytest.approx((1 + 0.5 + 0) / 3)


def test_equation_7_compares_how_features_and_noises_differ():
    f1, f2 = tensor([[3.0, 4]]), tensor([[3.0, 0]])  # 16 / (25 + 9)
    z1, z2 = tensor([[1.0, 0, 0, 0]]), tensor([[-1.0, 0, 0, 0]])  # 4 / (1 + 1)
    assert equations.diversity_loss(f1, f2, z1, z2) == pytest.approx((16 / 34 - 2) ** 2)
    assert equations.diversity_loss(f1, -f1, z1, z2) == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("recipe", ["base-gan", "mask-g", "mask-g-d", "mask-if", "paper"])
def test_each_ablation_uses_only_its_own_parts(prepared, tmp_path, recipe):
    heard = {}
    settings = TINY | {"width": "4"}
    task = train(
        "painter",
        [prepared],
        tmp_path,
        recipe,
        settings,
        report=lambda *told: heard.update(told[2]),
    )
    assert ("diversity" in heard) == (recipe == "paper")
    mask_weights = [
        task.generator.down[0][0].weight.grad[:, 3],
        task.critic.body[0][0].weight.grad[:, 3],
    ]
    uses = [bool(gradient.any()) for gradient in mask_weights]
    assert uses == [recipe != "base-gan", recipe not in ("base-gan", "mask-g")]


def test_the_papers_generator_is_pix2pixs_eight_level_u_net():
    with torch.device("meta"):
        generator = CariGANTask(CariGANTask.presets["paper"]).generator
    assert len(generator.down) == 8
    assert sum(parameter.numel() for parameter in generator.parameters()) == pytest.approx(
        54.4e6, rel=0.01
    )


def losses_on_noise(preset, **changes):
    """One step's losses on made-up pictures, with no weight moved and a heatmap of 1/8."""
    torch.manual_seed(0)
    task = CariGANTask(CariGANTask.presets[preset].but(size=64, width=4, **changes))
    photo, real = torch.randint(256, (2, 3, 64, 64, 3), dtype=torch.uint8)
    ones = torch.ones(3, 1, 64, 64)
    batch = {"photo": photo, "real": real, "noise": torch.randn(3, 4), "inside": ones}
    batch |= {"mask": (torch.rand_like(ones) < 0.1).float(), "heat": ones / 8}
    losses = task.learn(batch, Step(0, 0, lambda losses, share: None))
    return {name: loss.item() for name, loss in losses.items()}


def test_fusion_leaves_the_content_loss_as_strong_as_it_was():
    plain = losses_on_noise("mask-g-d")["content"]
    assert losses_on_noise("mask-if")["content"] == pytest.approx(plain)
    assert losses_on_noise("mask-if", normalised=False)["content"] == pytest.approx(plain / 8)


def test_equal_noise_gives_equal_features(monkeypatch):
    assert losses_on_noise("paper", slope=0.0)["diversity"] > 1e-4
    monkeypatch.setattr(torch, "randn", torch.ones)
    monkeypatch.setattr(torch, "randn_like", torch.ones_like)
    assert losses_on_noise("paper", slope=0.0)["diversity"] < 1e-12


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.floats(0.3, 4), st.floats(-3, 3))
def test_the_crop_levels_the_eyes_and_holds_all_17_landmarks(face, stretch, angle):
    points = affine.apply(affine.turning(angle), face.landmarks * (1, stretch))
    placed = affine.apply(masks.paper_alignment(points, 131, margin=0.15), points)
    assert placed[8:10, 1].mean() == pytest.approx(placed[10:12, 1].mean(), abs=1e-3)
    assert (placed.min(), placed.max()) == pytest.approx((15, 115), abs=1e-3)
