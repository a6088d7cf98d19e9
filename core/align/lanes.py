"""Which lines are searched together, and between which times."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from singline.core.song.document import Line, Source, Span, Stamp, Word
from singline.core.song.marks import slots_of

_BACKING_LAG_MS = 4000  # how long into the next lead line a backing vocal may last


class Run(NamedTuple):
    lines: list[Line]
    span: Span


def runs(
    lines: Sequence[Line], chosen: Collection[int], whole: Span, *, backing: bool
) -> Iterator[Run]:
    """The chosen lines of each lane, between the nearest times that are to stay as they are."""
    for lane in _lanes(lines, chosen):
        own = [line for line in lane if any(word.backing == backing for word in line.words)]
        own = [line for line in own if line.id in chosen or _is_timed(line, backing)]
        groups = [list(group) for _, group in groupby(own, lambda line: line.id in chosen)]
        for before, group, after in zip([[], *groups], groups, [*groups[1:], []], strict=False):
            if group[0].id in chosen:
                earlier = [stamp.ms for line in before[-1:] for stamp in _stamps(line, backing)]
                later = [stamp.ms for line in after[:1] for stamp in _stamps(line, backing)]
                start_ms = min(max([whole.start_ms, *earlier]), whole.end_ms)
                yield Run(group, Span(start_ms, max(start_ms, min([whole.end_ms, *later]))))


def backing_limits(lines: Iterable[Line], whole: Span) -> dict[int, Span]:
    """For each backing word: after the lead word typed before it, and not far past the next."""
    limits: dict[int, Span] = {}
    waiting: list[Word] = []
    earliest = whole.start_ms
    for word in (word for line in lines for word in line.words):
        if word.backing:
            limits[word.id] = Span(earliest, whole.end_ms)
            waiting.append(word)
        elif span := word.span:
            for held in waiting:
                limits[held.id] = Span(earliest, span.start_ms + _BACKING_LAG_MS)
            waiting, earliest = [], (span.start_ms + span.end_ms) // 2
    return limits


def _lanes(lines: Sequence[Line], chosen: Collection[int]) -> Iterable[Sequence[Line]]:
    """Singers take turns in the sheet's order, unless the times at hand show them overlapping."""
    voices = dict.fromkeys(line.voice for line in lines)
    if len(voices) > 1 and _overlap(lines, chosen):
        return [[line for line in lines if line.voice == voice] for voice in voices]
    return [lines]


def _overlap(lines: Sequence[Line], chosen: Collection[int]) -> bool:
    voice, reached = None, 0
    for line in lines:
        stamps = _stamps(line, backing=False)
        if times := [s.ms for s in stamps if line.id not in chosen or s.source is not Source.MODEL]:
            if line.voice != voice and min(times) < reached:
                return True
            voice, reached = line.voice, max(times)
    return False


def _is_timed(line: Line, backing: bool) -> bool:
    return any(slot.stamp and slot.lane.backing == backing for slot in slots_of([line]))


def _stamps(line: Line, backing: bool) -> list[Stamp]:
    return [slot.stamp for slot in slots_of([line]) if slot.stamp and slot.lane.backing == backing]
