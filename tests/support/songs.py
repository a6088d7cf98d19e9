"""Small timed songs, written compactly, and ways to look into them."""

import re
from itertools import count

from msgspec.structs import replace

from singline.core.song.document import Line, Song, Source, Stamp, Syllable, Word
from singline.core.song.marks import slots_of
from singline.core.song.parts import Part


def stamp(ms, source=Source.MODEL):
    return None if ms is None else Stamp(ms, source)


def line(text, start_ms=None, beat_ms=400, gap_ms=0, **fields):
    """`Hel/lo (you) 空^そら_へ`: `/` cuts a syllable, `_` a word with no space, `^` gives a
    reading, and a word in round brackets is backing. Each syllable lasts `beat_ms`."""
    words, clock = [], start_ms
    for spelt, space in re.findall(r"([^ _]+)([ _]?)", text):
        parts = []
        for part in spelt.split("/"):
            base, _, reading = part.partition("^")
            end = None if clock is None else clock + beat_ms
            parts.append(Syllable(base, stamp(clock), stamp(end), reading))
            clock = end
        clock = None if clock is None else clock + gap_ms
        words.append(Word(0, tuple(parts), space.strip("_"), backing=spelt.startswith("(")))
    return Line(0, tuple(words), **fields)


def song(*lines, **fields):
    ids = count(1)
    rows = tuple(
        replace(row, id=next(ids), words=tuple(replace(word, id=next(ids)) for word in row.words))
        for row in lines
    )
    return Song(rows, next(ids), **fields)


def timed_song(*texts, step=500, first=1000, pause=1000, confidence=0.99):
    """Words `step` apart and touching; `|` splits a word's time evenly between syllables."""
    at, lines = first, []
    for text in texts:
        words = []
        for index, typed in enumerate(text.split()):
            pieces = typed.split("|")
            edges = [at + step * n // len(pieces) for n in range(len(pieces) + 1)]
            stamps = list(map(stamp, edges))
            syllables = tuple(map(Syllable, pieces, stamps, stamps[1:]))
            space = " " if index < len(text.split()) - 1 else ""
            words.append(Word(0, syllables, space, confidence=confidence))
            at += step
        lines.append(Line(0, tuple(words)))
        at += pause
    return song(*lines)


def timed(song, source=Source.MODEL):
    """The song with its syllables sung one after another, 200 ms apart."""
    clock = iter(range(1000, 10**9, 200))

    def time(syllable):
        ms = next(clock)
        return replace(syllable, start=Stamp(ms, source), end=Stamp(ms + 150, source))

    def time_word(word):
        return replace(word, syllables=tuple(map(time, word.syllables)), confidence=0.9)

    return song.map_lines(lambda line: replace(line, words=tuple(map(time_word, line.words))))


def part_of(song, text):
    return next(Part(n.id, w.id) for n in song.lines for w in n.words if w.text == text)


def word(song, text):
    return next(word for word in song.words if word.text == text)


def pins(song):
    return {s.mark: s.stamp for s in slots_of(song.lines) if s.stamp and s.stamp.pinned}


def word_times(song):
    return [
        (word.text, word.start and word.start.ms, word.end and word.end.ms) for word in song.words
    ]
