"""Files on other computers that a song names.

Windows answers a mere look at such a path by connecting and signing in, so a project from someone
else must not lead to one unasked.
"""

import re
from collections.abc import Collection
from pathlib import Path, PureWindowsPath

from msgspec.structs import replace

from singline.core.song.document import Song
from singline.core.song.stems import StemKind, Stems

_SHARE = re.compile(r"\\(?:[\\?]\?\\UNC\\|\?\?\\|\\)[^\\]*\\?[^\\]*", re.IGNORECASE)


def share_of(path: str | None) -> str | None:
    """Such as `\\\\server\\music`, or None for a path on this computer."""
    found = _SHARE.match((path or "").replace("/", "\\"))
    return found[0].lower() if found else None


def shares_in(song: Song) -> set[str]:
    paths = [song.model]
    if recording := song.recording:
        paths += [recording.path, *_stem_paths(recording.stems)]
    return set(filter(None, map(share_of, paths)))


def without_shares(song: Song, shares: Collection[str], folder: Path) -> Song:
    """Its audio is looked for in `folder` instead, and such stems and models are forgotten."""
    recording = song.recording
    if recording and share_of(recording.path) in shares:
        recording = replace(recording, path=str(folder / PureWindowsPath(recording.path).name))
    if recording and any(share_of(path) in shares for path in _stem_paths(recording.stems)):
        recording = replace(recording, stems=Stems())
    model = None if share_of(song.model) in shares else song.model
    return replace(song, recording=recording, model=model)


def _stem_paths(stems: Stems) -> list[str | None]:
    return [stems.separator, *[stem.path for stem in map(stems.own, StemKind) if stem]]
