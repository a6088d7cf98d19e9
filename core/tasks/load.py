"""Open any file that holds lyrics."""

from pathlib import Path

from singline.core.base.files import read_bytes
from singline.core.formats import registry
from singline.core.formats.format import Input, Loaded, Problem

__all__ = ["Loaded", "Problem", "load_song"]


def load_song(path: Path, *, encoding: str | None = None) -> Loaded:
    """A project, a timed file, a plain sheet or the lyrics in an audio file's tags."""
    return registry.read(Input(path, read_bytes(path), encoding))
