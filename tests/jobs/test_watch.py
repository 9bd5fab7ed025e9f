import io
import json
import os
import queue
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import caricato
from caricato.errors import ImageError, NoFaceError, OptionError
from caricato.jobs import arrivals

QUICKLY = {"style": "photo", "exaggeration": 0}


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(arrivals, "SETTLE", 0.02)
    monkeypatch.setattr(arrivals, "_TICK", 0.02)
    Path("in").mkdir()


@pytest.fixture
def jpeg(small):
    small.save(file := io.BytesIO(), "JPEG", quality=95)
    return file.getvalue()


@contextmanager
def watching(output="out", **options):
    """Gives a function that waits for the next outcome. None may be left over."""
    stop, outcomes = threading.Event(), queue.Queue()
    watched = caricato.watch("in", output, stop=stop, **QUICKLY, **options)
    thread = threading.Thread(target=lambda: [outcomes.put(outcome) for outcome in watched])
    thread.start()
    try:
        yield lambda: outcomes.get(timeout=60)
    finally:
        stop.set()
        thread.join()
    assert outcomes.empty()


def test_what_is_there_is_drawn_and_then_what_arrives(small):
    small.save("in/a.jpg")
    with watching(format="jpg") as outcome:
        assert outcome().outputs == [Path("out/a.jpg")]
        Path("in/day").mkdir()
        small.save("in/day/c.CR2", "TIFF")
        small.save("in/day/b.jpg.part", "JPEG")
        Path("in/day/b.jpg.part").rename("in/day/b.jpg")
        assert outcome().outputs == [Path("out/day/b.jpg")]


@pytest.mark.parametrize("zeros", [False, True], ids=["growing", "filled with zeros"])
def test_a_file_is_drawn_only_when_it_is_whole(jpeg, zeros):
    half = len(jpeg) // 2
    Path("in/a.jpg").write_bytes(jpeg[:half] + bytes(4 * half * zeros))
    Path("in/b.jpg").write_bytes(jpeg)
    with watching() as outcome:
        assert outcome().source == Path("in/b.jpg")
        Path("in/a.jpg").write_bytes(jpeg)
        assert outcome().outputs == [Path("out/a.png")]
    assert np.array_equal(Image.open("out/a.png"), Image.open("out/b.png"))


def test_bad_files_are_named_once_and_watching_goes_on(monkeypatch, jpeg, faceless):
    monkeypatch.setattr(arrivals, "PATIENCE", 0.2)
    Path("in/cut.jpg").write_bytes(jpeg[:3000])
    faceless.save("in/wall.jpg")
    with watching() as outcome:
        errors = {one.source.name: type(one.error) for one in (outcome(), outcome())}
        assert errors == {"cut.jpg": ImageError, "wall.jpg": NoFaceError}
        Path("in/good.jpg").write_bytes(jpeg)
        assert outcome().written == 1


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_that_is_not_utf_8_does_not_end_it(monkeypatch, jpeg):
    monkeypatch.setattr(arrivals, "_RESCAN", 0.05)
    with watching() as outcome:
        for name in ("a.jpg", os.fsdecode(b"caf\xe9.jpg"), "c.jpg"):
            Path("in", name).write_bytes(jpeg)
            assert outcome().written == 1


@pytest.mark.parametrize("output", ["in", "in/drawn", "."])
def test_its_own_output_is_never_drawn(small, output):
    with watching(output) as outcome:
        for name in "abc":
            small.save(f"in/{name}.jpg")
            assert outcome().outputs == [Path(output, f"{name}.png")]


def test_a_photo_is_never_replaced_by_the_picture_of_another(small):
    small.save("in/a.jpg")
    small.save("in/a.png")
    with watching("in", overwrite=True) as outcome:
        assert "is an input" in str(outcome().error)
        assert outcome().outputs == [Path("in/a.png.png")]
    assert np.array_equal(Image.open("in/a.png"), small)


def test_a_restart_draws_only_what_is_missing(small):
    small.save("in/a.jpg")
    tomorrow = time.time() + 86400  # As a camera with a wrong clock dates it.
    os.utime("in/a.jpg", (tomorrow, tomorrow))
    with watching() as outcome:
        assert outcome().written == 1
    small.save("in/b.jpg")
    with watching() as outcome:
        written = {one.source.name: one.written for one in (outcome(), outcome())}
    assert written == {"a.jpg": 0, "b.jpg": 1}


def test_a_name_that_comes_again_loses_no_picture(small):
    def arrive(name, width):
        small.resize((width, 300)).save("new", "JPEG")
        Path("new").replace(name)

    arrive("in/a.jpg", 260)
    with watching() as outcome:
        outcome()
        arrive("in/a.jpg", 250)
        outcome()
    arrive("in/a.jpg", 240)
    with watching() as outcome:
        outcome()
        arrive("in/a.jpeg", 230)
        outcome()
    widths = {path.name: Image.open(path).width for path in Path("out").iterdir()}
    assert widths == {"a.png": 260, "a (2).png": 250, "a (3).png": 240, "a.jpeg.png": 230}


@pytest.mark.parametrize(
    ("folder", "output", "format", "cause"),
    [
        ("nowhere", "out", "png", "not a folder"),
        ("in", "out.png", "png", "give a folder"),
        ("in", "out", "gif", "not gif"),
    ],
)
def test_wrong_usage_is_refused_before_anything_arrives(folder, output, format, cause):
    with pytest.raises(OptionError, match=cause):
        caricato.watch(folder, output, format=format)


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a signal")
def test_the_command_reports_each_photo_until_it_is_stopped(small):
    words = ["draw", "in", "--watch", "--json", "--style", "photo", "--exaggeration", "0"]
    with subprocess.Popen(
        [sys.executable, "-m", "caricato", *words], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        try:
            assert process.stderr.readline().startswith(b"watching in")
            small.save("in/a.jpg")
            assert json.loads(process.stdout.readline())["outputs"] == ["caricatures/a.png"]
        finally:
            process.send_signal(signal.SIGTERM)
        assert process.wait(60) == 130 and b"Traceback" not in process.stderr.read()
