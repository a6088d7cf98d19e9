"""A song as a folder that a singing game can play: the chart, its sound and its pictures."""

import re
import shutil
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from singline.core.audio.clip import Clip, open_clip
from singline.core.audio.cover import cover
from singline.core.audio.encode import encoding
from singline.core.audio.tags import is_media
from singline.core.base.errors import OutputError
from singline.core.base.files import replacing
from singline.core.base.places import check_places, same_file
from singline.core.base.progress import Progress
from singline.core.formats import ultrastar
from singline.core.formats.ultrastar import chart
from singline.core.formats.ultrastar.reading import file_in
from singline.core.song.document import Recording, Song
from singline.core.song.stems import StemKind
from singline.core.tasks.export import encode, with_bpm
from singline.core.tasks.load import audio_of
from singline.core.tasks.melody import with_notes_for
from singline.core.tasks.recording import files_of, recording_of
from singline.core.tasks.separate import is_at_hand, ready_stem

_PLAYABLE = (".mp3", ".ogg", ".m4a")  # any other sound becomes an MP3
_PICTURES = (".jpg", ".jpeg", ".png")
_MP3_RATE = 44_100
_STEM_HEADERS = {StemKind.VOCALS: "VOCALS", StemKind.ACCOMPANIMENT: "INSTRUMENTAL"}
_FILE_HEADERS = ("COVER", "BACKGROUND", "VIDEO", *_STEM_HEADERS.values())
_UNFIT_FOR_NAMES = re.compile(r'[<>:"/\\|?*\x00-\x1f\ud800-\udfff]')
_NAME_BYTES = 150


class _File(NamedTuple):
    name: str
    write: Callable[[Path], object]
    original: Path | None = None  # what it is a copy of


def chart_name(song: Song) -> str:
    """`Artist - Title`, as games' libraries name their folders, fit for any disk."""
    title = song.title or (Path(song.recording.path).stem if song.recording else "")
    name = " ".join(_UNFIT_FOR_NAMES.sub(" ", f"{song.artist or 'Unknown'} - {title}").split())
    return name.encode()[:_NAME_BYTES].decode(errors="ignore").strip(" .")


def chart_files(song: Song, folder: Path) -> list[Path]:
    """What `export_chart_folder` would write."""
    return [*_places(_files(song, Progress()).values(), folder), _chart_path(song, folder)]


def check_chart_folder(song: Song, folder: Path, *, force: bool, protected: Iterable[Path]) -> None:
    """Refuse now what `export_chart_folder` would refuse after the slow work."""
    inputs = [*protected, *files_of(recording_of(song))]
    if folder.is_dir():
        check_places(chart_files(song, folder), force=force, protected=inputs)
    elif folder.exists():
        raise OutputError(f"Cannot write into {folder}: it is a file, not a folder.")


def export_chart_folder(
    song: Song, folder: Path, progress: Progress, *, bpm: float | None = None, force: bool = False
) -> tuple[str, ...]:
    """Write all of the folder or none, finding notes first if need be. Returns what was lost."""
    check_chart_folder(song, folder, force=force, protected=[])
    path, files = _chart_path(song, folder), _files(song, progress)
    song = with_notes_for(with_bpm(song, bpm), [path], ultrastar.FORMAT.name, progress)
    data, lost = encode(_naming(song, files, folder), path, format=ultrastar.FORMAT.name)
    writers = {path: lambda draft: draft.write_bytes(data)} | _places(files.values(), folder)
    with ExitStack() as stack:
        if not folder.exists():
            with suppress(OSError):  # the check below names the cause
                folder.mkdir(parents=True)
                stack.callback(_remove_if_empty, folder)
        check_places(list(writers), force=force, protected=[])
        for place, write in writers.items():
            progress.step("Writing the folder")
            write(stack.enter_context(replacing(place)))
        progress.check()
        check_chart_folder(song, folder, force=force, protected=[])  # a file may have appeared
    return lost if song.artist else (*lost, "The artist is unknown; name one with --artist.")


def _chart_path(song: Song, folder: Path) -> Path:
    return folder / f"{chart_name(song)}.txt"


def _files(song: Song, progress: Progress) -> dict[str, _File]:
    """By the header that names each."""
    recording, audio, name = recording_of(song), audio_of(song), chart_name(song)
    suffix = audio.suffix.lower()
    files: dict[str, _File] = {}
    if picture := cover(audio):
        files["COVER"] = _File(f"{name} [CO]{picture.suffix}", partial(_put, picture.data))
    theirs = chart.kept_headers(song)
    for header in _FILE_HEADERS:
        kept = file_in(audio.parent, theirs.get(header, ""))
        if kept and (kept.suffix.lower() in _PICTURES or is_media(kept)):
            files[header] = _copy(kept, kept.name)
    if recording.picture and suffix not in _PLAYABLE:
        files["VIDEO"] = _copy(audio, f"{name}{suffix}")
    for kind, header in _STEM_HEADERS.items():
        if is_at_hand(recording, kind):
            write = partial(_encode_stem, recording, kind, progress)
            files[header] = _File(f"{name} [{header.title()}].mp3", write)
    if suffix in _PLAYABLE and not recording.track:
        return files | {"AUDIO": _copy(audio, f"{name}{suffix}")}
    whole = Clip(audio, recording.track)
    return files | {"AUDIO": _File(f"{name}.mp3", partial(_encode, whole, recording, progress))}


def _places(files: Iterable[_File], folder: Path) -> dict[Path, Callable[[Path], object]]:
    """Where each goes, but for those that lie in the folder already."""
    return {folder / file.name: file.write for file in files if _name_in(folder, file) is None}


def _name_in(folder: Path, file: _File) -> str | None:
    there = file.original and same_file(file.original.parent, folder)
    return file.original.name if file.original and there else None


def _naming(song: Song, files: dict[str, _File], folder: Path) -> Song:
    """The song as its chart must describe it."""
    recording = recording_of(song)
    names = {header: _name_in(folder, file) or file.name for header, file in files.items()}
    audio = folder.absolute() / names.pop("AUDIO")
    headers = {k: v for k, v in chart.kept_headers(song).items() if k not in _FILE_HEADERS} | names
    headers.pop("MP3", None)  # the writer names the sound under both its headers
    headers.pop("AUDIO", None)
    if recording.from_ms:
        headers["START"] = f"{recording.from_ms / 1000:g}"
    if recording.to_ms:
        headers["END"] = str(recording.to_ms)
    return replace(
        song,
        title=song.title or Path(recording.path).stem,
        recording=replace(recording, path=str(audio)),
        kept={**song.kept, **chart.keeping(headers)},
    )


def _copy(original: Path, name: str) -> _File:
    return _File(name, partial(shutil.copyfile, original), original)


def _put(data: bytes, draft: Path) -> None:
    draft.write_bytes(data)


def _encode_stem(recording: Recording, kind: StemKind, progress: Progress, draft: Path) -> None:
    clip = ready_stem(recording, kind, progress)
    _encode(clip._replace(from_ms=clip.from_ms - recording.from_ms), recording, progress, draft)


def _encode(clip: Clip, recording: Recording, progress: Progress, draft: Path) -> None:
    with (
        open_clip(clip, progress.quiet()) as stream,
        encoding(draft, "mp3", _MP3_RATE) as append,
    ):
        sound = stream.at_rate(_MP3_RATE)
        for block in sound.reporting(progress, "Writing the sound", recording.duration_ms).blocks:
            append(block)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
