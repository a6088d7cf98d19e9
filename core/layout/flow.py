"""Timed lines as the strictly rising streams that most formats need."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from heapq import heappop, heappush
from itertools import groupby

from msgspec.structs import replace

from singline.core.layout.timing import Beat, TimedLine, rounded
from singline.core.song.document import Note


class Grain(IntEnum):
    """Where `flow` may cut a line. Each grain cuts wherever the ones before it do."""

    WORDS = 0
    SYLLABLES = 1
    MORAE = 2  # also where a syllable with no text continues the one before
    ESTIMATES = 3  # also at words that have no time of their own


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
            fits[at] = _sung_until(beats[at]) <= limit
    sung_until = 0
    for at, beat in enumerate(beats):
        if not beat.backing:
            sung_until = _sung_until(beat)
        elif beat.start_ms < sung_until:
            fits[at] = False
    return fits


def _sung_until(beat: Beat) -> int:
    """A start with no end lasts only until whatever follows, lead or backing."""
    return beat.start_ms + 1 if beat.stated and not beat.ended else beat.end_ms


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


def last_ms(timed: TimedLine) -> int:
    """A line's end, once syllables that share a time have been put in order."""
    return max(timed.end_ms, flow(timed.beats, 1)[-1].end_ms)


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
        heappush(busy, (last_ms(timed), at))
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
