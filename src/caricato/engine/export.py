"""From a training run to a model folder that draws without PyTorch."""

from __future__ import annotations

import hashlib
import json
from pathlib import Path
from typing import Any

from caricato.engine.checkpoint import Run
from caricato.engine.onnx_file import to_onnx, verify
from caricato.engine.task import Task
from caricato.media.files import refuse_existing, write_bytes
from caricato.weights import manifest


def add_to_model(task: Task[Any], run: Run, model_folder: Path, overwrite: bool) -> manifest.Entry:
    """Adds a run's network to a model, which is made if it does not exist."""
    exists = (model_folder / manifest.FILE).exists()
    entries = manifest.read_manifest(model_folder) if exists else {}
    graph = task.graph()
    file = f"{run.network}.{'json' if graph is None else 'onnx'}"
    if not overwrite:
        refuse_existing(model_folder / file)  # Before the conversion, which is slow.
    if graph is None:
        content, details = json.dumps(task.notes).encode(), {}
    else:
        content, details = to_onnx(graph), graph.details
        verify(graph, content)
    write_bytes(model_folder / file, content, overwrite)
    digest = hashlib.sha256(content).hexdigest()
    entries[run.network] = manifest.Entry(
        model_folder,
        file,
        digest,
        len(content),
        details,
        run.history(),
        run.credits,
        _terms(run.credits),
    )
    manifest.write_manifest(model_folder, entries)
    return entries[run.network]


def _terms(credits: list[dict[str, Any]]) -> str:
    if any(credit["commercial"] is False for credit in credits):
        return "non-commercial: trained on research-only data"
    return "as the training data allows"
