"""Carrying a video's sound into another file. Needs PyAV."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction
from itertools import islice
from pathlib import Path
from typing import Any

import av

from caricato.media.playback import Clock, open_video, packets_of

_RATE = 48_000
_TRIED_PACKETS = 200
_LEAD_IN = 0.1  # Seconds before the start that a decoder may need to hear.
_LEAST_GAP = 0.05  # Seconds. A shorter one is only a rounded time.


def playable_track(path: Path, count: int) -> int | None:
    """The first of a file's `count` sound tracks that decodes. Phones put spatial sound first."""
    for number in range(count):
        with open_video(path) as container:
            track = container.streams.audio[number]
            packets = islice(packets_of(container, track), _TRIED_PACKETS)
            if track.codec_context is not None and any(map(_decoded, packets)):
                return number
    return None


def _decoded(packet: Any) -> list[Any] | None:
    """None if the packet is damaged."""
    try:
        return packet.decode()
    except av.FFmpegError:
        return None


def carrier(reading: Any, track: Any, writing: Any, codec: str) -> Copier | Encoder:
    same = track.codec_context.name == codec.removeprefix("lib")
    # Each kind of container frames and trims its packets in its own way.
    if same and writing.format.name in reading.format.name.split(","):
        return Copier(reading, writing.add_stream_from_template(track))
    return Encoder(reading, writing.add_stream(codec, _RATE))


class Copier:
    """Sound that the output can hold as it is loses nothing."""

    def __init__(self, reading: Any, stream: Any) -> None:
        self._stream, self._start = stream, Fraction(reading.start_time or 0, av.time_base)
        self._last: int | None = None

    def carry(self, packet: Any) -> list[Any]:
        if packet.dts is None or _decoded(packet) is None:
            return []
        ticks = packet.dts - round(self._start / packet.time_base)
        trimmed = ticks * packet.time_base < -_LEAD_IN or (packet.is_discard and ticks > 0)
        if trimmed or (self._last is not None and ticks <= self._last):
            return []
        packet.pts = packet.dts = self._last = ticks
        packet.stream = self._stream
        return [packet]

    def finish(self) -> list[Any]:
        return []


class Encoder:
    """Makes stereo of any sound, even one that changes its rate or channels midway."""

    def __init__(self, reading: Any, stream: Any) -> None:
        self._stream, self._clock = stream, Clock(reading)
        self._resamplers: dict[tuple[str, str, int], Any] = {}
        self._samples = 0

    def carry(self, packet: Any) -> list[Any]:
        made = []
        for frame in _decoded(packet) or []:
            time = self._clock.tell(frame.time, frame.samples / frame.sample_rate)
            if time > self._samples / _RATE + _LEAST_GAP:
                self._samples = round(time * _RATE)
            for stereo in self._resampled(frame):
                stereo.pts, stereo.time_base = self._samples, Fraction(1, _RATE)
                self._samples += stereo.samples
                made += self._stream.encode(stereo)
        return made

    def finish(self) -> list[Any]:
        return self._stream.encode()

    def _resampled(self, frame: Any) -> list[Any]:
        kind = frame.format.name, frame.layout.name, frame.sample_rate
        if kind not in self._resamplers:
            self._resamplers[kind] = av.AudioResampler("fltp", "stereo", _RATE)
        frame.pts = None
        with suppress(av.FFmpegError):  # A damaged packet may claim any channels.
            return self._resamplers[kind].resample(frame)
        return []
