"""What an audio file says of itself."""

import re
from pathlib import Path

_TRACK_NUMBER = re.compile(r"^(?:0\d[-. ]+|\d{1,2}(?:\. +| - (?=.* - )))")


def title_and_artist(path: Path) -> tuple[str, str]:
    """From the tags, or else from a name such as `03 - Artist - Title.mp3`. The artist may be ''."""
    from tinytag import TinyTag, TinyTagException

    try:
        tag = TinyTag.get(path, duration=False)
        title, artist = (tag.title or "").strip(), (tag.artist or tag.albumartist or "").strip()
    except (TinyTagException, OSError):
        title = artist = ""
    name = _TRACK_NUMBER.sub("", path.stem.replace("_", " ")).strip()
    named_artist, dash, named_title = name.partition(" - ")
    if not dash:
        named_artist, named_title = "", name
    return title or named_title.strip(), artist or named_artist.strip()
