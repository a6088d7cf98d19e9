"""A song's times made whole, so that no writer has to think about a missing one.

The document allows untimed lines and words, lines timed only as a whole, starts with no end and
backing words that overlap the lead. `timed_lines` settles all of that.
"""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from singline.core.song.document import Line, Note, Song, Syllable

# With no end of its own a line or syllable lasts until the next line, but never through a break.
_OPEN_LINE_MS = 10_000
_OPEN_SYLLABLE_MS = 4_000


class Beat(NamedTuple):
    """A syllable, or a run of them, with both its times."""

    text: str
    space: str  # what follows it, which is empty inside a word
    start_ms: int
    end_ms: int  # may equal the start where untimed words have no room
    word: int  # its word's place in the line
    stated: bool  # the start is the document's own, not an estimate
    ended: bool  # and so is the end
    backing: bool
    reading: str
    notes: tuple[Note, ...]


class TimedLine(NamedTuple):
    line: Line
    start_ms: int
    end_ms: int
    ended: bool  # the end is the document's own
    beats: tuple[Beat, ...]  # one for each syllable, in the order of the text
    heading: str | None  # on the first line of a stanza only; may be empty

    @property
    def worded(self) -> bool:
        """Whether it is timed more finely than as a whole."""
        return any(beat.stated for beat in self.beats)


def rounded(ms: int, step_ms: int) -> int:
    return max(0, (ms + step_ms // 2) // step_ms * step_ms)


def timed_lines(song: Song) -> tuple[TimedLine, ...]:
    """Every line that has a time, in the order in which they start."""
    found: list[tuple[int, Line, str | None]] = []
    for section in song.sections:
        heading: str | None = section.heading
        for line in section.lines:
            if (start := first_time(line)) is not None and line.text:
                found.append((start, line, heading))
                heading = None
    found.sort(key=lambda item: item[0])
    starts = [start for start, _, _ in found]
    if song.recording and song.recording.duration_ms > max(starts, default=0):
        starts.append(song.recording.to_ms or song.recording.duration_ms)
    return tuple([_timed(line, start, heading, starts) for start, line, heading in found])


def first_time(line: Line) -> int | None:
    stamps = [line.start, *[part.start for part in line.syllables]]
    return min([max(stamp.ms, 0) for stamp in stamps if stamp], default=None)


def _timed(line: Line, start_ms: int, heading: str | None, starts: list[int]) -> TimedLine:
    parts = line.syllables
    worded = any(part.start for part in parts)
    latest = max([start_ms, *[part.start.ms for part in parts if part.start]])
    own_end = line.end.ms if line.end and line.end.ms > latest else None
    following = starts[(at := bisect_right(starts, latest)) : at + 1]
    open_end = min([latest + (_OPEN_SYLLABLE_MS if worded else _OPEN_LINE_MS), *following])

    beats = [
        Beat(
            part.text,
            word.space if place == len(word.syllables) else "",
            0,
            0,
            index,
            part.start is not None,
            part.end is not None,
            word.backing,
            part.reading,
            part.notes,
        )
        for index, word in enumerate(line.words)
        for place, part in enumerate(word.syllables, 1)
    ]
    beats[-1] = beats[-1]._replace(space="")
    for backing in {beat.backing for beat in beats}:
        lane = [at for at, beat in enumerate(beats) if beat.backing == backing]
        if not any(beats[at].stated for at in lane):
            lane = list(range(len(beats)))  # with no times of its own it takes its turn
        spans = _spans([parts[at] for at in lane], start_ms, own_end or open_end)
        for at, (start, end) in zip(lane, spans, strict=True):
            if beats[at].backing == backing:
                beats[at] = beats[at]._replace(start_ms=start, end_ms=end)
    last = max(reversed(beats), key=lambda beat: beat.end_ms)
    end_ms = max(last.end_ms, own_end or 0, start_ms + 1)
    ended = own_end is not None or last.ended or last.start_ms == last.end_ms
    return TimedLine(line, start_ms, end_ms, ended, tuple(beats), heading)


def _spans(parts: Sequence[Syllable], line_start: int, line_end: int) -> list[tuple[int, int]]:
    """Times for one voice's syllables. Those with none share a known stretch by their length."""
    cuts = [at for at, part in enumerate(parts) if not at or part.start or parts[at - 1].end]
    limits, limit = [], line_end
    for first in reversed(cuts):
        limits.append(limit)
        limit = stamp.ms if (stamp := parts[first].start) else limit
    spans: list[tuple[int, int]] = []
    for first, stop, limit in zip(cuts, [*cuts[1:], len(parts)], reversed(limits), strict=True):
        run = parts[first:stop]
        start = max(run[0].start.ms, 0) if run[0].start else spans[-1][1] if spans else line_start
        end = max(start, run[-1].end.ms if run[-1].end else limit)
        marks = [0, *accumulate(max(len(part.text), 1) for part in run)]
        times = [start + (end - start) * mark // marks[-1] for mark in marks]
        spans += pairwise(times)
    return spans
