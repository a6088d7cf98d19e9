"""The `.singline` file: the whole document as versioned JSON, a word to a line."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from singline.core.base.errors import FormatError
from singline.core.base.files import read_bytes, spelling_names, write_atomically
from singline.core.song.document import Song

SUFFIX = ".singline"
# Defaults are left out of the file, so changing a field's default needs a new version too.
VERSION = 1

# Windows signs in to any computer that a path names, so a project may name only its own.
_NETWORK_PATH = re.compile(r"[\\/]([\\/]|\?\?)")


class _Header(msgspec.Struct):
    singline: int


def dumps(song: Song, folder: Path) -> bytes:
    """`folder` is where the file will be: the audio's path is stored relative to it."""
    song = _with_paths(song, lambda path: _relative(path, folder))
    fields = {"singline": VERSION, **msgspec.to_builtins(song)}
    fields["rows"] = fields.pop("rows", ())  # last, below the short fields
    with spelling_names():
        return _laid_out(fields, b"") + b"\n"


def loads(data: bytes, folder: Path, name: str = "This file") -> Song:
    data = data.removeprefix(b"\xef\xbb\xbf")
    try:
        if msgspec.json.decode(data, type=_Header).singline > VERSION:
            raise FormatError(f"{name} was saved by a newer Singline; update to open it.")
        song = msgspec.json.decode(data, type=Song)
        _check(song)
    except (ValueError, RecursionError) as error:
        raise FormatError(f"{name} is not a Singline project, or is damaged: {error}.") from error
    return _with_paths(_with_local_models(song), lambda path: _absolute(path, folder))


def open_project(path: Path) -> Song:
    return loads(read_bytes(path), path.parent, str(path))


def save_project(song: Song, path: Path, *, backup: bool = False) -> None:
    """With `backup`, a file already there is kept as `NAME.bak`, or `NAME.2.bak` and so on."""
    data = dumps(song, path.parent)
    if backup and path.exists():
        names = (f"{path.name}{f'.{n}' if n > 1 else ''}.bak" for n in count(1))
        spare = next(spare for spare in map(path.with_name, names) if not spare.exists())
        write_atomically(spare, read_bytes(path))
    write_atomically(path, data)


def _with_paths(song: Song, change: Callable[[str], str]) -> Song:
    if not (old := song.recording):
        return song
    recording = replace(old, path=change(old.path))
    if old.stems.vocals or old.stems.accompaniment:  # a copy of the default would be written out
        recording = replace(recording, stems=old.stems.with_paths(change))
    return replace(song, recording=recording)


def _relative(path: str, folder: Path) -> str:
    with suppress(ValueError):  # on another drive
        path = os.path.relpath(path, folder.resolve())
    return Path(path).as_posix()


def _absolute(path: str, folder: Path) -> str:
    home = folder.resolve()
    if _NETWORK_PATH.match(path) and not (home.drive and Path(path).drive == home.drive):
        path = path.replace("\\", "/").rpartition("/")[2]
    return os.path.normpath(home / path)


def _with_local_models(song: Song) -> Song:
    """A model's name may be a folder."""
    if _NETWORK_PATH.match(song.model or ""):
        song = replace(song, model=None)
    if (old := song.recording) and _NETWORK_PATH.match(old.stems.separator or ""):
        song = replace(song, recording=replace(old, stems=replace(old.stems, separator=None)))
    return song


def _check(song: Song) -> None:
    ids = [row.id for row in song.rows] + [word.id for word in song.words]
    if len(set(ids)) < len(ids) or max(ids, default=0) >= song.next_id:
        raise ValueError("its ids clash")
    if not all(line.words and all(word.syllables for word in line.words) for line in song.lines):
        raise ValueError("it has a line or a word with nothing in it")


def _laid_out(fields: dict[str, Any], indent: bytes) -> bytes:
    """JSON in which each row and each word has a line of its own."""
    members = []
    for name, value in fields.items():
        if name in ("rows", "words") and value:
            inner = indent + b"  "
            items = b",\n".join([inner + _laid_out(item, inner) for item in value])
            encoded = b"[\n" + items + b"\n" + indent + b"]"
        else:
            encoded = msgspec.json.format(msgspec.json.encode(value), indent=0)
        members.append(b'"%s": %s' % (name.encode(), encoded))
    return b"{" + (b", " if indent else b",\n").join(members) + b"}"
