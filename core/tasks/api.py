"""The public functions: the same jobs as the commands, taking any kind of path."""

from os import PathLike
from pathlib import Path
from warnings import warn

from singline.core.base.progress import Progress
from singline.core.song.document import Song
from singline.core.tasks.export import export
from singline.core.tasks.load import load_song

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
    progress: Progress | None = None,
) -> Song:
    """Time lyrics against a recording, or the part of it from `start_ms` to `end_ms`."""
    from singline.core.tasks.align import align_song, attach_audio, in_language

    song = in_language(lyrics if isinstance(lyrics, Song) else open_song(lyrics), language)
    song = attach_audio(song, Path(audio), track=track, from_ms=start_ms, to_ms=end_ms)
    return align_song(song, progress or Progress(), model=model, device=device, use_cache=use_cache)


def export_song(
    song: Song, path: AnyPath, *, format: str | None = None, force: bool = False
) -> tuple[str, ...]:
    """Write the format that the suffix names. Returns a sentence for each thing that it lost."""
    return export(song, Path(path), format=format, force=force)


def render_video(
    song: Song,
    path: AnyPath,
    *,
    backing: AnyPath | None = None,
    force: bool = False,
    progress: Progress | None = None,
) -> tuple[str, ...]:
    """Make a karaoke video in the song's style. Returns any remarks on it."""
    from singline.core.tasks.render import render

    track = None if backing is None else Path(backing)
    return render(song, Path(path), progress or Progress(), backing=track, force=force)
