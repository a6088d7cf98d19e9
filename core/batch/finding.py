"""The songs under a folder, and the files that may hold the lyrics of each."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from singline.core.audio import tags
from singline.core.base.errors import SinglineError
from singline.core.base.progress import Progress
from singline.core.song.stems import StemKind

# Both are in order of preference, for files that share a name.
MEDIA_SUFFIXES = (
    *(".wav", ".flac", ".aif", ".aiff", ".ape", ".wv", ".mp3", ".ogg", ".oga", ".opus", ".m4a"),
    *(".aac", ".wma", ".mka", ".mp4", ".m4v", ".mkv", ".webm", ".mov", ".avi", ".mpg", ".ts"),
)
LYRIC_SUFFIXES = (".singline", ".ttml", ".elrc", ".lrc", ".txt", ".srt", ".vtt", ".ass")

_LYRICS = "lyrics"
_LANGUAGE = re.compile(r"\.[a-z]{2,3}(?:-\w+)?$")  # as in `Song.en.vtt`
_UNSEEN = (".", "@eaDir", "#recycle", "$RECYCLE.BIN")  # hidden files, and the bins of a drive


class Found(NamedTuple):
    audio: Path
    lyrics: tuple[Path, ...]  # the best first; the audio itself, where its tags hold some


def find_songs(folder: Path, progress: Progress, *, skip: Path | None = None) -> list[Found]:
    """Audio and video at any depth, by absolute path, except within the folder `skip`."""
    if not os.path.isdir(folder):  # noqa: PTH112 (pathlib raises on a name that is too long)
        raise SinglineError(f"{folder} is not a folder.")
    songs = []
    for files in _listings(folder.resolve(), progress, skip):
        for found in _paired(files):
            progress.step("Looking for songs")
            songs.append(found)
    return songs


def name_key(name: str) -> str:
    """Disks differ in whether case and composed accents tell names apart, so here they never do."""
    return unicodedata.normalize("NFC", name).casefold()


def _listings(root: Path, progress: Progress, skip: Path | None) -> Iterator[list[Path]]:
    """The files of each folder, with those of its `Lyrics` folder."""

    def unreadable(error: OSError) -> None:
        progress.notice(f"Cannot read {error.filename}: {error.strerror}.")

    seen = {root, skip and skip.resolve()}
    for name, folders, files in os.walk(root, onerror=unreadable, followlinks=True):
        progress.check()
        place, inner = Path(name), _visible(Path(name), folders)
        folders.clear()
        for folder in inner:  # a link may lead back to a folder that has been seen
            real = folder.resolve()
            if real not in seen and not (folder.is_symlink() and real.is_relative_to(root)):
                seen.add(real)
                folders.append(folder.name)
        listing = _visible(place, files)
        for folder in (folder for folder in inner if name_key(folder.name) == _LYRICS):
            with suppress(OSError):
                sheets = _visible(folder, [path.name for path in folder.iterdir()])
                listing += _of_kinds(sheets, LYRIC_SUFFIXES)
        yield listing


def _visible(folder: Path, names: Iterable[str]) -> list[Path]:
    return [folder / name for name in sorted(names, key=name_key) if not name.startswith(_UNSEEN)]


def _of_kinds(files: list[Path], suffixes: tuple[str, ...]) -> list[Path]:
    # A pipe with a song's name would never end.
    wanted = [p for p in files if p.suffix.lower() in suffixes and os.path.isfile(p)]  # noqa: PTH113
    return sorted(wanted, key=lambda path: suffixes.index(path.suffix.lower()))


def _paired(files: list[Path]) -> Iterator[Found]:
    media = sorted(_of_kinds(files, MEDIA_SUFFIXES), key=lambda path: name_key(path.stem))
    separated = {f"{name_key(path.stem)}.{kind}" for path in media for kind in StemKind}
    songs = [path for path in media if name_key(path.stem) not in separated]
    stems = {name_key(song.stem) for song in songs}
    named, with_language = defaultdict(list), defaultdict(list)
    for sheet in filter(_has_text, _of_kinds(files, LYRIC_SUFFIXES)):
        named[key := name_key(sheet.stem)].append(sheet)
        if key not in stems and _LANGUAGE.search(key):
            with_language[_LANGUAGE.sub("", key)].append(sheet)
    by_title = _by_title(songs, [s for key in named if key not in stems for s in named[key]])
    for song in songs:
        stem = name_key(song.stem)
        lyrics = [*named[stem], *named[name_key(song.name)]]
        if len({sheet.stem for sheet in with_language[stem]}) == 1:  # else some are translations
            lyrics += with_language[stem]
        lyrics += named[_LYRICS] if len(stems) == 1 else []
        lyrics += [song] if _is_tagged(song) else []
        lyrics += by_title.get(song, [])
        yield Found(song, tuple(dict.fromkeys(lyrics)))


def _by_title(songs: list[Path], sheets: list[Path]) -> dict[Path, list[Path]]:
    """Pairs `06 Title.mp3` with `Artist - Title.txt`, where neither name could mean another."""
    titled: dict[str, list[tuple[Path, str]]] = defaultdict(list)
    for song in songs if sheets else ():
        title, artist = map(name_key, tags.title_and_artist(song))
        titled[title].append((song, artist))
    found: dict[Path, list[Path]] = defaultdict(list)
    for sheet in sheets:
        title, artist = map(name_key, tags.title_and_artist(sheet))
        fitting = [song for song, by in titled[title] if not artist or by in ("", artist)]
        if title and len({name_key(song.stem) for song in fitting}) == 1:
            for song in fitting:
                found[song].append(sheet)
    return {song: own for song, own in found.items() if len({s.stem for s in own}) == 1}


def _has_text(path: Path) -> bool:
    """Lyric fetchers leave blank files for the songs that they could not find."""
    with suppress(OSError), path.open("rb") as file:
        return bool(file.read(4096).strip(b" \t\r\n\0\xef\xbb\xbf\xff\xfe"))
    return True  # reading it will say what is wrong


def _is_tagged(path: Path) -> bool:
    with suppress(OSError):
        text, synchronised = tags.read_lyrics(path)
        return bool(text.strip() or synchronised)
    return False
