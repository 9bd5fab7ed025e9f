"""The files that `draw`, `parse` and `landmarks` write for one input."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from caricato.artist import Artist
from caricato.core import parts
from caricato.core.declare import check_number
from caricato.core.errors import OptionError, import_extra
from caricato.core.limits import MAX_VARIANTS
from caricato.jobs.batch import Batch, Job, Outcome
from caricato.media import encode
from caricato.media.files import VIDEO_SUFFIXES
from caricato.media.images import is_picture
from caricato.media.points import format_points
from caricato.options import Choice, parse_choice
from caricato.order import Order, choose
from caricato.parsing import Parsing
from caricato.portrait import Portrait, vary
from caricato.results import Animation, Caricature, describe

_Maker = Callable[[Portrait], Caricature | Animation]


@dataclass(frozen=True)
class Drawing:
    artist: Artist
    batch: Batch
    order: Order
    format: str | None = None
    variants: int | None = None
    sheet: bool = False
    animate: str | None = None

    def __post_init__(self) -> None:
        if self.variants is not None:
            check_number("variants", self.variants, 1, MAX_VARIANTS, whole=True)
        if self.sheet and self.animate:
            raise OptionError("a sheet cannot be animated")
        if self.format and self.format not in self._formats:
            kind = "an animation" if self.animate else "a still picture"
            raise OptionError(f"{kind} is {' or '.join(self._formats)}, not {self.format}")
        self.order.options.check_format(self.format)

    @property
    def _formats(self) -> tuple[str, ...]:
        return encode.MOVING if self.animate else encode.STILL

    def __call__(self, job: Job, outcome: Outcome) -> None:
        if job.source.suffix.lower() in VIDEO_SUFFIXES and not is_picture(job.source):
            self._film(job, outcome)
            return
        # A finished input is skipped unread, unless its outputs' names depend on its faces.
        faces = self.order.options.faces
        one_picture = self.order.options.framing == "scene" or faces == "largest"
        makers = self._makers(job, "", self.order) if one_picture else {}
        needed = self.batch.needed(outcome, list(makers))
        if one_picture and not needed:
            return
        portrait = self.artist.read(job.source, only_largest=self.order.needs_only_largest)
        if not one_picture:
            for number, order in portrait.each_face(self.order):
                makers |= self._makers(job, f"-face{number}" if number else "", order)
            needed = self.batch.needed(outcome, list(makers))
        seen = set()
        for path in needed:
            drawn = makers[path](portrait)
            self.batch.write(outcome, path, drawn.encode(encode.format_of(path, self._formats)))
            outcome.faces += [describe(face) for face in drawn.faces if face.box not in seen]
            seen |= {face.box for face in drawn.faces}

    def _makers(self, job: Job, tag: str, order: Order) -> dict[Path, _Maker]:
        suffix = f".{self.format or self._formats[0]}"
        encode.format_of(job.output(tag, suffix), self._formats)
        if self.sheet:
            fill = partial(Portrait.fill_sheet, order=order, count=self.variants or 9)
            return {job.output(tag, suffix): fill}
        orders = vary(order, self.variants or 1)
        tags = [f"{tag}-{n}" for n in range(1, len(orders) + 1)] if len(orders) > 1 else [tag]
        return {
            job.output(tag, suffix): partial(
                Portrait.fill_animation, order=order, kind=self.animate
            )
            if self.animate
            else partial(Portrait.fill, order=order)
            for tag, order in zip(tags, orders, strict=True)
        }

    def _film(self, job: Job, outcome: Outcome) -> None:
        if self.sheet or self.animate or (self.variants or 1) > 1:
            raise OptionError("a video takes no variants, sheet or animation")
        filming = import_extra("caricato.jobs.video", "video")
        for path in self.batch.needed(outcome, [job.output("", ".mp4")]):
            overwrite = self.batch.existing == "overwrite"
            filming.draw_video(self.order, job.source, path, overwrite, self.batch.stopping)
            outcome.outputs.append(path)
            outcome.written += 1


@dataclass(frozen=True)
class Parting:
    artist: Artist
    batch: Batch
    face: Choice = "all"
    overlay: bool = False
    masks: bool = False
    svg: bool = False

    def __call__(self, job: Job, outcome: Outcome) -> None:
        def beside(ending: str) -> Path:
            return job.stem.parent / f"{job.stem.name}{ending}"

        makers: dict[Path, Callable[[Parsing], bytes]] = {job.output("", ".png"): Parsing.encode}
        if self.overlay:
            makers[beside("-overlay.png")] = Parsing.encode_overlay
        if self.svg:
            makers[beside(".svg")] = lambda parsing: parsing.svg().encode()
        if self.masks:
            makers |= {
                beside(f"-masks/{name}.png"): partial(Parsing.encode_mask, part=name)
                for name in parts.PARTS[1:]
            }
        if needed := self.batch.needed(outcome, list(makers)):
            parsing = self.artist.parse(job.source, self.face)
            outcome.faces = [describe(face) for face in parsing.faces]
            for path in needed:
                self.batch.write(outcome, path, makers[path](parsing))


@dataclass(frozen=True)
class Marking:
    artist: Artist
    batch: Batch
    face: Choice = "largest"

    def __call__(self, job: Job, outcome: Outcome) -> None:
        choice, paths = parse_choice(self.face), [job.output("", ".txt")]
        if choice == "largest" and not self.batch.needed(outcome, paths):
            return
        found = self.artist.read(job.source, only_largest=choice == "largest").faces
        faces = choose(found, choice)
        if len(faces) > 1:
            paths = [job.output(f"-face{found.index(face) + 1}", ".txt") for face in faces]
        outcome.faces = [describe(face) for face in faces]
        for path in self.batch.needed(outcome, paths):
            self.batch.write(outcome, path, format_points(faces[paths.index(path)].landmarks))
