"""Reading a video as a player shows it: upright sRGB frames at rising times. Needs PyAV."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import cv2
import numpy as np

from caricato.core.arrays import Pixels
from caricato.errors import ImageError
from caricato.media.colour import SRGB, ColourSpace
from caricato.media.images import check_size, flatten

# Playlists and the like can name other files and addresses, so only these are opened.
_READING: dict[str, Any] = {
    "container_options": {"format_whitelist": "mov,matroska,avi,mpegts,mpeg,asf,flv,ogg,dv,mxf"}
}
if hasattr(av.container.Container, "metadata_errors"):  # Newer releases are lenient unasked.
    _READING["metadata_errors"] = "replace"
# Made to be joined and cut anywhere: they state no length, and their clocks may jump.
_STREAMS = ("mpegts", "mpeg", "ogg")
_NO_SHOW_TIMES = ("avi", "asf")  # These store only the times at which to decode.
_ALPHA_DECODERS = {"vp8": "libvpx", "vp9": "libvpx-vp9"}  # FFmpeg's own leave the alpha out.
_USUAL_RATE, _HIGHEST_RATE = Fraction(30), 240
_JUMP_BACK, _JUMP_AHEAD = 0.5, 10.0  # Seconds past which a clock was reset.
_LEAST_MISSING = 0.15  # Seconds. Sound codecs pad their tracks by less.
_BT601, _FULL_RANGE = 5, 2
# The YUV matrices that FFmpeg converts from, and the nearest for the rare kinds of BT.2020.
_MATRICES = {1: 1, 4: 4, 7: 7, 9: 9, 10: 9, 14: 9}
_BLEND_FIELDS = np.array([[0.25], [0.5], [0.25]], np.float32)


@contextmanager
def open_video(path: Path) -> Iterator[Any]:
    with ExitStack() as stack:
        try:
            file = stack.enter_context(path.open("rb"))
        except OSError as error:
            raise ImageError(error.strerror) from error
        try:
            container = stack.enter_context(av.open(file, "r", **_READING))
        except (av.FFmpegError, OSError) as error:
            raise ImageError(f"not a video, or cut off or damaged ({error.strerror})") from error
        yield container


def comment_of(path: Path) -> str:
    with open_video(path) as container:
        return _tag(container, "comment")


def _tag(holder: Any, name: str) -> str:
    return {key.lower(): text for key, text in holder.metadata.items()}.get(name, "")


def packets_of(container: Any, *streams: Any) -> Iterator[Any]:
    """As far as the file can be read. `check_whole` tells whether that is its end."""
    with suppress(av.FFmpegError, OSError):
        yield from (packet for packet in container.demux(*streams) if packet.size)


def film_of(container: Any) -> Any:
    """The stream of moving pictures, which need not be the first: a cover may come before it."""
    film = container.streams.best("video")
    if film is None:
        raise ImageError("it has no video")
    if film.codec_context is None:
        raise ImageError("its video is of a kind that FFmpeg cannot decode")
    return film


def check_whole(container: Any) -> None:
    """Reads through a file without decoding, and refuses one that ends before it says it does."""
    film, kind = film_of(container), container.format.name
    if kind in _STREAMS:
        return
    reached = pause = 0.0
    count, shown, torn = 0, None, False
    for packet in packets_of(container):
        torn, ticks = packet.is_corrupt, packet.dts if packet.pts is None else packet.pts
        count += packet.stream.index == film.index
        if ticks is not None:
            reached = max(reached, float((ticks + (packet.duration or 0)) * packet.time_base))
        if packet.stream.index == film.index and packet.dts is not None:
            time = float(packet.dts * packet.time_base)
            pause, shown = max(pause, 0 if shown is None else time - shown), time
    # FFmpeg shortens an AVI's length to fit the file, but not its count of frames.
    stated = film.frames * film.time_base if kind == "avi" else (container.duration or 0) / 1e6
    # The last frame may be held for as long as any other, or as long as an edit list likes.
    short = stated - reached > max(1.5 * pause, _LEAST_MISSING) and not 0 < film.frames <= count
    if torn or short:
        of_all = f" of {float(stated):.1f}" if short else ""
        raise ImageError(f"the video is cut off after {reached:.1f}{of_all} seconds")


class Clock:
    """Turns one track's times, which may be missing, repeated or reset, into seconds that rise."""

    def __init__(self, container: Any) -> None:
        self._offset = -(container.start_time or 0) / 1e6
        self._most_ahead = _JUMP_AHEAD if container.format.name in _STREAMS else np.inf
        self._last: float | None = None

    def tell(self, stated: float | None, step: float) -> float:
        """`step` is how long the frame before would last."""
        due = 0.0 if self._last is None else self._last + step
        time = due if stated is None else stated + self._offset
        if self._last is not None:
            if not -_JUMP_BACK - step < time - due < self._most_ahead:
                self._offset, time = self._offset + due - time, due
            elif time <= self._last:
                time = self._last + step / 2  # Only half, so that later frames are on time again.
        self._last = time
        return time


class Player:
    """Decodes a video's packets, passing over damaged ones."""

    def __init__(self, container: Any) -> None:
        self.film = film = film_of(container)
        self.decoder = film.codec_context
        check_size(self.decoder.width or 1, self.decoder.height or 1)
        # Browsers' recordings state no rate, and FFmpeg then gives that of their clock.
        rate = film.guessed_rate
        self.rate = rate if rate and rate <= _HIGHEST_RATE else _USUAL_RATE
        if _tag(film, "alpha_mode") == "1" and self.decoder.name in _ALPHA_DECODERS:
            self.decoder = av.CodecContext.create(_ALPHA_DECODERS[self.decoder.name], "r")
        self.shown = self.damaged = self.damaged_in_a_row = 0
        self._clock, self._decode_times = Clock(container), container.format.name in _NO_SHOW_TIMES
        self._delay: int | None = None
        self._size, self._matrix = (0, 0), (1, 0, 0, 1)

    def play(self, packet: Any | None) -> Iterator[tuple[Pixels, float]]:
        """The frames that a packet completes, and their times. None gives the last ones."""
        try:
            frames = self.decoder.decode(packet)
        except av.FFmpegError:
            self.damaged, self.damaged_in_a_row = self.damaged + 1, self.damaged_in_a_row + 1
            return
        if packet is not None:
            self.damaged_in_a_row = 0
        for frame in frames:
            if not self.shown:
                self._lay_out(frame)
            self.shown += 1
            yield self._upright(self._pixels(frame)), self._time(frame)

    def _lay_out(self, frame: Any) -> None:
        """A recording may change size midway, or have pixels that are not square."""
        self._size = round(frame.width * (self.film.sample_aspect_ratio or 1)), frame.height
        check_size(*self._size)
        if (matrix := frame.side_data.get("DISPLAYMATRIX")) is not None:
            self._matrix = tuple(np.frombuffer(bytes(matrix), np.int32)[[0, 1, 3, 4]].tolist())

    def _time(self, frame: Any) -> float:
        ticks = frame.pts
        if self._decode_times:
            if self._delay is None:  # A decoder holds a few frames back.
                self._delay = (frame.dts or 0) - (self.film.start_time or 0)
            ticks = None if frame.dts is None else frame.dts - self._delay
        stated = None if ticks is None else float(ticks * self.film.time_base)
        return self._clock.tell(stated, float(1 / self.rate))

    def _pixels(self, frame: Any) -> Pixels:
        tags = self.film.codec_context
        space = ColourSpace.tagged(tags.color_primaries, tags.color_trc)
        clear = frame.format.has_palette or any(part.is_alpha for part in frame.format.components)
        pixels = frame.to_ndarray(
            format="rgba" if clear else "rgb48le" if space.hdr else "rgb24",
            src_colorspace=_MATRICES.get(frame.colorspace, _BT601),
            src_color_range=frame.color_range,
            dst_colorspace=_BT601,  # Older PyAV heeds the source's tags only if these differ.
            dst_color_range=_FULL_RANGE,
        )
        if space != SRGB:
            pixels[..., :3] = space.to_srgb(pixels[..., :3])
        pixels = flatten(pixels.astype(np.uint8, copy=False))
        if frame.interlaced_frame:
            pixels = cv2.filter2D(pixels, -1, _BLEND_FIELDS)
        return pixels if pixels.shape[1::-1] == self._size else cv2.resize(pixels, self._size)

    def _upright(self, pixels: Pixels) -> Pixels:
        """A display matrix takes (x, y) to (ax + cy, bx + dy)."""
        a, b, c, d = self._matrix
        if abs(b) > abs(a):
            pixels, a, d = pixels.swapaxes(0, 1), c, b
        return np.ascontiguousarray(pixels[:: -1 if d < 0 else 1, :: -1 if a < 0 else 1])
