"""Advanced SubStation Alpha: styled karaoke, and plain karaoke for Aegisub's templates."""

from pathlib import Path

from singline.core.formats.ass import reading, script
from singline.core.formats.ass.rewriting import rewritten
from singline.core.formats.ass.source import plain
from singline.core.formats.format import Feature, Format, Reader, Written
from singline.core.song.document import Song


def write_styled(song: Song, path: Path) -> Written:
    """A song that came from a script goes back into it, until it is given another style."""
    from singline.core.formats.ass.styled import styled  # loads the text shaper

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


_READER = Reader(lambda file: script.SIGN.search(file.text), reading.read, "[Events] section")
_KEEPS = frozenset(Feature) - {Feature.NOTES, Feature.UNTIMED}

STYLED = Format("ass", "ASS karaoke", (".ass",), write_styled, _KEEPS, script.STEP_MS, _READER)
PLAIN = Format(
    "ass-plain",
    "ASS for Aegisub's templates",
    (".ass",),
    lambda song, path: plain(song),
    _KEEPS - {Feature.BACKING},
    script.STEP_MS,
    _READER,
)
