"""Starting Lightning Fabric on a machine, or saying which flag this machine cannot meet."""

from __future__ import annotations

import logging
import os

import torch
from lightning_fabric import Fabric
from lightning_fabric.plugins.environments import LightningEnvironment

from caricato.engine.machine import Machine
from caricato.errors import OptionError


def check_devices(machine: Machine) -> None:
    if machine.device == "cuda" and (gpus := torch.cuda.device_count()) < machine.devices:
        if not gpus:
            raise OptionError("--device cuda: PyTorch finds no GPU on this machine")
        raise OptionError(f"--devices {machine.devices}: PyTorch finds only {gpus} on this machine")


def launch(machine: Machine) -> Fabric:
    logging.getLogger("lightning_fabric").setLevel(logging.WARNING)
    fabric = Fabric(
        accelerator=machine.device,
        devices=machine.devices,
        num_nodes=machine.nodes,
        precision="bf16-mixed" if _gains_from_bfloat16(machine) else "32-true",
    )
    # With no scheduler and no agreed port, this node would wait for the others for ever.
    unmanaged = isinstance(
        getattr(fabric.strategy, "cluster_environment", None), LightningEnvironment
    )
    if machine.nodes > 1 and unmanaged and "MASTER_PORT" not in os.environ:
        raise OptionError(
            f"--nodes {machine.nodes}: set MASTER_ADDR, MASTER_PORT and NODE_RANK on each node"
        )
    fabric.launch()
    return fabric


def _gains_from_bfloat16(machine: Machine) -> bool:
    if machine.precision != "auto":
        return machine.precision == "bfloat16"
    if machine.device == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.cpu._is_avx512_bf16_supported()
