"""A recording with no lyrics becomes a timed song.

The window's own process imports this, so the decoders are imported only when they are needed.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from msgspec.structs import replace

from singline.core.audio.decode import read_mono
from singline.core.base.errors import AudioError, ModelError
from singline.core.base.progress import Progress
from singline.core.base.wording import counted
from singline.core.models import listen as listening
from singline.core.models import store
from singline.core.models.catalog import AUTO, FAST, FAST_LANGUAGES, MODELS, WHISPER, model_name
from singline.core.models.devices import pick_device
from singline.core.models.fetching.prepare import Download, download_for, prepare
from singline.core.models.hearing import RATE, Floats, Hearing
from singline.core.models.running import explained
from singline.core.song.document import Finding, FindingKind, Song
from singline.core.tasks.align import hearing_downloads, language_code, listen
from singline.core.tasks.recording import recording_of
from singline.core.tasks.separate import ready_source

if TYPE_CHECKING:
    from singline.core.align.aligner import Aligner
    from singline.core.models.families.whisper import Whisper
    from singline.core.transcribe.guess import Guess

_SILENT_MEL = -11.0  # no band of a recording 70 dB below full scale reaches this
_MOSTLY = 0.5

MOSTLY_UNCLEAR = Finding(
    FindingKind.MISMATCH,
    "Most of the words were hard to make out. Name the song's language, "
    "try the whisper model, or separate the vocals.",
)


class NoSinging(AudioError):
    """The recording is silent, or an instrumental."""


def transcribe_song(
    song: Song,
    progress: Progress,
    *,
    model: str = AUTO,
    device: str = "auto",
    use_cache: bool = True,
) -> Song:
    """This song with the words of its recording, timed, in place of any that it had."""
    from singline.core.transcribe.with_hearing import guesses_from
    from singline.core.transcribe.writer import written

    song = replace(song, rows=(), findings=(), model=None)
    check_language(model, song.language)
    by_whisper = is_whisper(model, progress, device)
    hearer = AUTO if by_whisper else model
    aligner = listen(song, progress, model=hearer, device=device, use_cache=use_cache)
    if aligner.hearing.mel.max(initial=_SILENT_MEL) <= _SILENT_MEL:
        raise NoSinging("The recording is silent, so there is nothing to transcribe.")
    if not by_whisper and aligner.hearing.model == FAST.name and not _fast_knows(song.language):
        progress.notice(f"The fast model cannot write {song.language}; using whisper for that.")
        model, by_whisper = WHISPER.name, True
    if by_whisper:
        guesses, language = _whispered(song, aligner, model, device, use_cache, progress)
        song = replace(song, language=language)
    else:
        guesses = guesses_from(aligner, song.language, progress)
    song = written(song, guesses, aligner, progress)
    if not (unclear := [word.unclear for word in song.words]):
        raise NoSinging(
            "No sung words were heard; is it an instrumental, "
            "or in a language that the model does not know?"
        )
    if sum(unclear) > _MOSTLY * len(unclear):
        return replace(song, findings=(MOSTLY_UNCLEAR, *song.findings))
    return song


def check_language(model: str, language: str | None) -> None:
    code = language_code(language or "")
    if model != AUTO and model_name(model) == FAST.name and not _fast_knows(code):
        raise ModelError(f"The fast model cannot write {code}: give lyrics or whisper.")


def transcript_summary(song: Song) -> str:
    unclear = counted(sum(word.unclear for word in song.words), "word")
    return f"Heard {counted(len(song.lines), 'line')} ({song.language}); {unclear} may be misheard."


def transcribe_clips(
    clips: Iterable[Floats],
    model: str,
    progress: Progress,
    *,
    language: str | None = None,
    device: str = "auto",
) -> Iterator[str]:
    """Plain greedy decoding, to judge a model by. Clips are mono at `RATE`, and at most 30 s."""
    if not is_whisper(model, progress, device):
        with listening.keeping_encoder():
            for clip in clips:
                yield _greedy(listening.hear_samples(clip, model, progress, device))
        return
    from singline.core.transcribe.whisper_search import greedy_text
    from singline.core.transcribe.with_whisper import whisper_language

    with _whisper(model, device, progress) as whisper:
        for clip in clips:
            encoded = whisper.encode(clip, progress, use_cache=False)
            code = whisper_language(whisper, [encoded], language, progress)
            yield greedy_text(whisper, encoded, code, progress)


def is_whisper(model: str, progress: Progress, device: str = "auto") -> bool:
    """A model that Singline has no name for must be fetched before it can be told."""
    if model == AUTO or (name := model_name(model)) in MODELS:
        return False
    return name == WHISPER.name or _is_whisper(prepare(name, pick_device(device), progress))


def pending_downloads(song: Song, model: str = AUTO, device: str = "auto") -> list[Download]:
    """All that `transcribe_song` may have to fetch first. Asks nothing of the network."""
    song, place = replace(song, rows=(), model=None), pick_device(device)
    if model == AUTO:
        writer = None if _fast_knows(song.language) else WHISPER.name
    else:
        name = model_name(model)
        known = store.find(name, place)
        if name in MODELS or (known and not _is_whisper(known)):
            return hearing_downloads(song, name, device)
        writer = name
    own = download_for(writer, place) if writer else None
    return hearing_downloads(song, AUTO, device) + ([own] if own else [])


def _is_whisper(converted: store.Converted) -> bool:
    return converted.manifest.family == "whisper"


def _fast_knows(language: str | None) -> bool:
    return language is None or language in FAST_LANGUAGES


def _greedy(hearing: Hearing) -> str:
    words = hearing.engine.transcribe(hearing.tracks, 0, hearing.frames)
    return " ".join([word.text for word in words])


@contextmanager
def _whisper(model: str, device: str, progress: Progress) -> Iterator["Whisper"]:
    from singline.core.models.families.whisper import Whisper

    name, place = model_name(model), pick_device(device)
    converted = prepare(name, place, progress)
    progress.step("Loading the model")
    with explained(name):
        yield Whisper(converted, place)


def _whispered(
    song: Song, aligner: "Aligner", model: str, device: str, use_cache: bool, progress: Progress
) -> tuple[list["Guess"], str | None]:
    """The words and their language."""
    from singline.core.transcribe import with_whisper
    from singline.core.transcribe.stretches import sung_stretches

    voice = aligner.activity().values
    if not (stretches := sung_stretches(voice)):
        return [], None
    source = ready_source(recording_of(song), progress, device)
    samples = read_mono(source.path, RATE, progress, source.track, source.from_ms, source.to_ms)
    with _whisper(model, device, progress) as whisper:
        return with_whisper.transcribe(
            whisper, samples, voice, stretches, song.language, progress, use_cache=use_cache
        )
