"""The painter as drawing calls it."""

from __future__ import annotations

import numpy as np
import torch
from torch import Tensor, nn

from caricato.engine.layers import signed, to_pixels
from caricato.engine.task import Graph
from caricato.papers.carigan.adversaries import example_inputs
from caricato.training.painter.module import STRIDE
from caricato.training.painter.paper import SIDE, paper
from caricato.training.painter.parts import Parts
from caricato.training.painter.recipes import PainterRecipe


class _Exported(nn.Module):
    papers: Tensor

    def __init__(self, network: nn.Module, recipe: PainterRecipe) -> None:
        super().__init__()
        self.network, self.masked, styles = network, recipe.mask_generator, recipe.styles.values()
        self.leanings = [list(dict(style.leaning).values()) for style in styles]
        papers = np.stack([paper(style.finish.medium) for style in styles])
        self.register_buffer("papers", torch.tensor(papers))

    def forward(
        self,
        photos: Tensor,
        masks: Tensor,
        noise: Tensor,
        styles: Tensor,
        parts: Tensor | None = None,
    ) -> Tensor:
        lean = noise.new_tensor(self.leanings)[styles]
        noise, masks = lean + noise * (1 - lean.abs() / 2), masks[:, None] * float(self.masked)
        guides = []
        if parts is not None:
            rows, columns = (torch.arange(side) % SIDE for side in photos.shape[1:3])
            marks = self.papers[styles].index_select(2, columns).index_select(1, rows)
            guides = [parts.permute(0, 3, 1, 2), marks[:, None]]
        return to_pixels(self.network(signed(photos), masks, noise, styles, *guides))


def painter_graph(network: nn.Module, recipe: PainterRecipe, learned: list[str]) -> Graph:
    """`learned` names the styles that had examples."""
    names = list(recipe.styles)
    styles = {name: {"index": names.index(name)} for name in learned}
    details = {"warped": True, "block": recipe.block, "styles": styles, "face": recipe.face}
    inputs = example_inputs(96, 64, len(names))
    if recipe.guided:
        inputs["parts"] = torch.rand(*inputs["masks"].shape, len(Parts._fields)) / 4
        details["parts"] = list(Parts._fields)
    return Graph(_Exported(network, recipe), inputs, ("painted",), STRIDE, details)
