"""A lyric sheet with no times."""

from pathlib import Path

from singline.core.formats.format import Feature, Format, Input, Loaded, Written
from singline.core.song.document import Song


def read(file: Input) -> Loaded:
    from singline.core.text.sheet import read_sheet

    if not file.text.strip():
        raise file.error("is empty")
    return Loaded(read_sheet(file.text))


def _write(song: Song, path: Path) -> Written:
    return Written(song.sheet.encode(), ("Not kept: any times.",) if song.has_times else ())


FORMAT = Format("text", "Plain lyrics", (".txt",), _write, frozenset(Feature), timed=False)
