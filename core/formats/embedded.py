"""Lyrics for an audio file's tags. `core.tasks` puts them in and takes them out."""

from pathlib import Path

from singline.core.formats import lrc
from singline.core.formats.cues import Cue, Fragment, song_of
from singline.core.formats.format import Feature, Format, Written
from singline.core.layout.flow import flow
from singline.core.layout.timing import timed_lines
from singline.core.song.document import Song


def _write(song: Song, path: Path) -> Written:
    """LRC, which most players find in a tag and scroll, or else the plain sheet."""
    if not song.has_times:
        return Written(song.sheet.encode())
    return lrc.write_lines(song, path)


def synchronised(song: Song) -> list[tuple[str, int]]:
    """Texts and times for ID3's SYLT frame, where a leading line feed starts a line."""
    pairs = []
    for timed in timed_lines(song):
        before = "\n"
        for beat in flow(timed.beats, 1):
            pairs.append((before + beat.text, beat.start_ms))
            before = beat.space
    return pairs


def from_synchronised(pairs: list[tuple[str, int]]) -> Song:
    """With no line break anywhere, each entry is a line."""
    has_breaks = any(mark in text for text, _ in pairs for mark in "\r\n")
    lines: list[list[Fragment]] = []
    ended = True
    for text, ms in pairs:
        if ended or not has_breaks or text.startswith(("\r", "\n")):
            lines.append([])
        lines[-1].append(Fragment(text.strip("\r\n"), ms))
        ended = text.endswith(("\r", "\n"))
    return song_of(
        Cue(parts) if parts[1:] else Cue([Fragment(parts[0].text)], parts[0].start_ms)
        for parts in lines
    )


FORMAT = Format(
    "tags",
    "A copy of the audio, with the lyrics in its tags",
    (".mp3", ".flac", ".ogg", ".opus", ".m4a"),
    _write,
    frozenset(),
    lrc.STEP_MS,
    timed=False,
)
# SYLT has a time for each syllable, to the millisecond.
MP3 = FORMAT._replace(keeps=frozenset({Feature.WORDS, Feature.SYLLABLES}), step_ms=1)
