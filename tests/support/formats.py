"""Reading and writing any format, with no file on disk."""

from pathlib import Path

from singline.core.formats import registry
from singline.core.formats.format import Input


def reading(name, content):
    """What Singline makes of a file with this name and text."""
    data = content.encode() if isinstance(content, str) else content
    return registry.read(Input(Path(name), data))


def writing(song, format):
    chosen = registry.FORMATS[format]
    return chosen.write(song, Path("song" + chosen.suffixes[0]))
