"""A line's text, cut into words."""

from collections.abc import Iterator

import regex

from singline.core.song.document import Syllable, Word

_WORD = regex.compile(r"([\p{Hiragana}\p{Katakana}\p{Han}][ぁぃぅぇぉゃゅょァィゥェォャュョー]*|\S+)(\s*)")


def split_words(text: str, language: str | None, ids: Iterator[int]) -> tuple[Word, ...]:
    """Untimed words of one syllable each, which with their spaces join to `text.lstrip()`."""
    return tuple(Word(next(ids), (Syllable(word),), space) for word, space in _WORD.findall(text))
