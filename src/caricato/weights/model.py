"""Running a model's networks with ONNX Runtime."""

from __future__ import annotations

import threading
from pathlib import Path
from typing import Any, Literal

import numpy as np
import onnxruntime

from caricato.core.errors import ModelError, OptionError
from caricato.weights.manifest import Entry, entries_of

Device = Literal["cpu", "cuda"]
_PROVIDERS = {"cpu": "CPUExecutionProvider", "cuda": "CUDAExecutionProvider"}
_NO_GPU = (
    "device 'cuda' needs an NVIDIA GPU and ONNX Runtime's GPU build: "
    'pip uninstall onnxruntime, then pip install "onnxruntime-gpu[cuda,cudnn]"'
)

onnxruntime.disable_telemetry_events()


def open_session(
    graph: bytes, threads: int | None = None, device: Device = "cpu"
) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads or 0
    options.log_severity_level = 3
    # Pictures come in every size; a plan and an arena for each would only ever grow.
    options.enable_mem_pattern = options.enable_cpu_mem_arena = False
    # Several networks take turns, so one that has finished must not spin on the cores.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    session = onnxruntime.InferenceSession(graph, options, [_PROVIDERS[device]])
    if session.get_providers()[0] != _PROVIDERS[device]:
        raise OptionError(_NO_GPU)
    return session


class Model:
    """A set of networks, each loaded on first use. Thread-safe."""

    def __init__(
        self, folder: Path | None = None, threads: int | None = None, device: Device = "cpu"
    ) -> None:
        if device not in _PROVIDERS:
            raise OptionError(f"unknown device {device!r}; the devices are cpu, cuda")
        if _PROVIDERS[device] not in onnxruntime.get_available_providers():
            raise OptionError(_NO_GPU)
        if threads is not None and threads < 1:
            raise OptionError("threads must be at least 1")
        self.entries, self.threads, self.device = entries_of(folder), threads, device
        self._sessions: dict[str, onnxruntime.InferenceSession] = {}
        self._lock = threading.Lock()

    def entry(self, network: str) -> Entry:
        if network not in self.entries:
            raise ModelError(f"the model has no {network}")
        return self.entries[network]

    def details(self, network: str) -> dict[str, Any]:
        return self.entry(network).details

    def run(self, network: str, **inputs: np.ndarray) -> list[np.ndarray]:
        return self._session(network).run(None, inputs)

    def _session(self, network: str) -> onnxruntime.InferenceSession:
        with self._lock:
            if network not in self._sessions:
                entry = self.entry(network)
                graph = entry.read()
                try:
                    self._sessions[network] = open_session(graph, self.threads, self.device)
                except OptionError:
                    raise
                except Exception as error:  # ONNX Runtime's errors share no other base.
                    cause = str(error).partition("\n")[0]
                    raise ModelError(f"{entry.folder / entry.file}: damaged ({cause})") from error
            return self._sessions[network]
