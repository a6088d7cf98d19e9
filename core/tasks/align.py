"""The main job: a recording and its lyrics become a timed song.

The window's own process imports this, so the search is imported only when it is needed.
"""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from singline.core.audio.decode import fingerprint
from singline.core.audio.tags import title_and_artist
from singline.core.base.clock import clock_text
from singline.core.base.errors import AudioError, LyricsError
from singline.core.base.progress import Progress
from singline.core.models import listen as listening
from singline.core.models.catalog import AUTO, MODELS
from singline.core.models.hearing import Hearing
from singline.core.song.document import Recording, Song
from singline.core.song.stems import Stems
from singline.core.tasks.probe import probe
from singline.core.tasks.recording import end_ms_of, recording_of
from singline.core.tasks.separate import ready_source, source_of, vocals_downloads
from singline.core.text.language import detect_language

if TYPE_CHECKING:
    from singline.core.align.aligner import Aligner

# Well above the fastest rap, which leaves room for a sheet with verses that are not sung.
MAX_LETTERS_A_SECOND = 60


def attach_audio(
    song: Song,
    path: Path,
    *,
    track: int | None = None,
    from_ms: int | None = None,
    to_ms: int | None = None,
) -> Song:
    """This song, to be timed against a recording or a part of one.

    A project that is given its own recording again, and no part, keeps the part that it had.
    """
    content, old = fingerprint(path), song.recording
    if old and old.fingerprint == content and (track, from_ms, to_ms) == (None, None, None):
        track, from_ms, to_ms = old.track, old.from_ms, old.to_ms
    from_ms = from_ms or 0
    length_ms, picture = probe(path, content, track)
    if from_ms >= min(length_ms, length_ms if to_ms is None else to_ms):
        raise AudioError(
            f"That part of {path} is empty; the whole is {clock_text(length_ms)} long."
        )
    place = str(path.resolve())
    stems = old.stems if old and (old.fingerprint, old.track) == (content, track) else Stems()
    recording = Recording(place, content, length_ms, track, from_ms, to_ms, picture, stems)
    title, artist = title_and_artist(path)
    return replace(
        song, recording=recording, title=song.title or title, artist=song.artist or artist
    )


def in_language(song: Song, language: str | None) -> Song:
    """With the language that the user names, if they name one."""
    return replace(song, language=language_code(language or "") or song.language)


def language_code(typed: str) -> str | None:
    """`pt` for `pt` or `pt-BR`, and None for nothing."""
    if not (code := re.fullmatch(r"(?:([a-z]{2,3})([-_]\w+)*)?", typed.strip().lower())):
        raise LyricsError(f"{typed!r} is not a language code, such as en, de or ja.")
    return code[1]


def align_song(
    song: Song,
    progress: Progress,
    *,
    model: str = AUTO,
    device: str = "auto",
    use_cache: bool = True,
) -> Song:
    """Time a song that has its recording attached."""
    check_lyrics(song)
    song = replace(song, language=_language(song))
    aligner = listen(song, progress, model=model, device=device, use_cache=use_cache)
    return aligner.align(song, progress)


def check_lyrics(song: Song) -> None:
    """Refuse now what could not be timed after the slow work."""
    letters = sum(letter.isalnum() for word in song.words for letter in word.text)
    if not letters:
        raise LyricsError("The lyrics have no words to time.")
    recording = recording_of(song)
    length_ms = end_ms_of(recording) - recording.from_ms
    if letters > MAX_LETTERS_A_SECOND * length_ms / 1000:
        raise LyricsError(
            f"The lyrics have {sum(1 for _ in song.words):,} words, more than "
            f"{length_ms / 1000:,.1f} s of audio can hold; is the recording cut short?"
        )


def listen(
    song: Song,
    progress: Progress,
    *,
    model: str = AUTO,
    device: str = "auto",
    use_cache: bool = True,
) -> "Aligner":
    """The slow part: fetch and convert the model if need be, and let it hear the recording."""
    hearing = hearing_of(song, progress, model=model, device=device, use_cache=use_cache)
    return aligner_for(hearing, song)


def hearing_of(
    song: Song, progress: Progress, *, model: str, device: str, use_cache: bool = True
) -> Hearing:
    name, language = _model(song, model, device), _language(song)
    if name == AUTO and song.model:
        progress.notice(
            f"This song was timed by {song.model}, which is not on this computer; "
            "name that model to have it fetched."
        )
    source = ready_source(recording_of(song), progress, device)
    return listening.hear(source, name, language, progress, device=device, use_cache=use_cache)


def recalled_hearing(song: Song) -> Hearing | None:
    """What was heard before, with no encoder and no network."""
    if not song.recording:
        return None
    return listening.cached_hearing(source_of(song.recording), song.model or AUTO)


def hearing_downloads(
    song: Song, model: str = AUTO, device: str = "auto"
) -> list[listening.Download]:
    """What `listen` would have to fetch first. Asks nothing of the network."""
    pending = listening.pending_download(_model(song, model, device), _language(song), device)
    return vocals_downloads(recording_of(song)) + ([pending] if pending else [])


def aligner_for(hearing: Hearing, song: Song) -> "Aligner":
    from singline.core.align.aligner import Aligner

    return Aligner(hearing, recording_of(song).from_ms)


def _model(song: Song, asked: str, device: str) -> str:
    """A project keeps the model that timed it, but may not have a stranger's model fetched."""
    if asked != AUTO or not song.model:
        return asked
    at_hand = song.model in MODELS or not listening.pending_download(song.model, None, device)
    return song.model if at_hand else AUTO


def _language(song: Song) -> str | None:
    return song.language or (detect_language(song) if song.lines else None)
