"""What caricato does to the process and the machine that it runs in."""

import os
import subprocess
import sys

import onnxruntime
import pytest

from caricato.weights.model import Model

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs fork and CPU affinity")


def python(code, *words, **options):
    command = [sys.executable, "-c", code, *words]
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


@pytest.mark.parametrize(
    "code",
    [
        "import caricato, sys; caricato.draw(sys.argv[1], style='photo')",
        "import caricato.weights.model",
    ],
)
def test_an_empty_home_folder_stays_empty(code, hopper, tmp_path):
    kept = {key: value for key, value in os.environ.items() if not key.startswith(("ORT_", "XDG_"))}
    python(code, hopper, env=kept | {"HOME": str(tmp_path), "USERPROFILE": str(tmp_path)})
    assert not list(tmp_path.iterdir())


@linux
def test_a_forked_child_draws_the_same_picture_and_exits(hopper):
    code = """
import caricato, os, signal, sys
artist = caricato.Artist(threads=2)
first = artist.draw(sys.argv[1], size=256).image
if not os.fork():
    signal.alarm(60)
    sys.exit(int((artist.draw(sys.argv[1], size=256).image != first).any()))
print(os.wait()[1])
"""
    assert python(code, hopper) == "0\n"


@linux
def test_threads_keep_to_the_cores_that_the_process_may_use():
    code = """
import os
os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
os.cpu_count = lambda: 64
from caricato.core.threads import usable_cores
from caricato.weights.model import Model, open_session
session = open_session(Model().entry("detector").read())
print(usable_cores(), session.get_session_options().intra_op_num_threads)
"""
    assert python(code) == "1 1\n"


def test_cuda_libraries_are_loaded_for_a_gpu_and_standard_output_stays_clean(monkeypatch, capsys):
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: ["CUDAExecutionProvider"])
    monkeypatch.setattr(onnxruntime, "preload_dlls", lambda: print("loaded"))
    Model(device="cuda")
    assert capsys.readouterr() == ("", "loaded\n")
