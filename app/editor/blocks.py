"""The song as blocks along the clock, worked out line by line and only when they are needed."""

from collections.abc import Iterable
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import numpy as np

from singline.core.align.findings import DOUBTFUL_BELOW
from singline.core.layout.timing import Beat, first_time, timed_lines
from singline.core.song.document import Line, Song, Span, Stamp
from singline.core.song.marks import Lane, line_lane
from singline.core.song.parts import Level, Part
from singline.core.song.review import is_doubtful, needs_review

_LONGEST_OPEN_MS = 10_000


class Block(NamedTuple):
    part: Part
    lane: Lane
    start_ms: int
    end_ms: int
    text: str
    start: Stamp | None  # None where the time is only an estimate
    end: Stamp | None
    doubtful: bool
    confidence: float | None = None
    unclear: bool = False  # transcribed, and perhaps misheard


class LineBlocks:
    def __init__(self, line: Line) -> None:
        self.line = line
        self.start_ms = first_time(line)
        self.end_ms = line.end_ms
        self.lanes = [Lane(line.voice, backing) for backing in {w.backing for w in line.words}]
        self.lane = line_lane(line)
        self.doubtful = needs_review(line, DOUBTFUL_BELOW)
        self.following: Line | None = None  # an open end lasts until this starts

    @cached_property
    def levels(self) -> tuple[list[Block], list[Block], list[Block]]:
        """Its blocks at each `Level`, with the times that exports would give them."""
        line = self.line
        pair = Song((line, self.following) if self.following else (line,))
        timed = next((each for each in timed_lines(pair) if each.line is line), None)
        if timed is None:
            return [], [], []
        words: list[Block] = []
        syllables: list[Block] = []
        for index, beats in groupby(timed.beats, lambda beat: beat.word):
            word, *pieces = self._word_blocks(index, list(beats))
            words.append(word)
            syllables += pieces
        start, end = line.start or line.words[0].start, line.end or line.words[-1].end
        span = timed.start_ms, timed.end_ms
        whole = Block(Part(line.id), self.lane, *span, line.text, start, end, self.doubtful)
        return [whole], words, syllables

    def _word_blocks(self, index: int, beats: list[Beat]) -> list[Block]:
        word = self.line.words[index]
        part, lane = Part(self.line.id, word.id), Lane(self.line.voice, word.backing)
        doubtful = self.doubtful and is_doubtful(word, DOUBTFUL_BELOW)
        span, doubt = (beats[0].start_ms, beats[-1].end_ms), (doubtful, word.confidence)
        unclear = doubtful and word.unclear
        blocks = [Block(part, lane, *span, word.text, word.start, word.end, *doubt, unclear)]
        for at, (beat, piece) in enumerate(zip(beats, word.syllables, strict=True)):
            text = piece.reading or piece.text or "–"
            span, own = (beat.start_ms, beat.end_ms), part._replace(syllable=at)
            edges = piece.start, piece.end
            blocks.append(Block(own, lane, *span, text, *edges, *doubt, unclear))
        return blocks


class Blocks:
    def __init__(self, song: Song, earlier: "Blocks | None" = None) -> None:
        known = earlier.by_id if earlier else {}
        self.by_id: dict[int, LineBlocks] = {
            line.id: old if (old := known.get(line.id)) and old.line is line else LineBlocks(line)
            for line in song.lines
        }
        timed = [each for each in self.by_id.values() if each.start_ms is not None]
        self.timed = sorted(timed, key=lambda each: each.start_ms or 0)
        for each, following in zip(self.timed, [*self.timed[1:], None], strict=False):
            if each.following is not (line := following.line if following else None):
                each.following = line
                vars(each).pop("levels", None)
        self._starts = np.array([each.start_ms for each in self.timed], np.int64)
        ends = np.array([each.end_ms or each.start_ms for each in self.timed], np.int64)
        self._latest_ends = ends + _LONGEST_OPEN_MS
        self.end_ms = int(ends.max(initial=0))
        lanes = dict.fromkeys([lane for each in self.by_id.values() for lane in each.lanes])
        voices = [lane.voice for lane in lanes]
        self.lanes = sorted(lanes, key=lambda lane: (voices.index(lane.voice), lane.backing))

    def lines(self, from_ms: float, to_ms: float) -> list[LineBlocks]:
        """The lines that may lie between two times."""
        near = np.flatnonzero((self._starts <= to_ms) & (self._latest_ends >= from_ms))
        return [self.timed[at] for at in near.tolist()]

    def between(self, level: Level, from_ms: float, to_ms: float) -> list[Block]:
        return [
            block
            for each in self.lines(from_ms, to_ms)
            for block in each.levels[level]
            if block.start_ms <= to_ms and block.end_ms > from_ms
        ]

    def at(self, level: Level, ms: float) -> Block | None:
        """What is being sung, the lead before any backing."""
        return min(self.between(level, ms, ms), key=lambda block: block.lane.backing, default=None)

    def of(self, part: Part) -> Block | None:
        blocks = self.by_id[part.line_id].levels[part.level] if part.line_id in self.by_id else []
        return next((block for block in blocks if block.part == part), None)

    def span(self, parts: Iterable[Part]) -> Span | None:
        found = [block for part in parts if (block := self.of(part))]
        if not found:
            return None
        return Span(min([b.start_ms for b in found]), max([b.end_ms for b in found]))
