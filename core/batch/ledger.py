"""Which files a batch wrote, and from what: a small record for each, kept out of the library.

A record that is lost or damaged makes its file a user's, which is never replaced unasked.
"""

import hashlib
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec.structs import replace

from singline.core.audio.decode import fingerprint, open_media
from singline.core.base.errors import AudioError, OutputError
from singline.core.base.files import write_own_file
from singline.core.base.folders import data_folder
from singline.core.batch.items import Inputs
from singline.core.models.store import digest


class _Record(msgspec.Struct, frozen=True):
    inputs: Inputs
    note: str
    content: str
    # A record is written before its file, so after a kill the file may be the one before.
    earlier: str = ""


def is_ours(path: Path) -> bool:
    """Whether a batch wrote this file, and nobody has changed it since."""
    record = _load(path)
    return record is not None and _content(path) in {record.content, record.earlier} - {""}


def note_if_current(path: Path, audio: Path, inputs: Inputs) -> str | None:
    """What was said of this file, if it is just what these inputs would make again."""
    record = _load(path)
    if record is None or record.inputs.options != inputs.options:
        return None
    if inputs.lyrics not in ("", record.inputs.lyrics) or _content(path) != record.content:
        return None
    if inputs.stamp != record.inputs.stamp:
        try:
            if sound_digest(audio) != record.inputs.sound:
                return None
        except AudioError:
            return None
        restamped = replace(record, inputs=record.inputs._replace(stamp=inputs.stamp))
        with suppress(OutputError):  # which only saves the next run from reading the audio
            write_own_file(_place(path), msgspec.json.encode(restamped))
    return record.note


def write(path: Path, data: bytes, inputs: Inputs, note: str) -> None:
    earlier = _content(path) if is_ours(path) else ""
    record = _Record(inputs, note, hashlib.sha256(data).hexdigest()[:32], earlier)
    write_own_file(_place(path), msgspec.json.encode(record))
    write_own_file(path, data)


def withdraw(path: Path) -> None:
    """Delete a project that need no longer be held, if it is still as a batch wrote it."""
    if (record := _load(path)) and record.note and is_ours(path):
        with suppress(OSError):
            path.unlink()
            _place(path).unlink()


def sound_digest(audio: Path) -> str:
    """The same after the file is tagged anew, which people do to whole libraries."""
    hashed = hashlib.sha256()
    with open_media(audio) as container:
        for packet in container.demux(list(container.streams.audio)):
            hashed.update(bytes(packet))
    return hashed.hexdigest()[:32]


def _content(path: Path) -> str:
    with suppress(AudioError):
        return fingerprint(path)
    return ""


def _place(path: Path) -> Path:
    return data_folder() / "batch" / digest(str(path))


def _load(path: Path) -> _Record | None:
    with suppress(OSError, ValueError):
        return msgspec.json.decode(_place(path).read_bytes(), type=_Record)
    return None
