"""Singline's Python API. Each name is imported when it is first used."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from singline.core.api import (
        align_folder,
        align_lyrics,
        export_chart,
        export_song,
        find_melody,
        find_pitch,
        open_song,
        render_video,
        separate_audio,
        style_song,
        transcribe_audio,
        translate_lyrics,
    )
    from singline.core.base.errors import Cancelled, SinglineError
    from singline.core.base.progress import Progress
    from singline.core.song.document import Song
    from singline.core.text.sheet import read_sheet

__all__ = [
    "Cancelled",
    "Progress",
    "SinglineError",
    "Song",
    "align_folder",
    "align_lyrics",
    "export_chart",
    "export_song",
    "find_melody",
    "find_pitch",
    "open_song",
    "read_sheet",
    "render_video",
    "separate_audio",
    "style_song",
    "transcribe_audio",
    "translate_lyrics",
]

_HOMES = {
    "Cancelled": "base.errors",
    "SinglineError": "base.errors",
    "Progress": "base.progress",
    "Song": "song.document",
    "read_sheet": "text.sheet",
}


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'api')}"), name)
