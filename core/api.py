"""The public functions: the same jobs as the commands, taking any kind of path.

Each imports its job when it is called, so that a script pays for no other.
"""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING
from warnings import warn

from singline.core.base.errors import SinglineError
from singline.core.base.progress import Progress
from singline.core.batch.items import Item, Options
from singline.core.song.document import Song
from singline.core.song.stems import StemKind
from singline.core.tasks.export import export, wants_notes, with_bpm
from singline.core.tasks.load import load_song

if TYPE_CHECKING:
    from singline.core.melody.curve import Curve

AnyPath = str | PathLike[str]


def open_song(path: AnyPath, *, encoding: str | None = None) -> Song:
    """Read a project, a timed file, a plain sheet or an audio file's tags.

    Whatever had to be skipped is reported as a warning.
    """
    song, problems = load_song(Path(path), encoding=encoding)
    for problem in problems:
        warn(f"{path}: {problem}", stacklevel=2)
    return song


def align_lyrics(
    audio: AnyPath,
    lyrics: AnyPath | Song,
    *,
    model: str = "auto",
    language: str | None = None,
    device: str = "auto",
    use_cache: bool = True,
    start_ms: int | None = None,
    end_ms: int | None = None,
    track: int | None = None,
    separate: bool = False,
    vocals: AnyPath | None = None,
    separator: str | None = None,
    progress: Progress | None = None,
) -> Song:
    """Time lyrics against a recording, or the part of it from `start_ms` to `end_ms`."""
    from singline.core.tasks.align import align_song, in_language

    progress = progress or Progress()
    song = in_language(lyrics if isinstance(lyrics, Song) else open_song(lyrics), language)
    song = _attached(song, audio, start_ms, end_ms, track)
    song = _as_heard(song, progress, separate, vocals, separator, device)
    return align_song(song, progress, model=model, device=device, use_cache=use_cache)


def transcribe_audio(
    audio: AnyPath,
    *,
    model: str = "auto",
    language: str | None = None,
    device: str = "auto",
    use_cache: bool = True,
    start_ms: int | None = None,
    end_ms: int | None = None,
    track: int | None = None,
    separate: bool = False,
    vocals: AnyPath | None = None,
    separator: str | None = None,
    progress: Progress | None = None,
) -> Song:
    """Write down and time what is sung."""
    from singline.core.tasks.align import in_language
    from singline.core.tasks.transcribe import transcribe_song

    progress = progress or Progress()
    song = _attached(in_language(Song(), language), audio, start_ms, end_ms, track)
    song = _as_heard(song, progress, separate, vocals, separator, device)
    return transcribe_song(song, progress, model=model, device=device, use_cache=use_cache)


def align_folder(
    folder: AnyPath,
    *,
    format: str = "elrc",
    out: AnyPath | None = None,
    dry_run: bool = False,
    lookup: bool = False,
    force: bool = False,
    scheduler: str | None = None,
    model: str = "auto",
    language: str | None = None,
    device: str = "auto",
    use_cache: bool = True,
    progress: Progress | None = None,
) -> list[Item]:
    """Time a music library, and say how each song ended. A bad song raises nothing."""
    from singline.core.batch.run import run_batch

    options = Options(format, _path(out), force, model, language, device, use_cache)
    items = run_batch(
        Path(folder),
        options,
        progress or Progress(),
        lookup=lookup,
        dry_run=dry_run,
        scheduler=scheduler,
    )
    return sorted(items, key=lambda item: item.audio)


def separate_audio(
    audio: AnyPath | Song,
    out: AnyPath | None = None,
    *,
    format: str = "wav",
    model: str | None = None,
    device: str = "auto",
    start_ms: int | None = None,
    end_ms: int | None = None,
    track: int | None = None,
    force: bool = False,
    progress: Progress | None = None,
) -> tuple[Path, Path]:
    """Write the vocals and the accompaniment into the folder `out`, or beside the audio."""
    from singline.core.tasks.load import audio_of
    from singline.core.tasks.write_stems import write_stems

    song, path = (audio, audio_of(audio)) if isinstance(audio, Song) else (Song(), audio)
    files = write_stems(
        _attached(song, path, start_ms, end_ms, track),
        _path(out),
        progress or Progress(),
        format=format,
        model=model,
        device=device,
        force=force,
    )
    return files[StemKind.VOCALS], files[StemKind.ACCOMPANIMENT]


def find_melody(
    song: Song,
    *,
    fresh: bool = False,
    model: str = "auto",
    device: str = "auto",
    use_cache: bool = True,
    progress: Progress | None = None,
) -> Song:
    """With notes for each timed syllable."""
    from singline.core.tasks.melody import add_notes

    progress = progress or Progress()
    return add_notes(song, progress, fresh=fresh, model=model, device=device, use_cache=use_cache)


def find_pitch(
    song: Song,
    *,
    model: str = "auto",
    device: str = "auto",
    use_cache: bool = True,
    progress: Progress | None = None,
) -> "Curve":
    """The sung pitch of the song's recording, step by step."""
    from singline.core.tasks.melody import pitch_curve

    progress = progress or Progress()
    return pitch_curve(song, progress, model=model, device=device, use_cache=use_cache)


def translate_lyrics(
    song: Song,
    *,
    endpoint: str | None = None,
    model: str | None = None,
    into: str = "English",
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Song:
    """Send the lyrics to a chat model, and give each line its translation."""
    from singline.core.tasks.translate import Endpoint, translate_song

    chosen = Endpoint(endpoint, model or Endpoint().model)
    return translate_song(
        song, progress or Progress(), endpoint=chosen, into=into, overwrite=overwrite
    )


def export_song(
    song: Song,
    path: AnyPath,
    *,
    format: str | None = None,
    bpm: float | None = None,
    force: bool = False,
) -> tuple[str, ...]:
    """Write the format that the suffix names. Returns a sentence for each thing that it lost."""
    paths, notices = [Path(path)], list[str]()
    if wants_notes(song, paths, format):
        from singline.core.tasks.melody import with_notes_for

        song = with_notes_for(song, paths, format, Progress(on_notice=notices.append))
    song = with_bpm(song, bpm) if bpm else song
    return (*notices, *export(song, paths[0], format=format, force=force))


def export_chart(
    song: Song,
    folder: AnyPath,
    *,
    bpm: float | None = None,
    force: bool = False,
    progress: Progress | None = None,
) -> tuple[str, ...]:
    """Write a folder that UltraStar can play. Returns any remarks on it."""
    from singline.core.tasks.chart_folder import export_chart_folder

    return export_chart_folder(song, Path(folder), progress or Progress(), bpm=bpm, force=force)


def render_video(
    song: Song,
    path: AnyPath,
    *,
    backing: AnyPath | None = None,
    accompaniment: bool = False,
    force: bool = False,
    progress: Progress | None = None,
) -> tuple[str, ...]:
    """Make a karaoke video in the song's style. Returns any remarks on it."""
    from singline.core.tasks.render import render

    if accompaniment and backing:
        raise SinglineError("Give a backing track or ask for the accompaniment, not both.")
    sound = StemKind.ACCOMPANIMENT if accompaniment else _path(backing)
    return render(song, Path(path), progress or Progress(), backing=sound, force=force)


def _path(path: AnyPath | None) -> Path | None:
    return None if path is None else Path(path)


def _attached(
    song: Song, audio: AnyPath, start_ms: int | None, end_ms: int | None, track: int | None
) -> Song:
    from singline.core.tasks.align import attach_audio

    return attach_audio(song, Path(audio), track=track, from_ms=start_ms, to_ms=end_ms)


def _as_heard(
    song: Song,
    progress: Progress,
    separate: bool,
    vocals: AnyPath | None,
    separator: str | None,
    device: str,
) -> Song:
    from singline.core.tasks.separate import as_heard

    return as_heard(song, progress, separate, _path(vocals), separator, device)
