"""`draw`, `parse` and `landmarks`."""

from __future__ import annotations

import argparse
import json
import os
import sys
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from caricato.cli import shared
from caricato.core.errors import OptionError
from caricato.options import FACE_HELP, DrawOptions, parse_choice

if TYPE_CHECKING:
    from caricato.artist import Artist
    from caricato.jobs.batch import Batch, Job, Outcome

_MOST_WORKERS = {"cpu": 4, "cuda": 16}


def register(commands: shared.Commands) -> None:
    drawing = _batch_command(commands, draw, "caricatures")
    shared.add_options(drawing, DrawOptions)
    drawing.add_argument("--variants", type=int, metavar="N", help="draw N different caricatures")
    drawing.add_argument(
        "--sheet", action="store_true", help="put the variants on one labelled sheet"
    )
    drawing.add_argument(
        "--format", choices=("png", "jpg", "webp", "gif"), help="(default: png, or gif)"
    )
    drawing.add_argument("--animate", choices=("morph", "noise"), help="write a short loop")

    parsing = _batch_command(commands, parse, "parts")
    parsing.add_argument("--face", default="all", metavar="N", help=f"{FACE_HELP} (default: all)")
    parsing.add_argument(
        "--overlay", action="store_true", help="also tint the parts, with a legend"
    )
    parsing.add_argument("--masks", action="store_true", help="also write a mask for each part")
    parsing.add_argument("--svg", action="store_true", help="also write the parts' outlines")

    marking = _batch_command(commands, landmarks, "landmarks")
    marking.add_argument(
        "--face", default="largest", metavar="N", help=f"{FACE_HELP} (default: largest)"
    )


def draw(arguments: argparse.Namespace) -> int:
    """Draw caricatures of photos or videos."""
    given = shared.given_options(arguments, DrawOptions)
    DrawOptions.of(given)  # Wrong usage is told before the slow imports.
    from caricato.jobs.outputs import Drawing
    from caricato.media.files import PICTURE_SUFFIXES, VIDEO_SUFFIXES
    from caricato.order import Order

    also_read = [Path(name) for name in (arguments.like, arguments.landmarks) if name]
    batch = _batch(arguments, PICTURE_SUFFIXES | VIDEO_SUFFIXES, also_read, videos=True)
    format, suffix = arguments.format, batch.jobs[0].suffix
    if suffix and suffix.lower() not in VIDEO_SUFFIXES:
        named = suffix[1:].lower().replace("jpeg", "jpg")
        if format not in (None, named):
            raise OptionError(f"--format {format} disagrees with {arguments.output}")
        format = named
    extras = (format, arguments.variants, arguments.sheet, arguments.animate)
    return _run(arguments, batch, lambda a: Drawing(a, batch, Order.of(a.easel, given), *extras))


def parse(arguments: argparse.Namespace) -> int:
    """Label each pixel of photos or drawings with its part: skin, brows, eyes, nose, lips, hair."""
    parse_choice(arguments.face)
    from caricato.jobs.outputs import Parting

    batch = _batch(arguments, [".png"])
    extras = (arguments.face, arguments.overlay, arguments.masks, arguments.svg)
    return _run(arguments, batch, lambda artist: Parting(artist, batch, *extras))


def landmarks(arguments: argparse.Namespace) -> int:
    """Write the 17 landmarks of a face in photos or drawings."""
    parse_choice(arguments.face)
    from caricato.jobs.outputs import Marking

    batch = _batch(arguments, [".txt"])
    return _run(arguments, batch, lambda artist: Marking(artist, batch, arguments.face))


def _batch_command(
    commands: shared.Commands, run: Callable[[argparse.Namespace], int], folder: str
) -> argparse.ArgumentParser:
    parser = shared.command(commands, run)
    parser.add_argument("inputs", nargs="+", type=Path, metavar="INPUT", help="a file or a folder")
    group = parser.add_argument_group("output")
    group.add_argument(
        "-o",
        "--output",
        type=Path,
        default=Path(folder),
        metavar="FILE|DIR",
        help=f"(default: {folder}/)",
    )
    group.add_argument("--json", action="store_true", help="print one line of JSON for each input")
    existing = group.add_mutually_exclusive_group()
    existing.add_argument("--overwrite", action="store_true", help="replace existing outputs")
    existing.add_argument("--skip-existing", action="store_true", help="keep them, and go on")
    shared.add_model_flags(parser)
    return parser


def _batch(
    arguments: argparse.Namespace,
    suffixes: Iterable[str],
    also_read: Iterable[Path] = (),
    videos: bool = False,
) -> Batch:
    from caricato.jobs.batch import Batch, plan

    jobs = plan(arguments.inputs, arguments.output, suffixes, videos)
    if arguments.overwrite:
        return Batch(jobs, "overwrite", also_read)
    return Batch(jobs, "skip" if arguments.skip_existing else "refuse", also_read)


def _run(
    arguments: argparse.Namespace,
    batch: Batch,
    work_of: Callable[[Artist], Callable[[Job, Outcome], None]],
) -> int:
    # Several pictures at once, each on fewer threads, keep the cores busier than one on all.
    cores = (os.cpu_count() or 1) if arguments.threads is None else arguments.threads
    workers = max(min(cores, len(batch.jobs), _MOST_WORKERS[arguments.device]), 1)
    artist = shared.artist_of(arguments, cores // workers if workers > 1 else None)
    tally: Counter[str] = Counter()
    for outcome in shared.track(batch.run(work_of(artist), workers), len(batch.jobs)):
        tally["failed" if outcome.error else "done" if outcome.written else "skipped"] += 1
        if outcome.error:
            shared.complain(outcome.error)
        if arguments.json:
            line = {
                "input": str(outcome.source),
                "outputs": [str(path) for path in outcome.outputs],
                "error": outcome.error and str(outcome.error),
                "faces": outcome.faces,
            }
            print(json.dumps(line), flush=True)
        elif outcome.written:
            for path in outcome.outputs:
                shared.say(path)
    if len(batch.jobs) > 1 or tally["skipped"]:
        shared.say(
            ", ".join(f"{tally[word]} {word}" for word in ("done", "skipped", "failed")), sys.stderr
        )
    return 1 if tally["failed"] else 0
