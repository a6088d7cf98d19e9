"""What lies behind the lyrics, as FFmpeg inputs and a filter graph."""

import shutil
from pathlib import Path

from singline.core.layout.pictures import picture_path
from singline.core.layout.pieces import Layout, Size
from singline.core.render.footage import STILL_RATE, Footage
from singline.core.song.style import Style

REPEATED = f"loop=-1:1,settb=1/{STILL_RATE},setpts=N"
TO_VIDEO = (
    "scale=out_color_matrix=bt709:out_range=tv,format={},"
    "setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709"
)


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
