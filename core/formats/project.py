"""Singline's own project file, which keeps everything."""

import re
from pathlib import Path

from singline.core.formats.format import Feature, Format, Input, Loaded, Reader, Written
from singline.core.song import project
from singline.core.song.document import Song

_OPENING = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{\s*"')


def _json(file: Input) -> bytes:
    """A project is UTF-8, with nothing to detect, unless an editor has saved it otherwise."""
    return file.data if _OPENING.match(file.data) else file.text.encode()


def _read(file: Input) -> Loaded:
    return Loaded(project.loads(_json(file), file.path.parent, str(file.path)))


def _write(song: Song, path: Path) -> Written:
    return Written(project.dumps(song, path.parent))


FORMAT = Format(
    "singline",
    "Singline project",
    (project.SUFFIX,),
    _write,
    frozenset(Feature),
    reader=Reader(lambda file: _OPENING.match(_json(file)), _read, "JSON object"),
    timed=False,
)
