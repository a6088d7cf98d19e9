"""A timed song's pitch curve and notes."""

from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from singline.core.audio.clip import Clip, open_clip
from singline.core.base.errors import AudioError, LyricsError
from singline.core.base.progress import Progress
from singline.core.base.wording import counted
from singline.core.melody import tracker
from singline.core.melody.curve import Curve, heard_curve
from singline.core.melody.edits import release_imported
from singline.core.melody.finder import Finder
from singline.core.melody.tune import is_unsung, tune_of, with_tune
from singline.core.models import cache, store
from singline.core.models.catalog import AUTO
from singline.core.models.hearing import RATE
from singline.core.models.listen import Source, cached_hearing
from singline.core.song.document import Song
from singline.core.tasks.align import hearing_of
from singline.core.tasks.export import wants_notes
from singline.core.tasks.load import audio_of
from singline.core.tasks.recording import recording_of
from singline.core.tasks.separate import ready_source, source_of

_TRACKING = 2  # counts changes to `melody.tracker` that make cached curves stale
_PITCHLESS = (AUTO, "fast")  # models that are not worth asking for a pitch


def pitch_curve(
    song: Song,
    progress: Progress,
    *,
    model: str = AUTO,
    device: str = "auto",
    use_cache: bool = True,
) -> Curve:
    """By a model's own heads, if it is named or has heard the song; else by the pitch tracker."""
    recording = recording_of(song)
    if model not in _PITCHLESS:
        hearing = hearing_of(song, progress, model=model, device=device, use_cache=use_cache)
        if curve := heard_curve(hearing, recording.from_ms):
            return curve
    if use_cache and (curve := cached_curve(song, heads=model == AUTO)):
        return curve
    if not recording.stems.hear_vocals and recording.fingerprint:
        audio_of(song)  # the curve is cached under the fingerprint, so it must still be true
    source = ready_source(recording, progress, device)
    length_ms = (recording.to_ms or recording.duration_ms) - recording.from_ms
    clip = Clip(source.path, source.track, source.from_ms, source.to_ms)
    with open_clip(clip, progress.quiet()) as stream:
        sound = stream.at_rate(RATE).reporting(progress, "Finding the pitch", length_ms)
        curve = Curve(recording.from_ms, tracker.STEP_MS, *tracker.track(sound.blocks))
    if use_cache:
        remember_curve(source, curve)
    return curve


def remember_curve(source: Source, curve: Curve) -> None:
    cache.save(_key(source), curve.arrays())


def cached_curve(song: Song, *, heads: bool = True) -> Curve | None:
    """From what was heard before, reading no audio."""
    recording = recording_of(song)
    source = source_of(recording)
    if heads and song.model and song.model not in _PITCHLESS:
        hearing = cached_hearing(source, song.model)
        if hearing and (curve := heard_curve(hearing, recording.from_ms)):
            return curve
    arrays = cache.load(_key(source))
    return Curve.of(arrays, recording.from_ms) if arrays else None


def add_notes(
    song: Song,
    progress: Progress,
    *,
    fresh: bool = False,
    model: str = AUTO,
    device: str = "auto",
    use_cache: bool = True,
) -> Song:
    """Give each timed syllable its notes. A person's stay, and a file's too unless `fresh`."""
    check_singable(song)
    curve = pitch_curve(song, progress, model=model, device=device, use_cache=use_cache)
    progress.step("Finding the notes")
    return with_found_notes(song, Finder(curve), fresh=fresh)


def check_singable(song: Song) -> None:
    """Refuse now a song whose notes could only be invented."""
    recording_of(song)
    if not any(word.start for word in song.words):
        raise LyricsError("Notes need the words' times, so align the song first.")
    if is_unsung(song):
        raise LyricsError(
            "These lyrics were not heard in the recording, so they have no notes; "
            "is it an instrumental, or another song?"
        )


def with_found_notes(song: Song, finder: Finder, *, fresh: bool = False) -> Song:
    song = release_imported(song) if fresh or song.is_monotone else song
    found = with_tune(song, tune_of(song, finder))
    if all(note.pitch is None for note in found.notes):
        raise AudioError("No sung pitch was heard where the lyrics are; is the recording silent?")
    return found


def with_notes_for(
    song: Song,
    outputs: Sequence[Path],
    format: str | None,
    progress: Progress,
    *,
    use_cache: bool = True,
) -> Song:
    """With the model's notes up to date, if an output holds notes and the recording is known.

    Where they cannot be found the user is told why, and the outputs can still be written.
    """
    if not wants_notes(song, outputs, format):
        return song
    try:
        return add_notes(song, progress, use_cache=use_cache)
    except (AudioError, LyricsError) as error:
        progress.notice(f"No notes were added. {error}")
        return song


def notes_summary(song: Song) -> str:
    pitches = [note.scored_pitch for note in song.notes]
    unscored = pitches.count(None)
    total = counted(len(pitches), "note")
    return f"{total}, {unscored:,} of them unscored." if unscored else f"{total}."


def _key(source: Source) -> str:
    sound = (source.fingerprint, source.track, source.from_ms, source.to_ms)
    return store.digest(sound, "pitch", version("swift-f0"), _TRACKING)
