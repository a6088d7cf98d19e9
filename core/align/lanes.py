"""Which lines are searched together, and between which times."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from singline.core.song.document import Line, Source, Span, Stamp, Word

_BACKING_LAG_MS = 4000  # how long into the next lead line a backing vocal may last


class Run(NamedTuple):
    lines: list[Line]
    span: Span


def runs(
    lines: Sequence[Line], chosen: Collection[int], whole: Span, *, backing: bool
) -> Iterator[Run]:
    """The chosen lines of each lane, between the nearest times that are to stay as they are."""
    for lane in _lanes(lines, chosen):
        timed = [
            line
            for line in lane
            if any(word.backing == backing for word in line.words)
            and (line.id in chosen or any(_stamps(line, backing)))
        ]
        groups = [list(group) for _, group in groupby(timed, lambda line: line.id in chosen)]
        for before, group, after in zip([[], *groups], groups, [*groups[1:], []], strict=False):
            if group[0].id in chosen:
                start = max(
                    [s.ms for line in before[-1:] for s in _stamps(line, backing)], default=0
                )
                end = min(
                    [s.ms for line in after[:1] for s in _stamps(line, backing)],
                    default=whole.end_ms,
                )
                start = min(max(start, whole.start_ms), whole.end_ms)
                yield Run(group, Span(start, min(max(start, end), whole.end_ms)))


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
    if len(voices) > 1:
        known = [
            (line.voice, times)
            for line in lines
            if (
                times := [
                    stamp.ms
                    for stamp in _stamps(line, backing=False)
                    if line.id not in chosen or stamp.source is not Source.MODEL
                ]
            )
        ]
        if any(
            a != b and min(later) < max(earlier) for (a, earlier), (b, later) in pairwise(known)
        ):
            return [[line for line in lines if line.voice == voice] for voice in voices]
    return [lines]


def _stamps(line: Line, backing: bool) -> Iterator[Stamp]:
    parts = [part for word in line.words if word.backing == backing for part in word.syllables]
    for part in (*parts, line) if backing == all(w.backing for w in line.words) else parts:
        yield from filter(None, (part.start, part.end))
