"""A song's times made whole, so that no writer has to think about a missing one.

The document allows untimed lines and words, lines timed only as a whole, starts with no end and
backing words that overlap the lead. `timed_lines` settles all of that, and `flow` puts a line into
the single, strictly rising stream that most formats need.
"""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from enum import IntEnum
from heapq import heappop, heappush
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from msgspec.structs import replace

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

    @property
    def last_ms(self) -> int:
        """Its end, once syllables that share a time have been put in order."""
        return max(self.end_ms, flow(self.beats, 1)[-1].end_ms)


class Grain(IntEnum):
    """Where `flow` may cut a line. Each grain cuts wherever the ones before it do."""

    WORDS = 0
    SYLLABLES = 1
    MORAE = 2  # also where a syllable with no text continues the one before
    ESTIMATES = 3  # also at words that have no time of their own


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
    stamps = [line.start, *[part.start for word in line.words for part in word.syllables]]
    return min([max(stamp.ms, 0) for stamp in stamps if stamp], default=None)


def _timed(line: Line, start_ms: int, heading: str | None, starts: list[int]) -> TimedLine:
    parts = [part for word in line.words for part in word.syllables]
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


def flow(beats: Sequence[Beat], step_ms: int, grain: Grain = Grain.SYLLABLES) -> list[Beat]:
    """A line's beats on a format's time step: in order, none empty and none overlapping.

    What cannot stand alone joins its neighbour: an untimed word, or a backing word sung over the
    lead. The lead's times are never given up for it.
    """
    runs: list[list[Beat]] = []
    leaders: list[Beat] = []
    waiting: list[Beat] = []
    for at, (beat, fits) in enumerate(zip(beats, _fitting(beats), strict=True)):
        opens_word = not at or beats[at - 1].word != beat.word
        if fits and (_cuts(beat, opens_word, grain) or (not runs and beat.end_ms > beat.start_ms)):
            runs.append([*waiting, beat])
            leaders.append(beat)
            waiting = []
        elif runs:
            runs[-1].append(beat)
            if fits and beat.end_ms > leaders[-1].end_ms:
                leaders[-1] = leaders[-1]._replace(end_ms=beat.end_ms, ended=beat.ended)
        else:
            waiting.append(beat)
    if not runs:
        runs, leaders = [waiting], waiting[:1]
    return in_order(map(_joined, runs, leaders), step_ms)


def flow_apart(beats: Sequence[Beat], step_ms: int) -> list[list[Beat]]:
    """For formats in which backing words may overlap the lead: each run of either, in order."""
    runs = [flow(list(run), step_ms, Grain.MORAE) for _, run in groupby(beats, _is_backing)]
    ordered = {
        backing: iter(in_order([b for run in runs for b in run if b.backing == backing], step_ms))
        for backing in (False, True)
    }
    return [[next(ordered[beat.backing]) for beat in run] for run in runs]


def _is_backing(beat: Beat) -> bool:
    return beat.backing


def _cuts(beat: Beat, opens_word: bool, grain: Grain) -> bool:
    if not beat.stated:
        return grain is Grain.ESTIMATES and opens_word and beat.end_ms > beat.start_ms
    return opens_word or grain >= (Grain.SYLLABLES if beat.text else Grain.MORAE)


def _fitting(beats: Sequence[Beat]) -> list[bool]:
    """Which beats keep their own time in one stream: the lead's, and backing in its pauses."""
    fits = [True] * len(beats)
    limit = None
    for at in reversed(range(len(beats))):
        if not beats[at].backing:
            limit = beats[at].start_ms
        elif limit is not None:
            fits[at] = beats[at].end_ms <= limit
    sung_until = 0
    for at, beat in enumerate(beats):
        if not beat.backing:
            sung_until = beat.end_ms
        elif beat.start_ms < sung_until:
            fits[at] = False
    return fits


def _joined(run: list[Beat], leader: Beat) -> Beat:
    if len(run) == 1:
        return run[0]
    one_base = not any(beat.text and not beat.reading for beat in run)
    return leader._replace(
        text="".join([beat.text + beat.space for beat in run[:-1]]) + run[-1].text,
        space=run[-1].space,
        reading="".join([beat.reading for beat in run]) if one_base else "",
        notes=tuple([note for beat in run for note in beat.notes]),
    )


def in_order(beats: Iterable[Beat], step_ms: int) -> list[Beat]:
    """Round each boundary. An end gives way to the next start; every beat lasts a step at least."""
    placed: list[Beat] = []
    not_before = 0
    for beat in beats:
        start = max(rounded(beat.start_ms, step_ms), not_before)
        if placed and placed[-1].end_ms > start:
            placed[-1] = placed[-1]._replace(end_ms=start)
        not_before = start + step_ms
        end = max(rounded(beat.end_ms, step_ms), not_before)
        moved = (start, end) != (beat.start_ms, beat.end_ms)
        placed.append(beat._replace(start_ms=start, end_ms=end) if moved else beat)
    return placed


def lanes(lines: Iterable[TimedLine]) -> list[tuple[str, list[TimedLine]]]:
    """Lines by singer, with more lanes for a singer whose lines overlap."""
    found: dict[str, list[list[TimedLine]]] = {}
    heaps: dict[str, tuple[list[tuple[int, int]], list[int]]] = {}
    for timed in lines:
        own = found.setdefault(timed.line.voice, [])
        busy, free = heaps.setdefault(timed.line.voice, ([], []))
        while busy and busy[0][0] <= timed.start_ms:
            heappush(free, heappop(busy)[1])
        at = heappop(free) if free else len(own)
        own += [[]] if at == len(own) else []
        own[at].append(timed)
        heappush(busy, (timed.last_ms, at))
    return [(voice, lane) for voice, own in found.items() for lane in own]


def notes_of(beat: Beat) -> list[Note]:
    """Its notes, stretched to its own times, which may have moved since they were written."""
    if not beat.notes:
        return []
    first, length = beat.notes[0].start_ms, beat.notes[-1].end_ms - beat.notes[0].start_ms
    if length <= 0:
        return [replace(beat.notes[0], start_ms=beat.start_ms, end_ms=beat.end_ms)]

    def placed(ms: int) -> int:
        moved = beat.start_ms + round((ms - first) * (beat.end_ms - beat.start_ms) / length)
        return min(max(moved, beat.start_ms), beat.end_ms)

    return [replace(n, start_ms=placed(n.start_ms), end_ms=placed(n.end_ms)) for n in beat.notes]
