"""One song out of the files that were opened or dropped."""

from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from singline.core.base.errors import SinglineError
from singline.core.batch.finding import MEDIA_SUFFIXES
from singline.core.song.document import Song
from singline.core.song.style import Style
from singline.core.tasks.align import attach_audio
from singline.core.tasks.load import Loaded, load_song, with_audio
from singline.core.text.retype import retype


def gather(audio: Path | None, lyrics: Path | None) -> Loaded:
    """Audio alone brings the lyrics in its tags, and lyrics alone the audio of the same name."""
    if lyrics is None:
        assert audio
        with suppress(SinglineError):
            loaded = load_song(audio)
            return loaded._replace(song=attach_audio(loaded.song, audio))
        return Loaded(attach_audio(Song(), audio))
    loaded = load_song(lyrics)
    if audio:
        return loaded._replace(song=with_audio(loaded.song, lyrics, audio))
    beside = filter(Path.is_file, map(lyrics.with_suffix, MEDIA_SUFFIXES))
    with suppress(SinglineError):
        audio = None if loaded.song.recording else next(beside, None)
        return loaded._replace(song=with_audio(loaded.song, lyrics, audio))
    return loaded


def with_lyrics_of(imported: Song, song: Song) -> Song:
    """A plain sheet is an edit of the text. Whatever a timed file does not say stays as it was."""
    if song.lines and all(line.start_ms is None for line in imported.lines):
        return retype(song, imported.sheet)
    return replace(
        imported,
        recording=song.recording or imported.recording,
        title=imported.title or song.title,
        artist=imported.artist or song.artist,
        album=imported.album or song.album,
        language=imported.language or song.language,
        style=song.style if imported.style == Style() else imported.style,
    )
