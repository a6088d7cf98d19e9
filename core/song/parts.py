"""Addresses of lines, words and syllables, and ways to step between them."""

from collections.abc import Iterable, Iterator
from enum import IntEnum
from typing import NamedTuple

from msgspec.structs import replace

from singline.core.song.document import Line, Song, Word

_CONTEXT_ROWS = 6  # for backing vocals, which are in an order of their own


class Level(IntEnum):
    LINE = 0
    WORD = 1
    SYLLABLE = 2


class Part(NamedTuple):
    """A line, a word of it, or a syllable of that word."""

    line_id: int
    word_id: int | None = None
    syllable: int | None = None

    @property
    def level(self) -> Level:
        if self.word_id is None:
            return Level.LINE
        return Level.WORD if self.syllable is None else Level.SYLLABLE

    def holds(self, other: "Part") -> bool:
        depth = self.level + 1
        return self[:depth] == other[:depth]


def line_of(song: Song, part: Part) -> Line:
    return next(line for line in song.lines if line.id == part.line_id)


def word_of(song: Song, part: Part) -> Word:
    return next(word for word in line_of(song, part).words if word.id == part.word_id)


def text_of(song: Song, part: Part) -> str:
    if part.level is Level.LINE:
        return line_of(song, part).text
    word = word_of(song, part)
    return word.text if part.syllable is None else word.syllables[part.syllable].text


def parts_of(lines: Iterable[Line], level: Level) -> Iterator[Part]:
    """In the order of the sheet."""
    for line in lines:
        if level is Level.LINE:
            yield Part(line.id)
        elif level is Level.WORD:
            yield from (Part(line.id, word.id) for word in line.words)
        else:
            for word in line.words:
                yield from (Part(line.id, word.id, index) for index in range(len(word.syllables)))


def at_level(song: Song, part: Part, level: Level) -> Part:
    """What holds this part, or the first that it holds."""
    if level <= part.level:
        return (Part(part.line_id), Part(part.line_id, part.word_id), part)[level]
    return next((p for p in parts_of([line_of(song, part)], level) if part.holds(p)), part)


def parts_between(song: Song, one: Part, other: Part) -> tuple[Part, ...]:
    """A range of parts of one level, with both its ends, in the order of the sheet."""
    if one == other:
        return (one,)
    lines = song.lines
    rows = [row for row, line in enumerate(lines) if line.id in (one.line_id, other.line_id)]
    parts = list(parts_of(lines[rows[0] : rows[-1] + 1], one.level))
    first, last = sorted([parts.index(one), parts.index(other)])
    return tuple(parts[first : last + 1])


def beside(song: Song, part: Part, step: int) -> Part | None:
    """The part after this one (`step` 1) or before it (-1)."""
    lines = song.lines
    row = next(row for row, line in enumerate(lines) if line.id == part.line_id)
    parts = list(parts_of(lines[max(row - 1, 0) : row + 2], part.level))
    index = parts.index(part) + step
    return parts[index] if 0 <= index < len(parts) else None


def refind(song: Song, part: Part) -> Part | None:
    """The same part after an edit, which may have moved its word to another line."""
    lines = song.lines
    own = [line for line in lines if line.id == part.line_id]
    if part.word_id is None:
        return part if own else None
    for line in (*own, *lines):
        for word in line.words:
            if word.id == part.word_id:
                last = len(word.syllables) - 1
                return Part(line.id, word.id, part.syllable and min(part.syllable, last))
    return next(parts_of(own, part.level), None)


def with_neighbours(song: Song, line_ids: Iterable[int]) -> tuple[int, ...]:
    """These lines, and the timed line of the same singer on each side of each."""
    lines = song.lines
    wanted = set(line_ids)
    found = set(wanted)
    for row, line in enumerate(lines):
        if line.id in wanted:
            for side in (reversed(lines[:row]), lines[row + 1 :]):
                timed = (o.id for o in side if o.voice == line.voice and o.start_ms is not None)
                found.add(next(timed, line.id))
    return tuple([line.id for line in lines if line.id in found])


def excerpt(song: Song, line_ids: Iterable[int]) -> Song:
    """Only the rows that bear on these lines' times, so that a long song costs no more."""
    near = set(with_neighbours(song, line_ids))
    at = [index for index, row in enumerate(song.rows) if row.id in near]
    rows = song.rows[max(at[0] - _CONTEXT_ROWS, 0) : at[-1] + 1 + _CONTEXT_ROWS]
    return replace(song, rows=rows, findings=())


def changed_lines(before: Song, after: Song) -> tuple[int, ...]:
    """The lines of `after` that are new or different."""
    old = {line.id: line for line in before.lines}
    return tuple([line.id for line in after.lines if old.get(line.id) != line])
