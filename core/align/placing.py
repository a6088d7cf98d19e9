"""Writes refined times into the song: in order, with a length each, and around every pin."""

import math
from bisect import bisect_right
from collections.abc import Collection, Iterable, Sequence

from msgspec.structs import replace

from singline.core.align.passage import Passage, pins_of
from singline.core.align.refine import Refined
from singline.core.align.script import Phrase
from singline.core.song.document import Line, Song, Source, Stamp, Word
from singline.core.song.marks import retimed
from singline.core.song.order import SHORTEST_MS

_Times = Sequence[int | None]  # the start and the end of each syllable


def place(
    song: Song, passage: Passage, refined: Sequence[Refined], confidences: Sequence[float]
) -> Song:
    times, done, words = _settled(passage, refined), 0, {}
    for sung, confidence in zip(passage.words, confidences, strict=True):
        own = times[done : (done := done + 2 * len(sung.sounds))]
        words[sung.word.id] = _timed(sung.word, own, round(confidence, 3))
    return _with_words(song, passage.phrases, words)


def clear(song: Song, phrases: Sequence[Phrase]) -> Song:
    """Take away these phrases' times, except for pins."""
    words = [sung.word for phrase in phrases for sung in phrase.words]
    cleared = {word.id: _timed(word, [None] * 2 * len(word.syllables), None) for word in words}
    return _with_words(song, phrases, cleared)


def cut_short(song: Song, line_ids: Collection[int], times_ms: Sequence[int]) -> Song:
    """No note that the model timed lasts past one of these times, when other singing begins."""

    def shortened(word: Word) -> Word:
        last = word.syllables[-1]
        if last.start and last.end and last.end.source is Source.MODEL:
            after = bisect_right(times_ms, last.start.ms + SHORTEST_MS)
            if after < len(times_ms) and times_ms[after] < last.end.ms:
                ended = retimed(last, last.start, Stamp(times_ms[after], Source.MODEL))
                return replace(word, syllables=(*word.syllables[:-1], ended))
        return word

    lines = (line for line in song.lines if line.id in line_ids)
    return song.with_lines(
        {line.id: replace(line, words=tuple(map(shortened, line.words))) for line in lines}
    )


def _settled(passage: Passage, refined: Sequence[Refined]) -> _Times:
    wanted = [
        round(ms) + passage.origin_ms
        for word in refined
        for pair in zip(word.times_ms, word.times_ms[1:], strict=False)
        for ms in pair
    ]
    # An end never pushes the next start, which is the surer of the two.
    wanted[1:-1:2] = map(min, wanted[1:-1:2], wanted[2::2])
    pins = [ms for sung in passage.words for ms in pins_of(sung)]
    floor, ceiling = (ms + passage.origin_ms for ms in passage.span)
    roomy, tight = _ceilings(pins, ceiling, SHORTEST_MS), _ceilings(pins, ceiling, 1)
    times: list[int | None] = []
    for index, (ms, pin) in enumerate(zip(wanted, pins, strict=True)):
        is_end = index % 2
        if not math.isnan(pin):
            ms = int(pin)
        else:
            if index + 1 < len(pins) and is_end and abs(pins[index + 1] - ms) <= SHORTEST_MS:
                ms = int(pins[index + 1])
            ms = max(min(max(ms, floor + is_end * SHORTEST_MS), roomy[index]), floor + is_end)
            if ms > tight[index] or (is_end and times[-1] is None):  # the pins leave it no room
                times.append(None)
                continue
        times.append(floor := ms)
    return times


def _ceilings(pins: Sequence[float], ceiling: int, shortest_ms: int) -> list[int]:
    """The latest that each time can be, leaving a length for every syllable up to the next pin."""
    found = []
    for index in reversed(range(len(pins))):
        found.append(ceiling := ceiling if math.isnan(pins[index]) else int(pins[index]))
        ceiling -= shortest_ms * (index % 2)
    return found[::-1]


def _timed(word: Word, times: _Times, confidence: float | None) -> Word:
    def stamp(old: Stamp | None, ms: int | None) -> Stamp | None:
        return _pin(old) or (None if ms is None else Stamp(ms, Source.MODEL))

    syllables = tuple(
        retimed(syllable, stamp(syllable.start, start), stamp(syllable.end, end))
        for syllable, start, end in zip(word.syllables, times[::2], times[1::2], strict=True)
    )
    if _pin(word.start):
        confidence = 1.0
    return replace(word, syllables=syllables, confidence=confidence if syllables[0].start else None)


def _with_words(song: Song, phrases: Iterable[Phrase], words: dict[int, Word]) -> Song:
    def changed(line: Line) -> Line:
        # Once its words are timed, a line keeps times of its own only where they are pins.
        retimed_words = tuple([words.get(word.id, word) for word in line.words])
        return replace(line, words=retimed_words, start=_pin(line.start), end=_pin(line.end))

    return song.with_lines({phrase.line.id: changed(phrase.line) for phrase in phrases})


def _pin(stamp: Stamp | None) -> Stamp | None:
    return stamp if stamp and stamp.pinned else None
