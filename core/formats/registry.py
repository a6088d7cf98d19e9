"""Every format, and how the right one is chosen for a file."""

import re
from pathlib import Path

from singline.core.base.errors import OutputError
from singline.core.formats import (
    ass,
    embedded,
    labels,
    lrc,
    midi,
    plain,
    project,
    srt,
    table,
    textgrid,
    ttml,
    ultrastar,
    vtt,
)
from singline.core.formats.format import Format, Input, Loaded, Problem
from singline.core.formats.midi import events

# Where two share a suffix the first is the default. Content is tried in this order too, so those
# with a signature come before those that are known by a row's pattern.
_ALL = (
    midi.MIDI,
    midi.KAR,
    project.FORMAT,
    vtt.FORMAT,
    ttml.FORMAT,
    textgrid.FORMAT,
    ass.STYLED,
    ass.PLAIN,
    ultrastar.FORMAT,
    srt.FORMAT,
    lrc.LRC,
    lrc.ENHANCED,
    table.FORMAT,
    labels.WORDS,
    labels.LINES,
    plain.FORMAT,
    embedded.FORMAT,
)
FORMATS = {format.name: format for format in _ALL}

_ANY_TEXT = ".txt"
_WEB_PAGE = re.compile(r"\s*<(?:!doctype html|html)", re.IGNORECASE)


def _owners(path: Path) -> list[Format]:
    return [format for format in _ALL if path.suffix.lower() in format.suffixes]


def format_for(path: Path, name: str | None = None) -> Format:
    """The format to write. `name` decides unless the suffix belongs to other formats only."""
    owners = _owners(path)
    if name is not None:
        if name not in FORMATS:
            raise OutputError(f"There is no format named {name}; choose from {', '.join(FORMATS)}.")
        if not owners or FORMATS[name] in owners or path.suffix.lower() == _ANY_TEXT:
            return FORMATS[name]
    if not owners:
        known = " ".join(dict.fromkeys(format.suffixes[0] for format in _ALL))
        raise OutputError(f"Cannot tell which format {path} should be; end it in one of {known}.")
    return owners[0]


def read(file: Input) -> Loaded:
    """Read a file as what it holds, whatever it is called."""
    if not file.data.strip():
        raise file.error("is empty")
    owners = [] if file.path.suffix.lower() == _ANY_TEXT else _owners(file.path)
    expected = owners[0].reader if owners else None
    if expected is midi.MIDI.reader and events.header_at(file.data) < 0:
        raise file.error("is not MIDI: it has no MThd header")
    for format in _ALL:
        if format.reader and format.reader.recognises(file):
            song, problems = format.reader.read(file)
            if not song.lines and format is not project.FORMAT:
                cause = f" ({problems[0]})" if problems else ""
                raise file.error(f"holds no lyrics{cause}")
            if expected and expected is not format.reader:
                problems = (Problem(None, f"read as {format.title}, despite its name"), *problems)
            return Loaded(song, problems)
    if _WEB_PAGE.match(file.text):
        raise file.error("is a web page, not lyrics")
    if expected:
        raise file.error(f"is not what its name says: it has no {expected.mark}")
    return plain.read(file)


def read_embedded(audio: Path, text: str, synchronised: list[tuple[str, int]]) -> Loaded:
    """The finer of an audio file's two kinds of lyrics. Its text may be in any format."""
    timed = embedded.from_synchronised(synchronised)
    if not text.strip() or any(word.start for word in timed.words):
        return Loaded(timed)
    loaded = read(Input(audio, text.encode(), "utf-8"))
    return Loaded(timed) if timed.lines and not loaded.song.has_times else loaded
