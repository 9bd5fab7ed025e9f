"""Times whole jobs through Python, the command line and HTTP, beside the papers' bare networks.

Run it on an idle machine: `python benchmarks/speed.py [PORTRAIT]`. The other inputs are made from
that portrait. Peak memory is reported where the system has `wait4`.
"""

from __future__ import annotations

import io
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

import av
import numpy as np
from PIL import Image
from serving import studio

import caricato
from caricato import pipeline
from caricato.faces.photo import read_photo
from caricato.jobs.demo import PORTRAIT
from caricato.settings import Settings

_PAPERS = """
import statistics, time, torch
from caricato.papers.parsing.parser import Parser
from caricato.papers.carigan.networks import UNet
def median(job):
    marks = [time.perf_counter()] + [job() is None or time.perf_counter() for _ in range(8)]
    return 1000 * statistics.median(b - a for a, b in zip(marks[1:], marks[2:]))
unet, parser = UNet(256, 64).eval(), Parser(256, True).eval()
inputs = torch.rand(1, 3, 512, 512), torch.rand(1, 1, 512, 512), torch.rand(1, 4)
with torch.inference_mode():
    crop = torch.zeros(1, 256, 256, 3, dtype=torch.uint8)
    print(median(lambda: unet(*inputs)), median(lambda: parser(crop)))
"""


def median_ms(job: Callable[[], object], runs: int = 15) -> float:
    times = []
    for _ in range(runs + 1):
        start = time.perf_counter()
        job()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times[1:])


def row(name: str, milliseconds: float, note: str = "") -> None:
    print(f"{name:<44}{milliseconds:9.1f} ms  {note}", flush=True)


def command(name: str, *words: object, runs: int = 3, each: int = 1) -> None:
    peaks = []

    def run() -> None:
        process = subprocess.Popen([sys.executable, "-m", "caricato", *map(str, words)], **_QUIET)
        if hasattr(os, "wait4"):
            _, process.returncode, usage = os.wait4(process.pid, 0)
            peaks.append(usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))
        if process.wait():
            raise SystemExit(f"{name} failed")

    if runs > 1:
        took = median_ms(run, runs)
    else:
        start = time.perf_counter()
        run()
        took = 1000 * (time.perf_counter() - start)
    row(name, took / each, f"peak {max(peaks):.0f} MB" if peaks else "")


_QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


def make_inputs(source: Path, folder: Path) -> None:
    original = Image.open(source).convert("RGB")
    portrait = original.resize(
        np.multiply(original.size, 900 / max(original.size)).astype(int).tolist()
    )
    portrait.save(folder / "portrait.jpg", quality=92)
    for name, size in (("12mp", (4000, 3000)), ("48mp", (8000, 6000))):
        original.resize(size[1:] * 2).crop((0, 0, *size)).save(folder / f"{name}.jpg", quality=92)
    tile = np.asarray(original.resize((400, 400)))
    Image.fromarray(np.tile(tile, (2, 4, 1))).save(folder / "group.jpg", quality=92)
    (folder / "many").mkdir()
    for number in range(500):
        portrait.rotate(number % 21 - 10).save(folder / "many" / f"{number}.jpg", quality=92)
    with av.open(str(folder / "clip.mp4"), "w") as container:
        stream = container.add_stream("libx264", 30, width=1280, height=720)
        for number in range(60):
            frame = portrait.crop((3 * number - 300, 0, 3 * number + 980, 720))
            container.mux(stream.encode(av.VideoFrame.from_image(frame)))
        container.mux(stream.encode())


def command_line(folder: Path) -> None:
    out = ("-o", folder / "out", "--overwrite")
    command("command: --help", "--help", runs=9)
    for verb in ("draw", "parse", "landmarks"):
        for name in ("portrait", "group", "12mp", "48mp"):
            format = ("--format", "jpg") if verb == "draw" and "mp" in name else ()
            words = (verb, folder / f"{name}.jpg", *out, *format)
            command(f"command: {verb} {name}", *words, runs=5 if name == "portrait" else 1)
    heads = ("--frame", "head", "--size", 512, "--format", "jpg")
    command("command: 500 heads, each", "draw", folder / "many", *out, *heads, runs=1, each=500)
    command("command: 720p video, each frame", "draw", folder / "clip.mp4", *out, runs=1, each=60)


def python(folder: Path, unet: float, pspnet: float) -> None:
    def against(name: str, job: Callable[[], object], bare: float, peer: str) -> None:
        took = median_ms(job)
        row(f"python: {name}", took, f"{bare / took:.1f}× as fast as {peer}")

    photo = np.asarray(Image.open(folder / "portrait.jpg"))
    portrait, head = caricato.read(photo), {"frame": "head", "size": 512}
    against("draw a head", partial(caricato.draw, photo, **head), unet, "the U-Net")
    against("draw a read Portrait", partial(portrait.draw, **head), unet, "the U-Net")
    drawn = portrait.draw(frame="square", size=512).image
    against("parse a caricature", partial(caricato.parse, drawn), pspnet, "PSPNet")
    for name in ("portrait", "group", "12mp"):
        row(
            f"python: draw {name} scene",
            median_ms(partial(caricato.draw, folder / f"{name}.jpg"), 3),
        )

    model, faces = portrait.model, portrait.faces
    settings = Settings.of(model, head)
    shape = partial(pipeline.shape, model, portrait, faces, settings)
    arrange = partial(pipeline.arrange, pipeline.plan(model, portrait, settings), settings)
    view = pipeline.frame(scene := arrange(), settings)
    paint = partial(pipeline.paint, model, scene, view, settings.look)
    stages = {
        "find and read": partial(read_photo, model, photo, True),
        "cut out": lambda: pipeline.cut_out(model, replace(portrait), faces, settings),
        "shape": shape,
        "arrange": arrange,
        "paint": paint,
        "finish": partial(pipeline.finish, scene, view, paint(), settings),
    }
    for name, job in stages.items():
        row(f"  stage: {name}", median_ms(job))


def http(folder: Path) -> None:
    content = (folder / "portrait.jpg").read_bytes()
    head = {"frame": "head", "size": 512, "format": "jpg"}
    with studio() as (client, _):

        def post(path: str, **request: object) -> io.BytesIO:
            return io.BytesIO(client.post(path, **request).raise_for_status().content)

        photo = client.post("/api/photos", content=content).json()
        held, points = f"/api/photos/{photo['id']}", np.array(photo["faces"][0]["landmarks"])
        points[12] += 9
        drag = {"format": "jpg", "to": points.tolist()}
        row(
            "http: draw a head", median_ms(partial(post, "/api/draw", params=head, content=content))
        )
        row("http: upload, for landmarks", median_ms(partial(post, "/api/photos", content=content)))
        row("http: parts", median_ms(partial(client.get, f"{held}/parts")))
        row("http: one step of a drag", median_ms(partial(post, f"{held}/drag", json=drag)))


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # In another process, as a command's peak memory starts from that of its parent.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(
                make_inputs, Path(sys.argv[1]) if sys.argv[1:] else PORTRAIT, folder
            ).result()
        unet, pspnet = map(float, subprocess.check_output([sys.executable, "-c", _PAPERS]).split())
        row("paper U-Net at 512 px, eager PyTorch", unet)
        row("paper PSPNet at 256 px, eager PyTorch", pspnet)
        command_line(folder)
        http(folder)
        python(folder, unet, pspnet)


if __name__ == "__main__":
    main()
