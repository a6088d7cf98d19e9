"""The moving picture in a recording or a background video."""

from contextlib import suppress
from fractions import Fraction
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import av

from singline.core.audio.decode import moving_pictures, open_media
from singline.core.render.ffmpeg import url

STILL_RATE, _HIGHEST_RATE = Fraction(30), Fraction(60)


class Footage(NamedTuple):
    path: Path
    demuxer: str
    stream: int
    rate: Fraction
    size: tuple[int, int]  # as it is shown
    from_ms: int = 0
    looped: bool = False

    @property
    def arguments(self) -> list[str]:
        """Those that make it one of FFmpeg's inputs."""
        # The demuxer that read it without opening anything else is the only one allowed.
        guards = ["-protocol_whitelist", "file", "-format_whitelist", self.demuxer]
        start = ["-ss", f"{self.from_ms / 1000}"] if self.from_ms else []
        return [*guards, *start, *["-stream_loop", "-1"] * self.looped, "-i", url(self.path)]


def footage_in(path: Path) -> Footage | None:
    with open_media(path) as container:
        for stream in moving_pictures(container):
            if frame := _first_frame(container, stream):
                rate = min(stream.guessed_rate or STILL_RATE, _HIGHEST_RATE)
                rate = rate if rate >= 20 else STILL_RATE  # the fill needs frames of its own
                size = round(frame.width * (stream.sample_aspect_ratio or 1)), frame.height
                size = size[::-1] if frame.rotation % 180 else size
                return Footage(path, container.format.name, stream.index, rate, size)
    return None


def _first_frame(
    container: av.container.InputContainer, stream: av.VideoStream
) -> av.VideoFrame | None:
    """A picture that cannot be decoded must not stop its sound from being used."""
    for packet in islice(container.demux(stream), 300):
        with suppress(av.FFmpegError):
            for frame in packet.decode():
                return frame
    return None


def picture_size(path: Path) -> tuple[int, int] | None:
    footage = footage_in(path)
    return footage.size if footage else None
