"""The songs and projects in a folder that a corpus can be made from."""

import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from anyascii import anyascii

from singline.core.base.errors import SinglineError
from singline.core.base.progress import Progress
from singline.core.batch.finding import find_songs
from singline.core.models.store import digest
from singline.core.song.project import SUFFIX
from singline.core.tasks.load import load_song


class Source(NamedTuple):
    name: str
    id: str  # safe in any file name and in Kaldi's tables
    lyrics: Path
    audio: Path | None  # a project leads to its own

    def __str__(self) -> str:
        return self.name

    @property
    def is_project(self) -> bool:
        return self.lyrics.suffix.lower() == SUFFIX


def find_sources(folder: Path, progress: Progress, *, skip: Path) -> tuple[list[Source], list[str]]:
    """The sources, and the names of the recordings that have no lyrics."""
    found, root = find_songs(folder, progress, skip=skip), folder.resolve()
    paths = sorted(root.rglob(f"*{SUFFIX}"))
    projects = [p for p in paths if not any(s.startswith(".") for s in p.relative_to(root).parts)]
    timed = {project: audio for project in projects if (audio := _timed_recording(project))}
    taken = set(timed.values())
    audios: dict[Path, Path | None] = dict.fromkeys(projects)
    bare = []
    for audio, lyrics in found:
        if audio.resolve() in taken or (lyrics and lyrics[0] in timed):
            continue
        if lyrics:
            audios[lyrics[0]] = audios.get(lyrics[0]) or audio
        else:
            bare.append(_name(audio, root))
    sources = [_source(lyrics, audio, root) for lyrics, audio in audios.items()]
    return sorted(sources, key=lambda source: source.id), bare


def _timed_recording(project: Path) -> Path | None:
    with suppress(SinglineError, OSError):  # it is reported when its turn comes
        song = load_song(project).song
        if song.recording and song.has_times and Path(song.recording.path).is_file():
            return Path(song.recording.path).resolve()
    return None


def _source(lyrics: Path, audio: Path | None, root: Path) -> Source:
    name = _name(audio or lyrics, root)
    readable = re.sub(r"[^a-z0-9]+", "_", anyascii(name).lower())[-40:].strip("_") or "song"
    unique = digest(lyrics.relative_to(root).as_posix())[:8]
    return Source(name, f"{readable}_{unique}", lyrics, audio)


def _name(path: Path, root: Path) -> str:
    place = path.relative_to(root).with_suffix("")
    name = (place.parent if place.name == "audio" and place.parent.name else place).as_posix()
    return name.encode(errors="replace").decode()
