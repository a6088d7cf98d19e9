"""Every time in a song has an address, its mark. This module reads and writes times by mark."""

from collections.abc import Iterable, Iterator, Mapping
from enum import IntEnum
from typing import NamedTuple

from msgspec.structs import replace

from singline.core.song.document import Line, Song, Stamp, Syllable
from singline.core.song.parts import Part


class Edge(IntEnum):
    START = 0
    END = 1


class Mark(NamedTuple):
    part: Part  # a syllable, or a line for the line's own times
    edge: Edge


class Lane(NamedTuple):
    """Times are in order within a lane. Two lanes may overlap."""

    voice: str
    backing: bool


class Slot(NamedTuple):
    lane: Lane
    mark: Mark
    stamp: Stamp | None


def line_lane(line: Line) -> Lane:
    return Lane(line.voice, all(word.backing for word in line.words))


def slots_of(lines: Iterable[Line]) -> Iterator[Slot]:
    """Every place that can hold a time, in the order in which times must run."""
    for line in lines:
        own = line_lane(line)
        yield Slot(own, Mark(Part(line.id), Edge.START), line.start)
        for word in line.words:
            lane = Lane(line.voice, word.backing)
            for index, syllable in enumerate(word.syllables):
                part = Part(line.id, word.id, index)
                yield Slot(lane, Mark(part, Edge.START), syllable.start)
                yield Slot(lane, Mark(part, Edge.END), syllable.end)
        yield Slot(own, Mark(Part(line.id), Edge.END), line.end)


def slots_in(song: Song, parts: Iterable[Part]) -> list[Slot]:
    wanted = set(parts)
    line_ids = {part.line_id for part in wanted}
    return [
        slot
        for slot in slots_of(line for line in song.lines if line.id in line_ids)
        if (part := slot.mark.part) in wanted
        or Part(part.line_id, part.word_id) in wanted
        or Part(part.line_id) in wanted
    ]


def stamps_in(song: Song, parts: Iterable[Part]) -> dict[Mark, Stamp]:
    return {slot.mark: slot.stamp for slot in slots_in(song, parts) if slot.stamp}


def edge_slot(song: Song, part: Part, edge: Edge) -> Slot:
    """Where a part's start or end is kept. A line with no time of its own uses its words'."""
    slots = slots_in(song, [part])
    outer, *inner = slots if edge is Edge.START else reversed(slots)
    if part.word_id is not None or outer.stamp:
        return outer
    word = next((slot for slot in inner if slot.lane == outer.lane), outer)
    return word if word.stamp and word.mark.edge is edge else outer


def with_stamps(song: Song, stamps: Mapping[Mark, Stamp | None]) -> Song:
    """This song with some times set or cleared. Nothing is checked."""

    def edges(part: Part, old: Line | Syllable) -> tuple[Stamp | None, Stamp | None]:
        start, end = Mark(part, Edge.START), Mark(part, Edge.END)
        return stamps.get(start, old.start), stamps.get(end, old.end)

    def restamp(line: Line) -> Line:
        words = []
        for word in line.words:
            syllables = [
                retimed(syllable, *edges(Part(line.id, word.id, index), syllable))
                for index, syllable in enumerate(word.syllables)
            ]
            words.append(replace(word, syllables=tuple(syllables)))
        start, end = edges(Part(line.id), line)
        return replace(line, words=tuple(words), start=start, end=end)

    line_ids = {mark.part.line_id for mark in stamps}
    return song.with_lines({line.id: restamp(line) for line in song.lines if line.id in line_ids})


def retimed(syllable: Syllable, start: Stamp | None, end: Stamp | None) -> Syllable:
    """A syllable at other times. Its notes move and stretch with it."""
    if (start, end) == (syllable.start, syllable.end):
        return syllable
    notes = syllable.notes
    if notes and start and syllable.start:
        was, now, scale = syllable.start.ms, start.ms, 1.0
        if end and syllable.end and syllable.end.ms > was:
            scale = (end.ms - now) / (syllable.end.ms - was)
        notes = tuple(
            replace(
                note,
                start_ms=now + round((note.start_ms - was) * scale),
                end_ms=now + round((note.end_ms - was) * scale),
            )
            for note in notes
        )
    return replace(syllable, start=start, end=end, notes=notes)
