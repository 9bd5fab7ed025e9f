"""Passing a video through a function, frame by frame, with its sound. Needs PyAV."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.video.reformatter import Colorspace

from caricato.core.arrays import Pixels
from caricato.core.errors import ImageError, OptionError
from caricato.media.images import check_size

Filter = Callable[[Pixels, float], Pixels]
"""Takes an upright RGB frame and its time in seconds. Its results are all of one size."""

# The container, and its codecs for video and for sound that cannot be copied.
_KINDS = {
    ".mp4": ("mp4", "libx264", "aac"),
    ".m4v": ("mp4", "libx264", "aac"),
    ".mov": ("mov", "libx264", "aac"),
    ".mkv": ("matroska", "libx264", "aac"),
    ".webm": ("webm", "libvpx-vp9", "libopus"),
}
# Playlists and the like can name other files and addresses, so only these are opened.
_READING = {"format_whitelist": "mov,mp4,matroska,webm,avi,mpegts"}
_BT709 = 1


def check_suffix(path: Path) -> None:
    if path.suffix.lower() not in _KINDS:
        raise OptionError(f"{path}: a video's name must end in {', '.join(_KINDS)}")


def filter_video(source: Path, target: Path, suffix: str, change: Filter, comment: str) -> None:
    """Writes `target` as the kind of file that `suffix` names."""
    try:
        file = source.open("rb")
    except OSError as error:
        raise ImageError(error.strerror) from error
    kind, *codecs = _KINDS[suffix.lower()]
    try:
        with (
            file,
            av.open(file, "r", options=_READING) as reading,
            target.open("wb") as output,
            av.open(output, "w", kind) as writing,
        ):
            if not reading.streams.video:
                raise ImageError("it has no video")
            writing.metadata["comment"] = comment
            _Copier(reading, writing, *codecs).run(change)
    except av.FFmpegError as error:
        raise ImageError(f"not a video, or cut off or damaged ({error.strerror})") from error


class _Copier:
    def __init__(self, reading: Any, writing: Any, video_codec: str, sound_codec: str) -> None:
        self.reading, self.writing, self.film = reading, writing, reading.streams.video[0]
        self.width = round(self.film.width * (self.film.sample_aspect_ratio or 1))
        self.height = self.film.height
        check_size(self.width, self.height)
        rate = self.film.guessed_rate or 30
        self.video = writing.add_stream(
            video_codec, rate, options={"crf": "18", "preset": "veryfast"}
        )
        self.video.pix_fmt = "yuv420p"
        context = self.video.codec_context
        context.time_base = self.film.time_base
        context.colorspace = context.color_primaries = context.color_trc = _BT709
        self.sounds: dict[int, tuple[Any, bool]] = {}
        for sound in reading.streams.audio[:1]:
            if sound.codec_context.name == sound_codec.removeprefix("lib"):
                self.sounds[sound.index] = writing.add_stream_from_template(sound), True
            else:
                self.sounds[sound.index] = writing.add_stream(sound_codec, 48_000), False
        self.frames = self.packets = 0
        self.waiting: list[Any] = []

    def run(self, change: Filter) -> None:
        for packet in self.reading.demux(self.film, *self.reading.streams.audio[:1]):
            if packet.stream.type == "video":
                self.packets += packet.size > 0
                for frame in packet.decode():
                    self._picture(frame, change)
            else:
                self._sound(packet)
        # AVI counts frames that it merely repeats.
        listed = 0 if self.reading.format.name == "avi" else self.film.frames
        if not self.frames or self.packets < 0.9 * listed:
            raise ImageError(f"the video is cut off after {self.frames} frames")
        for stream, copied in [(self.video, False), *self.sounds.values()]:
            self._write([] if copied else stream.encode())

    def _picture(self, frame: Any, change: Filter) -> None:
        # A recording may change size midway, or have pixels that are not square.
        pixels = frame.to_ndarray(format="rgb24", width=self.width, height=self.height)
        upright = np.rot90(pixels, round(frame.rotation / 90))
        pts = frame.pts
        if pts is None:
            pts = round(self.frames / self.video.codec_context.framerate / self.film.time_base)
        image = change(np.ascontiguousarray(upright), float(pts * self.film.time_base))
        height, width = (side // 2 * 2 for side in image.shape[:2])  # As 4:2:0 colour needs.
        if not self.frames:
            self.video.width, self.video.height = width, height
        drawn = av.VideoFrame.from_ndarray(np.ascontiguousarray(image[:height, :width]), "rgb24")
        drawn = drawn.reformat(format="yuv420p", dst_colorspace=Colorspace.ITU709)
        drawn.pts, drawn.time_base = pts, self.film.time_base
        self.frames += 1
        self._write(self.video.encode(drawn))

    def _sound(self, packet: Any) -> None:
        stream, copied = self.sounds[packet.stream.index]
        if not copied:
            self._write([made for frame in packet.decode() for made in stream.encode(frame)])
        elif packet.dts is not None:
            packet.stream = stream
            self._write([packet])

    def _write(self, packets: list[Any]) -> None:
        """The first packet writes the header, which must wait for the first frame's size."""
        self.waiting += packets
        if self.frames:
            self.writing.mux(self.waiting)
            self.waiting = []
