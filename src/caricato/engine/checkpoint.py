"""Checkpoints: safetensors with a JSON header, so that loading one runs no code."""

from __future__ import annotations

import json
from collections import defaultdict
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor, nn
from torch.optim import Optimizer

from caricato.core.formats import VERSIONS, check_version
from caricato.errors import ModelError, naming
from caricato.media.files import write_bytes

FILE = "checkpoint.safetensors"


@dataclass
class Run:
    """A run's story so far."""

    network: str
    recipe_name: str
    recipe: dict[str, Any]
    credits: list[dict[str, Any]]
    notes: dict[str, Any] = field(default_factory=dict)
    started_from: list[dict[str, Any]] = field(default_factory=list)
    """The recipe and length of each earlier run whose weights this one carries on."""
    asked: dict[str, Any] | None = None
    """The preset and the changes to it that the run was started with, if they are known."""
    step: int = 0
    images: int = 0
    seconds: float = 0.0

    def history(self) -> list[dict[str, Any]]:
        own = {"recipe": self.recipe_name, "settings": self.recipe, "images_seen": self.images}
        return [*self.started_from, own]


@dataclass(frozen=True)
class Checkpoint:
    run: Run
    tensors: dict[str, Tensor]
    version: int
    """Of the file's format."""

    def restore(self, modules: nn.Module, optimisers: dict[str, Optimizer] | None = None) -> None:
        try:
            modules.load_state_dict(self._under("modules"))
        except RuntimeError as error:
            raise ModelError("the checkpoint's weights do not fit this recipe's network") from error
        for name, optimiser in (optimisers or {}).items():
            state: dict[int, dict[str, Tensor]] = defaultdict(dict)
            parameters = [p for group in optimiser.param_groups for p in group["params"]]
            for key, tensor in self._under(f"optimisers/{name}").items():
                index, slot = key.split("/")
                like = parameters[int(index)].detach()
                # Fused optimisers walk a parameter and its moments in one memory order.
                fits = tensor.shape == like.shape
                state[int(index)][slot] = like.clone().copy_(tensor) if fits else tensor
            optimiser.load_state_dict(optimiser.state_dict() | {"state": state})

    def _under(self, prefix: str) -> dict[str, Tensor]:
        return {
            key.removeprefix(f"{prefix}/"): tensor
            for key, tensor in self.tensors.items()
            if key.startswith(f"{prefix}/")
        }


def save_checkpoint(
    folder: Path, run: Run, modules: nn.Module, optimisers: dict[str, Optimizer]
) -> None:
    tensors = {f"modules/{key}": tensor for key, tensor in modules.state_dict().items()}
    for name, optimiser in optimisers.items():
        for index, state in optimiser.state_dict()["state"].items():
            tensors |= {f"optimisers/{name}/{index}/{slot}": value for slot, value in state.items()}
    header = {"caricato": json.dumps({"format": VERSIONS["checkpoint"]} | asdict(run))}
    plain = {key: tensor.detach().cpu().contiguous() for key, tensor in tensors.items()}
    write_bytes(folder / FILE, save(plain, header), overwrite=True)


def load_checkpoint(folder: Path) -> Checkpoint:
    with naming(folder / FILE):
        try:
            with safe_open(folder / FILE, "pt") as file:
                header = json.loads(file.metadata()["caricato"])
                check_version("checkpoint", header, ModelError)
                version = header.pop("format")
                tensors = {key: file.get_tensor(key).clone() for key in list(file.keys())}
                return Checkpoint(Run(**header), tensors, version)
        except FileNotFoundError as error:
            raise ModelError("no such checkpoint") from error
        except (OSError, SafetensorError, KeyError, TypeError, ValueError) as error:
            raise ModelError(f"the checkpoint is damaged ({error})") from error
