"""What lies behind the lyrics, as FFmpeg inputs and a filter graph."""

import shutil
from contextlib import suppress
from fractions import Fraction
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import av

from singline.core.audio.decode import moving_pictures, open_media
from singline.core.layout.pictures import picture_path
from singline.core.layout.pieces import Layout, Size
from singline.core.render.ffmpeg import url
from singline.core.song.style import Style

STILL_RATE, _HIGHEST_RATE = Fraction(30), Fraction(60)
REPEATED = f"loop=-1:1,settb=1/{STILL_RATE},setpts=N"
TO_VIDEO = (
    "scale=out_color_matrix=bt709:out_range=tv,format={},"
    "setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709"
)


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


class Graph:
    """Inputs, and a chain of filters that ends in the picture so far."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.arguments: list[str] = []
        self.chain = ""
        self._inputs = 0

    def add_input(self, arguments: list[str]) -> int:
        self.arguments += arguments
        self._inputs += 1
        return self._inputs - 1

    def overlay(self, picture: str, scaling: str, place: str) -> None:
        if path := picture_path(picture):
            shutil.copyfile(path, self._folder / path.name)
            number = self.add_input(["-i", path.name])
            self.chain += (
                f"[under{number}];[{number}:v]{scaling}[over{number}];"
                f"[under{number}][over{number}]overlay={place}:format=auto"
            )

    def add_logo(self, style: Style, layout: Layout) -> None:
        if box := layout.logo:
            scaling = f"scale={box.width}:{box.height}:force_original_aspect_ratio=decrease"
            self.overlay(
                style.logo, scaling, f"{box.left + box.width}-w:{box.top}+({box.height}-h)/2"
            )


def plain(colour: str, size: Size) -> str:
    """One frame of a colour."""
    return f"color={colour}:{size.width}x{size.height}:{STILL_RATE},format=rgba,trim=end_frame=1"


def still(folder: Path, style: Style, layout: Layout) -> Graph:
    """One frame, made once and repeated."""
    graph = Graph(folder)
    graph.chain = plain(style.background_colour[:7], layout.size)
    covering = "scale={}:{}:force_original_aspect_ratio=increase".format(*layout.size)
    graph.overlay(style.background_picture, covering, "(W-w)/2:(H-h)/2")
    graph.add_logo(style, layout)
    graph.chain += f",{TO_VIDEO.format('yuv420p')},{REPEATED}"
    return graph


def moving(folder: Path, style: Style, layout: Layout, footage: Footage) -> Graph:
    graph = Graph(folder)
    number = graph.add_input(footage.arguments)
    graph.chain = (
        f"[{number}:{footage.stream}]fps={footage.rate}:start_time=0,{_framing(layout.size)},"
        f"{TO_VIDEO.format('yuv420p')},tpad=stop=-1:stop_mode=clone"
    )
    graph.add_logo(style, layout)
    graph.chain += ",format=yuv420p"
    return graph


def _framing(size: Size) -> str:
    """Scaled to cover the screen, in square pixels."""
    width, height = size
    return (
        f"scale='max({width},2*round({height}*dar/2))':'max({height},2*round({width}/dar/2))',"
        f"setsar=1,crop={width}:{height}"
    )
