"""Songs whose times are known: a folder each, or a project that a person has corrected."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from singline.core.base.errors import FormatError, SinglineError
from singline.core.base.files import decode_text, read_bytes
from singline.core.song.document import Song
from singline.core.song.project import SUFFIX
from singline.core.tasks.align import attach_audio
from singline.core.tasks.load import audio_of, load_song
from singline.core.text.language import detect_language
from singline.core.text.sheet import read_sheet


class Labelled(NamedTuple):
    name: str
    group: str  # figures are averaged within a group
    truth: Song  # with its recording and language
    untimed: Song  # as a user would bring it
    chart: Path | None  # an UltraStar file, whose times lie on a beat grid and so are rough
    folder: Path | None = None  # its own, which may hold labels of its melody


class Meta(msgspec.Struct):
    language: str | None = None
    set: str | None = None


def labelled_songs(folder: Path, *, required: bool = True) -> list[Labelled]:
    """Folders that hold `audio.*`, `lyrics.txt` and `words.csv`, and projects, at any depth."""
    if not folder.is_dir():
        raise SinglineError(f"{folder} is not a folder.")
    songs = list(_found(folder))
    if required and not songs:
        raise SinglineError(
            f"{folder} holds no {SUFFIX} project, and no folder with audio, lyrics.txt "
            "and words.csv."
        )
    return songs


def _found(root: Path) -> Iterator[Labelled]:
    for table in sorted(root.rglob("words.csv")):
        if audio := next(table.parent.glob("audio.*"), None):
            yield _from_folder(table.parent, audio)
    for path in sorted(root.rglob(f"*{SUFFIX}")):
        truth = load_song(path).song
        if any(word.span for word in truth.words):
            audio_of(truth)
            truth = replace(truth, language=truth.language or detect_language(truth), model=None)
            untimed = read_sheet("\n".join([line.text for line in truth.lines]), truth.language)
            untimed = replace(untimed, recording=truth.recording)
            yield Labelled(path.stem, "projects", truth, untimed, None)


def meta_of(folder: Path) -> Meta:
    """What a song's own folder says of it, in a `meta.json` that may be absent."""
    about = folder / "meta.json"
    if not about.exists():
        return Meta()
    try:
        return msgspec.json.decode(decode_text(read_bytes(about), str(about)), type=Meta)
    except msgspec.DecodeError as error:
        raise FormatError(f"{about} cannot be read: {error}.") from error


def _from_folder(folder: Path, audio: Path) -> Labelled:
    meta, chart = meta_of(folder), folder / "song.txt"
    untimed = attach_audio(load_song(folder / "lyrics.txt").song, audio)
    truth = load_song(folder / "words.csv").song
    language = meta.language or detect_language(untimed)
    truth = replace(truth, recording=untimed.recording, language=language)
    group = meta.set or language
    return Labelled(folder.name, group, truth, untimed, chart if chart.exists() else None, folder)
