"""Write a song to files, without harming any that are there."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec.structs import replace

from singline.core.audio import tags
from singline.core.base.errors import OutputError
from singline.core.base.files import spelling_names, write_atomically
from singline.core.base.places import check_places
from singline.core.formats import embedded, midi, plain, project
from singline.core.formats.format import Feature
from singline.core.formats.losses import Contents
from singline.core.formats.registry import format_for
from singline.core.formats.ultrastar.chart import ASKED_BPM
from singline.core.song.document import Song, is_charted
from singline.core.song.project import save_project
from singline.core.tasks.load import audio_of
from singline.core.tasks.recording import files_of

LEAST_BPM, MOST_BPM = 60, 15_000


def check_outputs(
    paths: Sequence[Path],
    *,
    format: str | None = None,
    force: bool = False,
    protected: Iterable[Path] = (),
) -> None:
    """Refuse now whatever `export` would refuse after the slow work.

    The first audio file among the `protected` inputs is taken for the recording.
    """
    chosen = [format_for(path, format).name for path in paths]
    if format and paths and format not in chosen:
        raise OutputError(f"The name {paths[0]} stands for {chosen[0]}, not for {format}.")
    inputs = list(protected)
    check_places(paths, force=force, protected=inputs)
    for path in filter(needs_audio, paths):
        if audio := next(filter(tags.is_media, inputs), None):
            _check_copy(audio, path)


def needs_audio(path: Path) -> bool:
    """Whether an output is a tagged copy of the recording."""
    return path.suffix.lower() in embedded.FORMAT.suffixes


def wants_notes(song: Song, paths: Iterable[Path], format: str | None) -> bool:
    """Whether an output is made for notes that are the model's to find in the recording."""
    chosen = {format_for(path, format) for path in paths} - {project.FORMAT, plain.FORMAT}
    if midi.KEPT_FILE in song.kept:  # it brought music of its own
        chosen -= {midi.MIDI, midi.KAR}
    timed = [part for word in song.words if word.start for part in word.syllables]
    return (
        any(Feature.NOTES in each.keeps for each in chosen)
        and bool(song.recording and song.recording.fingerprint)
        and (song.is_monotone or not all(is_charted(part.notes) for part in timed))
    )


def with_bpm(song: Song, bpm: float | None) -> Song:
    """For export: its chart will have this tempo, or if none is given, one for chart editors."""
    if bpm is not None and not LEAST_BPM <= bpm <= MOST_BPM:
        raise OutputError(f"A chart's tempo must be from {LEAST_BPM} to {MOST_BPM} BPM.")
    return replace(song, kept={**song.kept, ASKED_BPM: f"{bpm:g}" if bpm else ""})


def _check_copy(audio: Path, path: Path) -> None:
    if not needs_audio(audio):
        raise OutputError(f"Lyrics go into MP3, FLAC, Ogg, Opus and M4A files, not {audio.name}.")
    if path.suffix.lower() != audio.suffix.lower():
        raise OutputError(f"A copy of {audio.name} must end in {audio.suffix}, unlike {path}.")


def export(
    song: Song, path: Path, *, format: str | None = None, force: bool = False
) -> tuple[str, ...]:
    """Write one file, and return a sentence for each thing that it could not keep.

    `format` chooses among the formats that the suffix allows, so one value can serve many paths.
    """
    chosen = format_for(path, format)
    check_places([path], force=force, protected=files_of(song.recording) if song.recording else [])
    if chosen is project.FORMAT:
        save_project(song, path, backup=True)
        return ()
    data, lost = encode(song, path, format=format)
    write_atomically(path, data)
    return lost


def encode(song: Song, path: Path, *, format: str | None = None) -> tuple[bytes, tuple[str, ...]]:
    """What `export` would write at `path`, and what that loses."""
    chosen = format_for(path, format)
    if chosen.timed and not song.has_times:
        if format or path.suffix.lower() not in plain.FORMAT.suffixes:
            raise OutputError(f"Cannot write {path}: the song has no times yet, so align it first.")
        chosen = plain.FORMAT
    with spelling_names():
        written = chosen.write(song, path)
    data = written.data
    if chosen is embedded.FORMAT:
        _check_copy(audio := audio_of(song), path)
        data = tags.with_lyrics(audio, tags.Lyrics(data.decode(), embedded.synchronised(song)))
        chosen = embedded.MP3 if path.suffix.lower() == ".mp3" else chosen
    return data, tuple(Contents(song).lost_in(chosen, written))
