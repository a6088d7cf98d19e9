"""Moving some times while all stay in order: unpinned ones give way, and pins do not."""

import math
from collections.abc import Collection, Iterable, Mapping
from enum import Enum
from itertools import pairwise

from singline.core.song.document import Line, Song, Stamp
from singline.core.song.marks import Edge, Lane, Mark, Slot, slots_of, with_stamps

SHORTEST_MS = 20


class Reach(Enum):
    """What may give way."""

    ALONE = "no other word's start"
    NEIGHBOURS = "the same and the adjacent lines"
    SONG = "anything"


class Chain:
    """One lane's times around some marks that are about to move."""

    def __init__(self, song: Song, lane: Lane, moving: Collection[Mark], reach: Reach) -> None:
        lines, walls = _surroundings(song, lane, {mark.part.line_id for mark in moving}, reach)
        slots = [s for s in slots_of(lines) if s.lane == lane and (s.stamp or s.mark in moving)]
        self.marks = [slot.mark for slot in slots]
        self.stamps = {slot.mark: slot.stamp for slot in slots if slot.stamp}
        self._gaps = [_least_gap(*pair) for pair in pairwise(slots)]
        self._fixed = {
            mark: stamp.ms
            for mark, stamp in self.stamps.items()
            if mark not in moving
            and (
                stamp.pinned
                or mark.part.line_id in walls
                or (reach is Reach.ALONE and _starts_word(mark))
            )
        }
        duration = song.recording.duration_ms if song.recording else 0
        self._last_ms = max([duration or math.inf, *[s.ms for s in self.stamps.values()]])

    def room(self, anchors: Mapping[Mark, int] = {}) -> dict[Mark, tuple[float, float]]:
        """The earliest and latest time of each mark, given what cannot move."""
        held = {**self._fixed, **anchors}
        earliest: list[float] = []
        latest: list[float] = []
        for mark, gap in zip(self.marks, [0, *self._gaps], strict=True):
            earliest.append(held.get(mark, max(earliest[-1] + gap, 0) if earliest else 0))
        for mark, gap in zip(self.marks[::-1], [0, *self._gaps[::-1]], strict=True):
            free = min(latest[-1] - gap, self._last_ms) if latest else self._last_ms
            latest.append(held.get(mark, free))
        return dict(zip(self.marks, zip(earliest, latest[::-1], strict=True), strict=True))

    def settle(self, wanted: Mapping[Mark, Stamp]) -> dict[Mark, Stamp]:
        """The times that change. A wanted one stops short of a pin, or is left out if it must."""
        room = self.room()
        placed: dict[Mark, int] = {}
        floor = -math.inf
        for mark, gap in zip(self.marks, [0, *self._gaps], strict=True):
            floor += gap
            earliest, latest = room[mark]
            if mark in wanted and earliest <= latest:
                floor = placed[mark] = int(min(max(wanted[mark].ms, earliest, floor), latest))
        changes = {mark: Stamp(ms, wanted[mark].source) for mark, ms in placed.items()}
        for mark, (earliest, latest) in self.room(placed).items():
            stamp = self.stamps.get(mark)
            if stamp and earliest <= latest and not earliest <= stamp.ms <= latest:
                ms = int(min(max(stamp.ms, earliest), latest))
                changes.setdefault(mark, Stamp(ms, stamp.source))
        return changes


def chains(song: Song, moving: Collection[Mark], reach: Reach) -> list[Chain]:
    line_ids = {mark.part.line_id for mark in moving}
    lanes: dict[Lane, set[Mark]] = {}
    for slot in slots_of(line for line in song.lines if line.id in line_ids):
        if slot.mark in moving:
            lanes.setdefault(slot.lane, set()).add(slot.mark)
    return [Chain(song, lane, marks, reach) for lane, marks in lanes.items()]


def place(song: Song, wanted: Mapping[Mark, Stamp], reach: Reach) -> Song:
    """Set some times, as nearly as the pins allow."""
    changes: dict[Mark, Stamp] = {}
    for chain in chains(song, wanted, reach):
        changes |= chain.settle(wanted)
    return with_stamps(song, changes)


def _surroundings(
    song: Song, lane: Lane, line_ids: set[int], reach: Reach
) -> tuple[list[Line], set[int]]:
    """The lines that matter to a move, and those among them that must stay still."""
    lines = song.lines
    if reach is Reach.SONG:
        return list(lines), set()

    def nearest_two(side: Iterable[Line]) -> list[Line]:
        timed = (o for o in side if any(s.stamp and s.lane == lane for s in slots_of([o])))
        return [line for _, line in zip(range(2), timed, strict=False)]

    rows = [row for row, line in enumerate(lines) if line.id in line_ids]
    before, after = nearest_two(reversed(lines[: rows[0]])), nearest_two(lines[rows[-1] + 1 :])
    walls = {line.id for line in before[1:] + after[1:]}
    return [*reversed(before), *lines[rows[0] : rows[-1] + 1], *after], walls


def _starts_word(mark: Mark) -> bool:
    return mark.edge is Edge.START and mark.part.syllable == 0


def _least_gap(before: Slot, after: Slot) -> int:
    opens_line = before.mark.part.word_id is None and after.mark.edge is Edge.START
    opens_line = opens_line and before.mark.part.line_id == after.mark.part.line_id
    least = SHORTEST_MS if before.mark.edge is Edge.START and not opens_line else 0
    # What is already tighter, as imported overlaps are, may stay so.
    return min(least, after.stamp.ms - before.stamp.ms) if before.stamp and after.stamp else least
