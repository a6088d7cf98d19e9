"""What a model is asked to find for each syllable, in the characters that it knows."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, islice, pairwise

import regex

from singline.core.song.document import Line, Word
from singline.core.text import japanese
from singline.core.text.alphabets import in_alphabet
from singline.core.text.language import latin_language
from singline.core.text.letters import folded, has_han, has_latin, has_other_script, spelling
from singline.core.text.numbers import spelled_numbers
from singline.core.text.romanise import sounds
from singline.core.text.stylised import unstylised
from singline.core.text.syllables import split_text

_SILENT = regex.compile(r"(?:(?!(?<=[\p{L}\p{M}])'\p{L})[^\p{L}\p{M}]\p{M}*)+|^\p{M}+")


def spoken_line(
    line: Line, language: str | None, alphabet: frozenset[str]
) -> tuple[tuple[str, ...], ...]:
    """For each word, a string for each syllable, made of `alphabet`'s characters and spaces.

    A string is empty where there is nothing to find: a kanji's second mora, say, when the model
    reads the kanji itself.
    """
    text = line.text
    latin = latin_language(text, language)
    counting = latin if has_latin(text) and not has_other_script(text) else language
    words = [
        _written(texts, latin, counting or "en")
        for texts in _syllable_texts(line, latin, language, alphabet)
    ]
    pieces = [in_alphabet(piece, latin, alphabet) for word in words for piece in word]
    if None in pieces:
        romanised = _romanised(line, words, language, alphabet)
        pieces = [new if own is None else own for own, new in zip(pieces, romanised, strict=True)]
    remaining = (piece or "" for piece in pieces)
    return tuple([_trimmed(tuple(islice(remaining, len(word)))) for word in words])


def _syllable_texts(
    line: Line, latin: str | None, language: str | None, alphabet: frozenset[str]
) -> Iterator[tuple[str, ...]]:
    """What each syllable says: a person's spoken form, or a reading, or else its text."""
    text = line.text
    in_kana, legible = list(text), list(text)  # a string for each character
    if has_han(text) and japanese.is_japanese(text, language):
        for start, end, kana in japanese.readings(text):
            in_kana[start:end] = [kana] + [""] * (end - start - 1)
            if not alphabet.issuperset(text[start:end]):
                legible[start:end] = in_kana[start:end]
    offset = 0
    for word in line.words:
        edges = list(accumulate([len(each.text) for each in word.syllables], initial=offset))
        if word.spoken is not None:
            yield _shared_out(word.spoken, len(word.syllables), latin, language)
        elif _needs_its_readings(word, "".join(in_kana[offset : edges[-1]]), alphabet):
            yield tuple([each.reading or each.text for each in word.syllables])
        else:
            yield tuple(["".join(legible[start:end]) for start, end in pairwise(edges)])
        offset = edges[-1] + len(word.space)


def _needs_its_readings(word: Word, usual: str, alphabet: frozenset[str]) -> bool:
    """Kanji stand for themselves only if the model knows them and they are read as usual."""
    if not any(each.reading for each in word.syllables):
        return False
    given = "".join([each.reading or each.text for each in word.syllables])
    return not alphabet.issuperset(folded(word.text)) or folded(given) != folded(usual)


def _shared_out(
    spoken: str, count: int, latin: str | None, language: str | None
) -> tuple[str, ...]:
    """A person's spoken form, cut at their bars or else by sound, over `count` syllables."""
    pieces = spoken.split("|")
    if len(pieces) == 1:
        words = regex.findall(r"\S+\s*", spoken)
        pieces = [piece for word in words for piece in split_text(word, latin, language)]
    cuts = [index * max(len(pieces), count) // count for index in range(count + 1)]
    return tuple(["".join(pieces[start:end]) for start, end in pairwise(cuts)])


@lru_cache(maxsize=1 << 15)
def _written(texts: tuple[str, ...], latin: str | None, counting: str) -> tuple[str, ...]:
    """A word's syllables as plain lower-case letters, still in their own script."""
    word = unstylised("".join(texts), latin)
    if not word.text.isalpha():
        word = word.sub(
            (start, end, spelling(japanese.in_kana(words) if counting == "ja" else words).text)
            for start, end, words in spelled_numbers(word.text, counting)
        )
        word = word.sub((match.start(), match.end(), " ") for match in _SILENT.finditer(word.text))
    ends = list(accumulate(map(len, texts)))
    pieces: list[list[str]] = [[] for _ in texts]
    for character, offset in zip(word.text, word.offsets, strict=True):
        pieces[bisect_right(ends, offset)].append(character)
    return _trimmed(tuple(map("".join, pieces)))


def _romanised(
    line: Line, words: list[tuple[str, ...]], language: str | None, alphabet: frozenset[str]
) -> Iterator[str]:
    """Every syllable in Latin letters. The line is read whole, since sounds affect each other."""
    gaps = [" " if word.space else "" for word in line.words]
    text = "".join(["".join(word) + gap for word, gap in zip(words, gaps, strict=True)])
    remaining = iter(sounds(text, language))
    for word, gap in zip(words, gaps, strict=True):
        for piece in word:
            sound = "".join(islice(remaining, len(piece)))
            yield "".join([each for each in sound if each == " " or each in alphabet])
        if gap:
            next(remaining)


def _trimmed(pieces: tuple[str, ...]) -> tuple[str, ...]:
    """A word's pieces with single spaces inside it, and none at its ends."""
    if not any(" " in piece for piece in pieces):
        return pieces
    trimmed = [" ".join(piece.split()) for piece in pieces]
    said = [index for index, piece in enumerate(trimmed) if piece]
    for index, following in pairwise(said):
        if " " in (pieces[index][-1], pieces[following][0]):
            trimmed[index] += " "
    return tuple(trimmed)
