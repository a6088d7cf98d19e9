"""Words cut into syllables by their sound."""

import regex
from msgspec.structs import replace

from singline.core.song.document import Song, Syllable, Word

_BREAK = regex.compile(r"(?<=[aeiouy][^aeiouy]*)(?=[^aeiouy\W][aeiouy].)")


def syllabify(song: Song) -> Song:
    return song.map_lines(lambda line: replace(line, words=tuple(map(_split, line.words))))


def _split(word: Word) -> Word:
    if word.split_by_person or len(word.syllables) > 1:
        return word
    syllables = tuple(map(Syllable, _BREAK.split(word.text)))
    return replace(word, syllables=syllables).timed(word.start, word.end)
