"""Open any file that holds lyrics, and find the recording that goes with it."""

import os
from pathlib import Path

from msgspec.structs import replace

from singline.core.audio import tags
from singline.core.base.errors import AudioError, LyricsError, SinglineError
from singline.core.base.files import read_bytes
from singline.core.formats import registry
from singline.core.formats.format import Input, Loaded, Problem
from singline.core.song.document import Recording, Song

__all__ = ["Loaded", "Problem", "audio_of", "load_song", "with_audio"]

_REMEDY = "name it with --audio, or relink it in the window"


def load_song(path: Path, *, encoding: str | None = None) -> Loaded:
    """A project, a timed file, a plain sheet or the lyrics in an audio file's tags."""
    try:
        if tags.is_media(path):
            return _from_tags(path)
    except OSError as error:
        raise SinglineError(f"Cannot read {path}: {error.strerror}.") from error
    return registry.read(Input(path, read_bytes(path), encoding))


def _from_tags(path: Path) -> Loaded:
    text, synchronised = tags.read_lyrics(path)
    song, problems = registry.read_embedded(path, text, synchronised)
    if not song.lines:
        raise LyricsError(f"{path} is audio or video, and has no lyrics in its tags.")
    title, artist = tags.title_and_artist(path)
    named = replace(song, title=song.title or title, artist=song.artist or artist)
    return Loaded(replace(named, recording=Recording(str(path.absolute()))), problems)


def with_audio(song: Song, source: Path, audio: Path | None) -> Song:
    """A song from `source`, tied to the audio that the user names or else that came with it."""
    from singline.core.tasks.align import attach_audio

    old = song.recording or Recording("")
    beside = old.path and not old.fingerprint and _is_beside(Path(old.path), source)
    if audio is None and not beside:
        return song
    path = audio or Path(old.path)
    return attach_audio(song, path, track=old.track, from_ms=old.from_ms, to_ms=old.to_ms)


def _is_beside(named: Path, source: Path) -> bool:
    """By its name alone: on Windows, looking at a stranger's path can sign in to their server."""
    folder = source.absolute().parent
    named_folder = os.path.normpath(named.absolute().parent)
    return named_folder in (os.path.normpath(folder), str(folder.resolve()))


def audio_of(song: Song) -> Path:
    """The song's recording, but only if it is the very one that was timed.

    A project may come from anyone, and its path must not put some other file into a video.
    """
    from singline.core.audio.decode import fingerprint

    if not song.recording:
        raise AudioError(f"This needs the song's recording; {_REMEDY}.")
    path = Path(song.recording.path)
    if not os.path.isfile(path):  # noqa: PTH113 (pathlib raises on a name that is too long)
        raise AudioError(f"The recording {path} is not there; {_REMEDY}.")
    if not song.recording.fingerprint or fingerprint(path) != song.recording.fingerprint:
        raise AudioError(f"{path} may not be the recording that was timed; {_REMEDY}.")
    return path
