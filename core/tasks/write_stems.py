"""A song's vocals and accompaniment as files."""

from contextlib import ExitStack
from pathlib import Path

from singline.core.audio.clip import open_clip
from singline.core.audio.encode import CODECS, encoding
from singline.core.base.errors import OutputError
from singline.core.base.files import make_folder, replacing
from singline.core.base.places import check_places
from singline.core.base.progress import Progress
from singline.core.song.document import Recording, Song
from singline.core.song.stems import StemKind
from singline.core.tasks.recording import files_of, recording_of
from singline.core.tasks.separate import ready_stem, with_separator


def stem_files(recording: Recording, folder: Path | None, format: str) -> dict[StemKind, Path]:
    """Named after the recording, and beside it unless a folder is given."""
    audio = Path(recording.path)
    return {kind: (folder or audio.parent) / f"{audio.stem}.{kind}.{format}" for kind in StemKind}


def write_stems(
    song: Song,
    folder: Path | None,
    progress: Progress,
    *,
    format: str = "wav",
    model: str | None = None,
    device: str = "auto",
    force: bool = False,
) -> dict[StemKind, Path]:
    """Write both stems of the timed part or neither, separating first if need be."""
    if format not in CODECS:
        raise OutputError(f"Stems cannot be written as {format!r}: give {', '.join(CODECS)}.")
    recording = with_separator(recording_of(song), model)
    files = stem_files(recording, folder, format)
    inputs = files_of(recording)
    if folder:
        make_folder(folder)
    check_places(list(files.values()), force=force, protected=inputs)
    with ExitStack() as stack:
        for kind, path in files.items():
            clip = ready_stem(recording, kind, progress, device)
            draft = stack.enter_context(replacing(path))
            with open_clip(clip, progress) as stream, encoding(draft, format, stream.rate) as add:
                for block in stream.blocks:
                    add(block)
        # Minutes have passed, in which a file may have appeared.
        check_places(list(files.values()), force=force, protected=inputs)
    return files
