"""Which script an `.ass` export is: the maker's own, or one that Singline lays out."""

from pathlib import Path

from singline.core.formats.ass import reading, script
from singline.core.formats.ass.rewriting import rewritten
from singline.core.formats.ass.styled import styled
from singline.core.formats.format import Written
from singline.core.song.document import Song


def write(song: Song, path: Path) -> Written:
    """A song that came from a script goes back into it, until it is given another style."""
    if not (text := song.kept.get(reading.KEPT_SCRIPT)):
        return styled(song)
    original = script.parse(text)
    ours = reading.STYLE_KEY.lower() in original.info
    if song.style == reading.style_of(original):
        written = rewritten(song, original)
        if not ours or written.data.decode() == text:
            return written
    if ours:
        return styled(song, reading.additions(original))
    fresh, loss = styled(song), "Not kept: the imported file's styles, templates and signs."
    return fresh._replace(remarks=(loss, *fresh.remarks))
