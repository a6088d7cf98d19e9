"""Fills a song's translation row, through any server that speaks OpenAI's chat API."""

from msgspec.structs import replace

from singline.core.base.errors import LyricsError
from singline.core.base.progress import Progress
from singline.core.song.document import Song
from singline.core.tasks.translator import ENGLISH, Endpoint, translations
from singline.core.text.letters import has_letter

__all__ = ["ENGLISH", "Endpoint", "translate_song"]


def translate_song(
    song: Song,
    progress: Progress,
    *,
    endpoint: Endpoint | None = None,
    into: str = ENGLISH,
    overwrite: bool = False,
) -> Song:
    """A line that has a translation keeps it, unless `overwrite` is set and a new one comes."""
    worded = [line for line in song.lines if has_letter(line.text)]
    if not worded:
        raise LyricsError("The lyrics have no words to translate.")
    wanted = [line for line in worded if overwrite or not line.translation]
    found = translations([line.text for line in wanted], endpoint or Endpoint(), into, progress)
    done = [replace(line, translation=found[line.text]) for line in wanted if line.text in found]
    return song.with_lines({line.id: line for line in done})
