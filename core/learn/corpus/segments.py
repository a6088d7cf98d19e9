"""Cuts a timed song at line boundaries into segments of about four seconds."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise, starmap
from typing import NamedTuple

from singline.core.song.document import FindingKind, Line, Song, Source, Span, Word
from singline.core.text.letters import has_letter

AIM_MS = 4000
LONGEST_MS = 30_000  # all that Whisper hears at once

_LONGEST_PAUSE_MS = 2000  # between the lines of one segment
# Where one line runs into the next, a short word may fall on the wrong side of a cut.
_BREATH_MS, _RUN_ON_COST = 200, 0.45
# The aligner is sure of starts, but may end a held note or an echo well before the voice does.
_LEAD_MS, _LONGEST_LEAD_MS, _TAIL_MS = 80, 200, 2000


class Cut(NamedTuple):
    lines: tuple[Line, ...]
    span: Span


def cuts_of(song: Song, whole: Span) -> list[Cut]:
    """In order, apart, and inside `whole`. Lines that overlap stay together."""
    blocks = list(_blocks(song, whole))
    stray = [
        Span(finding.start_ms or 0, finding.end_ms or 0)
        for finding in song.findings
        if finding.kind is FindingKind.NOT_IN_SHEET
    ]
    places = {line.id: place for place, line in enumerate(song.lines)}

    def may_join(one: Cut, other: Cut) -> bool:
        pause = Span(one.span.end_ms, other.span.start_ms)
        # A line that was left untimed between them may be sung there all the same.
        next_in_sheet = places[other.lines[0].id] == places[one.lines[-1].id] + 1
        short = pause.end_ms - pause.start_ms <= _LONGEST_PAUSE_MS
        return next_in_sheet and short and not _within(pause, stray)

    joins = [may_join(*pair) for pair in pairwise(blocks)]
    cuts = _with_margins(_nearest_the_aim(blocks, joins), whole, stray)
    return [cut for cut in cuts if cut.span.end_ms - cut.span.start_ms <= LONGEST_MS]


def _within(span: Span, others: Sequence[Span]) -> list[Span]:
    return [each for each in others if each.start_ms < span.end_ms and span.start_ms < each.end_ms]


def _blocks(song: Song, whole: Span) -> Iterator[Cut]:
    block = None
    for cut in sorted(_timed_lines(song, whole), key=lambda cut: cut.span):
        if block and cut.span.start_ms < block.span.end_ms:
            block = _joined([block, cut])
            continue
        if block:
            yield block
        block = cut
    if block:
        yield block


def _timed_lines(song: Song, whole: Span) -> Iterator[Cut]:
    """A line that has a start and no end, as in a line-synced file, lasts until the next."""
    for line, following in pairwise([*song.lines, Line(0, ())]):
        start_ms, end_ms = line.start_ms, line.end_ms
        if end_ms is None or any(word.start and word.start.ms >= end_ms for word in line.words):
            end_ms = following.start_ms
        if start_ms is not None and end_ms is not None and has_letter(line.text):
            span = Span(max(start_ms, whole.start_ms), min(end_ms, whole.end_ms))
            if start_ms == span.start_ms < span.end_ms:
                yield Cut((line,), span)


def _joined(cuts: Sequence[Cut]) -> Cut:
    lines = tuple([line for cut in cuts for line in cut.lines])
    return Cut(lines, Span(cuts[0].span.start_ms, max(cut.span.end_ms for cut in cuts)))


def _nearest_the_aim(blocks: Sequence[Cut], joins: Sequence[bool]) -> list[Cut]:
    """The grouping with the least squared log ratios to `AIM_MS`, and few cuts with no breath."""
    runs_on = [*starmap(_runs_on, pairwise(blocks)), False]
    best = [(0.0, 0)]  # for the first n blocks: the cost, and where their last segment begins
    for last, block in enumerate(blocks):
        choices = []
        for first in range(last, -1, -1):
            length_ms = block.span.end_ms - blocks[first].span.start_ms
            if first < last and (not joins[first] or length_ms > 2 * AIM_MS):
                break
            choices.append((best[first][0] + math.log(length_ms / AIM_MS) ** 2, first))
        cost, first = min(choices)
        best.append((cost + _RUN_ON_COST * runs_on[last], first))
    cuts, end = [], len(blocks)
    while end:
        cuts.append(_joined(blocks[best[end][1] : end]))
        end = best[end][1]
    return cuts[::-1]


def _runs_on(one: Cut, following: Cut) -> bool:
    start_ms = following.span.start_ms
    return start_ms - one.span.end_ms < _BREATH_MS and start_ms in _model_times(following.lines)


def _with_margins(cuts: Sequence[Cut], whole: Span, stray: Sequence[Span]) -> list[Cut]:
    """Only a time that the model set is moved."""
    starts, earliest = [], whole.start_ms
    for lines, (start_ms, end_ms) in cuts:
        movable = _model_times(lines)
        lead_ms = min(max(_LEAD_MS, (start_ms - earliest) // 2), _LONGEST_LEAD_MS)
        starts.append(max(start_ms - lead_ms, earliest) if start_ms in movable else start_ms)
        earliest = max(end_ms - _LEAD_MS, start_ms + 1) if end_ms in movable else end_ms
    widened = []
    rooms = pairwise([*starts, whole.end_ms])
    for (lines, (_, end_ms)), (start_ms, latest) in zip(cuts, rooms, strict=True):
        if end_ms in _model_times(lines):
            tail = Span(end_ms, end_ms + _TAIL_MS)
            limits = [max(span.start_ms, end_ms) for span in _within(tail, stray)]
            end_ms = min(tail.end_ms, latest, *limits)
        widened.append(Cut(lines, Span(start_ms, end_ms)))
    return widened


def _model_times(lines: Sequence[Line]) -> set[int]:
    timed: list[Line | Word] = [*lines, *[word for line in lines for word in line.words]]
    stamps = {stamp for each in timed for stamp in (each.start, each.end) if stamp}
    firm = {stamp.ms for stamp in stamps if stamp.source is not Source.MODEL}
    return {stamp.ms for stamp in stamps} - firm
