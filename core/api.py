"""The public functions: the same jobs as the commands, taking any kind of path.

Each imports its job when it is called, so that a script pays for no other.
"""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING
from warnings import warn

from singline.core.base.progress import Progress
from singline.core.batch.items import Item, Options
from singline.core.song.document import Song
from singline.core.song.stems import StemKind
from singline.core.tasks.export import export, with_bpm
from singline.core.tasks.listening import Listening
from singline.core.tasks.load import audio_of, load_song
from singline.core.tasks.look import look_of
from singline.core.tasks.outputs import Outputs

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
    song = lyrics if isinstance(lyrics, Song) else open_song(lyrics)
    listening = Listening(model, language, device, use_cache, separate, separator, _path(vocals))
    return listening.align(_attached(song, audio, start_ms, end_ms, track), progress or Progress())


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
    song = _attached(Song(), audio, start_ms, end_ms, track)
    listening = Listening(model, language, device, use_cache, separate, separator, _path(vocals))
    return listening.transcribe(song, progress or Progress())


def align_folder(
    folder: AnyPath,
    *,
    format: str = "elrc",
    suffix: str | None = None,
    out: AnyPath | None = None,
    dry_run: bool = False,
    lookup: bool = False,
    force: bool = False,
    scheduler: str | None = None,
    model: str = "auto",
    language: str | None = None,
    device: str = "auto",
    use_cache: bool = True,
    separate: bool = False,
    separator: str | None = None,
    style: Mapping[str, object] | None = None,
    progress: Progress | None = None,
) -> list[Item]:
    """Time a music library, and say how each song ended. A bad song raises nothing."""
    from singline.core.batch.run import run_batch

    listening = Listening(model, language, device, use_cache, separate, separator)
    options = Options(format, suffix, _path(out), force, listening, look_of(style or {}))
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
    """With notes for each syllable. A song whose words have no times is aligned first."""
    listening = Listening(model, device=device, use_cache=use_cache)
    return listening.find_notes(song, progress or Progress(), fresh=fresh)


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


def style_song(song: Song, **settings: object) -> Song:
    """With another look: a `preset`, a `background`, a `title`, or any setting of a preset."""
    return look_of(settings).applied_to(song)


def export_song(
    song: Song,
    path: AnyPath,
    *,
    format: str | None = None,
    bpm: float | None = None,
    force: bool = False,
) -> tuple[str, ...]:
    """Write the format that the suffix names. Returns a sentence for each thing that it lost."""
    notices: list[str] = []
    song = Outputs((Path(path),), format).with_notes(song, Progress(on_notice=notices.append))
    song = with_bpm(song, bpm) if bpm else song
    return (*notices, *export(song, Path(path), format=format, force=force))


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
    separator: str | None = None,
    video: AnyPath | None = None,
    resolution: int = 1080,
    allow_missing_glyphs: bool = False,
    force: bool = False,
    progress: Progress | None = None,
) -> tuple[str, ...]:
    """Make a karaoke video in the song's style. Returns any remarks on it."""
    from singline.core.tasks.render import render
    from singline.core.tasks.separate import with_backing

    song, sound = with_backing(song, _path(backing), accompaniment, separator)
    return render(
        song,
        Path(path),
        progress or Progress(),
        backing=sound,
        video=_path(video),
        resolution=resolution,
        allow_missing_glyphs=allow_missing_glyphs,
        force=force,
    )


def _path(path: AnyPath | None) -> Path | None:
    return None if path is None else Path(path)


def _attached(
    song: Song, audio: AnyPath, start_ms: int | None, end_ms: int | None, track: int | None
) -> Song:
    from singline.core.tasks.align import attach_audio

    return attach_audio(song, Path(audio), track=track, from_ms=start_ms, to_ms=end_ms)
