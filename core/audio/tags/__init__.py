"""What an audio file says of itself, and lyrics written into a copy of it.

A copy differs in the lyrics alone: the sound and every other tag keep their bytes.
"""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from singline.core.audio.tags import id3, mp4, vorbis
from singline.core.base.errors import AudioError

if TYPE_CHECKING:
    from tinytag import TinyTag

MAX_BYTES = 2**30
_TRACK_NUMBER = re.compile(r"^(?:0\d[-. ]+|\d{1,2}(?:\. +| - (?=.* - )))")
_MEDIA = re.compile(
    rb"ID3[\x02-\x04]|fLaC|OggS|RIFF....(?:WAVE|AVI )|FORM....AIF|....ftyp|\x1aE\xdf\xa3"
    rb"|\xff[\xe2\xe3\xf1-\xf3\xf9-\xfb]",
    re.DOTALL,
)


class Lyrics(NamedTuple):
    text: str
    synchronised: list[tuple[str, int]]  # texts and their times, which only MP3 can hold


def is_media(path: Path) -> bool:
    """Whether a file opens as audio and video files do."""
    if not path.is_file():
        return False  # reading a pipe would use it up
    with path.open("rb") as file:
        head = file.read(4096)
    return bool(_MEDIA.match(head)) and b"\0" in head  # Cyrillic text can open as an MP3 does


def _tags(path: Path) -> "TinyTag":
    from tinytag import TinyTag, TinyTagException

    try:
        return TinyTag.get(path, duration=False)
    except (TinyTagException, OSError):
        return TinyTag()


def title_and_artist(path: Path) -> tuple[str, str]:
    """From the tags, or else from a name such as `03 - Artist - Title.mp3`."""
    tags = _tags(path)
    title, artist = (tags.title or "").strip(), (tags.artist or tags.albumartist or "").strip()
    stem = os.fsencode(path.stem).decode(errors="replace")  # a name need not be valid Unicode
    name = _TRACK_NUMBER.sub("", stem.replace("_", " ")).strip()
    named_artist, dash, named_title = name.partition(" - ")
    if not dash:
        named_artist, named_title = "", name
    return title or named_title.strip(), artist or named_artist.strip()


def read_lyrics(path: Path) -> Lyrics:
    other = _tags(path).other
    texts = [text for key, values in other.items() if _is_lyrics(key) for text in values]
    with path.open("rb") as file:
        head = file.read(10)
        tag = head + file.read(max(id3.tag_size(head) - 10, 0))
    return Lyrics(max(texts, key=len, default=""), id3.synchronised(tag))


def _is_lyrics(key: str) -> bool:
    return bool(re.fullmatch(r"(?:(?:un)?synced ?)?lyrics(?:[-:].*)?|uslt", key, re.IGNORECASE))


def with_lyrics(path: Path, lyrics: Lyrics) -> bytes:
    """The content of a copy of `path`."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise AudioError(f"{path} is over the limit of {MAX_BYTES >> 30} GB for tagging.")
        data = path.read_bytes()
        start = id3.tag_size(data[:10])
        if data.startswith(b"fLaC", start):
            return data[:start] + vorbis.into_flac(data[start:], lyrics.text)
        if data.startswith(b"OggS"):
            return vorbis.into_ogg(data, lyrics.text)
        if data.startswith(b"ftyp", 4):
            return mp4.into_mp4(data, lyrics.text)
        if start or data.startswith(b"\xff"):
            return id3.new_tag(data[:start], *lyrics) + data[start:]
        raise ValueError("it is not MP3, FLAC, Ogg, Opus or M4A inside")
    except OSError as error:
        raise AudioError(f"Cannot read {path}: {error.strerror}.") from error
    except (ValueError, IndexError, OverflowError) as error:
        cause = error if isinstance(error, ValueError) else "its tags are damaged"
        raise AudioError(f"Cannot put lyrics into a copy of {path}: {cause}.") from error


def track_names(path: Path) -> list[str]:
    """Each audio track's number, and whatever the file says of it."""
    from singline.core.audio.decode import open_media

    with open_media(path) as container:
        return [
            " · ".join(filter(None, [str(number), stream.metadata.get("title"), stream.language]))
            for number, stream in enumerate(container.streams.audio, 1)
        ]
