"""Small timed songs, written compactly."""

import re
from itertools import count
from pathlib import Path

from msgspec.structs import replace

from singline.core.formats import registry
from singline.core.formats.format import Input
from singline.core.song.document import Line, Song, Source, Stamp, Syllable, Word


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


def word_times(song):
    return [
        (word.text, word.start and word.start.ms, word.end and word.end.ms) for word in song.words
    ]


def reading(name, content):
    """What Singline makes of a file with this name and text."""
    data = content.encode() if isinstance(content, str) else content
    return registry.read(Input(Path(name), data))


def writing(song, format):
    chosen = registry.FORMATS[format]
    return chosen.write(song, Path("song" + chosen.suffixes[0]))
