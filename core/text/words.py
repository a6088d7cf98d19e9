"""A line's text, cut into the units that are timed and exported as words."""

from collections.abc import Collection, Iterator
from functools import cache
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING

import regex

from singline.core.song.document import Syllable, Word
from singline.core.text.japanese import KANJI_RUN, MORA, is_japanese
from singline.core.text.letters import HAN, KANA, LETTER

if TYPE_CHECKING:
    from budoux import Parser

_APART = rf"[{HAN}{KANA}\p{{Thai}}]"
_SPACED_LETTER = rf"(?:(?!{_APART}){LETTER})"
# Commas, brackets, dashes and ellipses divide words even when they were typed with no space.
_JOINER = r"(?:(?<=\d),(?=\d)|(?!--|\.\.)[^\p{L}\p{N}\s\p{Ps}\p{Pe},;!?/…—–、。，！？\u200b])"
_SPACED = rf"{_SPACED_LETTER}(?:{_JOINER}*+{_SPACED_LETTER}|\([a-z]\))*+"
_THAI = r"(?P<thai>(?=\p{L}|\p{N})[\p{Thai}]+)"
_AMPERSAND = r"[&＆]|(?<!\S)\+(?!\S)"
_CORES = rf"{_SPACED}|{MORA}|{_THAI}|{_AMPERSAND}|{LETTER}"
_JAPANESE_CORES = rf"{KANJI_RUN}|{_CORES}"
_OPENING = r"[\p{Ps}\p{Pi}¿¡]"
# Where the next word starts, within the punctuation and spaces between two words.
_NEXT_WORD = regex.compile(rf"(?<=\s)(?:{_OPENING}+\s*)*+[^\s\u200b]*+$|{_OPENING}+$|$")
_BRACKET = regex.compile(r"([(\[（［])|[)\]）］]")
_LONGEST_GAP = 40


def split_words(text: str, language: str | None, ids: Iterator[int]) -> tuple[Word, ...]:
    """Untimed words of one syllable each, which with their spaces join to `text.lstrip()`."""
    return tuple([word for _, word in placed_words(text.lstrip(), language, ids)])


def placed_words(
    text: str, language: str | None, ids: Iterator[int], cuts: Collection[int] = ()
) -> Iterator[tuple[int, Word]]:
    """Each word with its offset. No word's letters run across one of `cuts`."""
    if not text:
        return
    cores = list(_cores(text, language, cuts)) or [(0, len(text))]
    starts = [_start_between(text, end, start) for (_, end), (start, _) in pairwise(cores)]
    bracketed = _bracketed(text)
    for (core, _), (start, end) in zip(cores, pairwise([0, *starts, len(text)]), strict=True):
        typed = text[start:end].rstrip()
        space = text[start + len(typed) : end]
        yield start, Word(next(ids), (Syllable(typed),), space, backing=bool(bracketed[core]))


def _cores(text: str, language: str | None, cuts: Collection[int]) -> Iterator[tuple[int, int]]:
    """Where each word's letters start and end."""
    pattern = regex.compile(_JAPANESE_CORES if is_japanese(text, language) else _CORES)
    for start, end in pairwise([0, *sorted(cuts), len(text)]):
        for match in pattern.finditer(text, start, end):
            if match["thai"]:
                lengths = map(len, _thai_words(match[0]))
                yield from pairwise(accumulate(lengths, initial=match.start()))
            else:
                yield match.span()


def _start_between(text: str, end: int, start: int) -> int:
    if start - end <= 1 and not text[end:start].strip():
        return start
    match = _NEXT_WORD.search(text, max(end, start - _LONGEST_GAP), start)
    return match.start() if match else start


def _bracketed(text: str) -> bytearray:
    """For each character, whether a pair of brackets encloses it."""
    inside = bytearray(len(text))
    opened: list[int] = []
    pairs: list[tuple[int, int]] = []
    for match in _BRACKET.finditer(text):
        if match[1]:
            opened.append(match.start())
        elif opened:
            pairs.append((opened.pop(), match.end()))
    done = len(text)
    for start, end in reversed(pairs):
        if end <= done:
            inside[start:end] = b"\x01" * (end - start)
            done = start
    return inside


def _thai_words(run: str) -> list[str]:
    """BudouX's words, less any cut that would strand a vowel or a tone mark."""
    words: list[str] = []
    for piece in _thai_parser().parse(run):
        if words and (regex.match(r"[\p{M}ะาำฯ]", piece) or words[-1][-1] in "เแโใไ"):
            words[-1] += piece
        else:
            words.append(piece)
    return words


@cache
def _thai_parser() -> "Parser":
    import budoux

    return budoux.load_default_thai_parser()
