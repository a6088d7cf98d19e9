"""Singline's own project file, which keeps everything."""

import re
from pathlib import Path

from singline.core.formats.format import Feature, Format, Input, Loaded, Reader, Written
from singline.core.song import project
from singline.core.song.document import Song

_OPENING = re.compile(r'\s*\{\s*"')


def _read(file: Input) -> Loaded:
    return Loaded(project.loads(file.text.encode(), file.path.parent, str(file.path)))


def _write(song: Song, path: Path) -> Written:
    return Written(project.dumps(song, path.parent))


FORMAT = Format(
    "singline",
    "Singline project",
    (project.SUFFIX,),
    _write,
    frozenset(Feature),
    reader=Reader(lambda file: _OPENING.match(file.text), _read, "JSON object"),
    timed=False,
)
