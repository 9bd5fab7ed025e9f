"""Muon (Jordan et al. 2024), which fits a small network in far fewer steps than Adam."""

from __future__ import annotations

from typing import Any

import torch
from torch import Tensor, nn

_MOMENTUM, _SQUARES = 0.9, 0.99
_SMALLEST = 16  # A layer with fewer inputs or outputs gains nothing.


class Muon(torch.optim.Optimizer):
    """Orthogonal steps for convolutions, which PyTorch's own Muon refuses; Adam's for the rest."""

    def __init__(self, network: nn.Module, rate: float) -> None:
        super().__init__(network.parameters(), {"lr": rate})

    @torch.no_grad()
    def step(self, closure: Any = None) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        for weight in group["params"]:
            state, gradient = self.state[weight], weight.grad
            mean = state.setdefault("mean", torch.zeros_like(weight)).lerp_(gradient, 1 - _MOMENTUM)
            if weight.ndim == 4 and min(weight.flatten(1).shape) >= _SMALLEST:
                change = _orthogonal(gradient.lerp(mean, _MOMENTUM).flatten(1)).view(weight.shape)
            else:
                squares = state.setdefault("squares", gradient**2).lerp_(gradient**2, 1 - _SQUARES)
                change = mean / (squares.sqrt() + 1e-8)
            weight.sub_(change, alpha=group["lr"])


def _orthogonal(matrix: Tensor) -> Tensor:
    """With its singular values made about equal, and entries as large as Adam's steps."""
    x = (matrix / (matrix.norm() + 1e-12)).bfloat16()
    for _ in range(5):
        square = x @ x.T
        x = 3.4445 * x + (2.0315 * square @ square - 4.775 * square) @ x
    return x.float() * 0.2 * max(x.shape) ** 0.5
