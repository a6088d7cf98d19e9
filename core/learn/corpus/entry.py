"""One song's part of a corpus: its sound, and its segments with their scores."""

from msgspec import Struct

from singline.core.audio.decode import read_mono
from singline.core.base.clock import samples_to_ms
from singline.core.base.errors import AudioError, LyricsError
from singline.core.base.progress import Progress
from singline.core.learn.corpus.score import score_of
from singline.core.learn.corpus.segments import cuts_of
from singline.core.learn.corpus.sound import wav_bytes
from singline.core.learn.corpus.sources import Source
from singline.core.learn.corpus.splits import sketch_of
from singline.core.learn.labelled import meta_of
from singline.core.learn.normal import normalised
from singline.core.models.hearing import RATE
from singline.core.models.store import digest
from singline.core.song.document import FindingKind, Song, Span
from singline.core.tasks.align import attach_audio, in_language
from singline.core.tasks.listening import Listening
from singline.core.tasks.load import audio_of, load_song
from singline.core.tasks.recording import recording_of
from singline.core.tasks.separate import ready_source
from singline.core.text.language import detect_language


class Segment(Struct, frozen=True):
    start_ms: int  # in the recording's clock
    end_ms: int
    text: str  # normalised
    lyrics: str  # as typed
    score: float


class Entry(Struct, frozen=True):
    id: str
    name: str
    inputs: str  # stands for all that it was made from
    sound: str  # the same for the same part of the same file
    sketch: list[int]
    language: str
    origin_ms: int  # where its sound begins
    segments: list[Segment]

    def kept(self, min_score: float) -> list[Segment]:
        return [segment for segment in self.segments if segment.score >= min_score]


def inputs_of(source: Source, listening: Listening) -> str:
    paths = filter(None, (source.lyrics, source.audio, source.lyrics.with_name("meta.json")))
    stats = [path.stat() for path in paths if path.exists()]
    return digest(
        [(stat.st_size, stat.st_mtime_ns) for stat in stats], *listening._replace(device="")
    )


def make_entry(listening: Listening, source: Source, progress: Progress) -> tuple[Entry, bytes]:
    """With its sound, as a WAV file."""
    inputs, song = inputs_of(source, listening), _timed(source, listening, progress)
    recording, language = recording_of(song), song.language or detect_language(song)
    heard = ready_source(recording, progress, listening.device)
    samples = read_mono(heard.path, RATE, progress, heard.track, heard.from_ms, heard.to_ms)
    whole = Span(recording.from_ms, recording.from_ms + samples_to_ms(len(samples), RATE) - 1)
    segments = []
    for lines, span in cuts_of(song, whole):
        lyrics = " ".join([line.text for line in lines])
        if text := normalised(lyrics, language):
            segments.append(Segment(*span, text, lyrics, score_of(lines)))
    sound = digest(recording.fingerprint, recording.track, recording.from_ms, recording.to_ms)
    entry = Entry(
        source.id, source.name, inputs, sound, sketch_of(song), language, whole.start_ms, segments
    )
    return entry, wav_bytes(samples)


def _timed(source: Source, listening: Listening, progress: Progress) -> Song:
    song = load_song(source.lyrics).song
    corrected = source.is_project and song.has_times
    if source.lyrics.stem.lower() == "lyrics":
        song = in_language(song, meta_of(source.lyrics.parent).language)
    song = _with_recording(song, source, corrected)
    if corrected:
        return listening.applied_to(song, progress)
    song = listening.align(song, progress)
    for finding in song.findings:
        if finding.kind is FindingKind.MISMATCH:
            raise LyricsError(finding.message)
    return song


def _with_recording(song: Song, source: Source, corrected: bool) -> Song:
    if source.audio is None:
        audio_of(song)
        return song
    attached, old = attach_audio(song, source.audio), song.recording
    if corrected and old and old.fingerprint not in ("", recording_of(attached).fingerprint):
        raise AudioError(f"{source.audio.name} is not the recording that its project timed.")
    return attached
