"""Chords, furigana and directions that are typed inside a line but not sung."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import regex
from msgspec.structs import replace

from singline.core.song.document import Word
from singline.core.text import japanese, labels
from singline.core.text.chords import CHORD
from singline.core.text.letters import HAN, KANA, has_letter, tidy
from singline.core.text.words import placed_words

_READING = rf"(?P<reading>[{KANA}\u3099\u309a]{{1,30}})"
_MARKUP = (
    rf"[｜|](?P<base>[^｜|《》\s]{{1,20}})《{_READING}》|\{{(?P<base>[^{{}}|\s]{{1,20}})\|{_READING}\}}"
    rf"|(?P<base>[{HAN}]{{1,20}}+)(?:《{_READING}》|(?P<doubtful>[(（\[【]){_READING}[)）\]】])"
    rf"|(?P<chord>\[{CHORD}\]|\{{{CHORD}\}})|\[(?P<note>[^\[\]]{{1,40}})\]|[(*](?P<aside>[^()*]{{2,40}})[)*]"
    r"|(?P<html></?(?:br|p|i|b|em|strong) ?/?>)"
)
_MAY_HOLD_MARKUP = regex.compile(r"[\[({<*（《【]").search
_MORAE_PER_KANJI = 5


class _Mark(NamedTuple):
    start: int
    end: int
    base: str = ""  # what of it is sung
    reading: str = ""


def marked_up_words(body: str, language: str | None, ids: Iterator[int]) -> tuple[Word, ...]:
    """The words of a row's sung part, whose `typed` forms and spaces join to it."""
    marks = list(_marks(body)) if _MAY_HOLD_MARKUP(body) else []
    text, sources, readings = _without(body, marks)
    if not marks or not has_letter(text):
        return tuple([word for _, word in placed_words(body, language, ids)])
    cuts = {edge for start, (end, _) in readings.items() for edge in (start, end)}
    placed = _one_word_per_reading(list(placed_words(text, language, ids, cuts)), readings)
    edges = [0, *[sources[start - 1] + 1 for start, _ in placed[1:]], len(body)]
    ends = [mark.end for mark in marks if mark.reading]
    for index, edge in enumerate(edges[1:-1], 1):  # furigana stay with the word before
        following = bisect_right(ends, edge)
        if following < len(ends) and ends[following] <= sources[placed[index][0]]:
            edges[index] = ends[following]
    return tuple(
        _as_typed(word, body[start:end])
        for (_, word), (start, end) in zip(placed, pairwise(edges), strict=True)
    )


def has_furigana(typed: str) -> bool:
    return any(mark.reading for mark in _marks(typed))


def _marks(body: str) -> Iterator[_Mark]:
    for match in regex.finditer(_MARKUP, body):
        if match["reading"]:
            yield from _furigana(match)
        elif match["chord"] or match["html"] or _is_note(match["note"], match["aside"]):
            yield _Mark(*match.span())


def _furigana(match: regex.Match[str]) -> Iterator[_Mark]:
    """Kana in brackets after kanji are their reading, unless they sound like a backing vocal."""
    base, reading = match["base"], tidy(match["reading"])
    morae = japanese.morae(reading)
    chanted = len(morae) > 2 and len(set(morae)) == 1
    if match["doubtful"] and (chanted or len(morae) > _MORAE_PER_KANJI * len(base)):
        return
    start = match.start()
    if start == match.start("base") and len(morae) < len(base):  # it is for the last kanji only
        base = base[-((len(morae) + 1) // 2 or 1) :]
        start = match.end("base") - len(base)
    yield _Mark(start, match.end(), base, reading)


def _is_note(square: str | None, other: str | None) -> bool:
    text = tidy(square or other or "")
    section = labels.section_named(text.partition(":")[0])
    named = section is not None and (bool(square) or not section.everyday)
    repeat = labels.repeat_mark(text)
    return (
        named or text == "?" or labels.is_direction(text) or (repeat is not None and not repeat[0])
    )


def _without(body: str, marks: list[_Mark]) -> tuple[str, list[int], dict[int, tuple[int, str]]]:
    """The sung text, each character's offset in `body`, and readings by where they start."""
    sources: list[int] = []
    readings: dict[int, tuple[int, str]] = {}
    done = 0
    for mark in marks:
        sources += range(done, mark.start)
        done = mark.end
        if mark.base:
            readings[len(sources)] = len(sources) + len(mark.base), mark.reading
            start = body.index(mark.base, mark.start)
            sources += range(start, start + len(mark.base))
        elif not sources or body[sources[-1]].isspace():
            while body[done : done + 1].isspace():
                done += 1
    sources += range(done, len(body))
    return "".join([body[source] for source in sources]).rstrip(), sources, readings


def _one_word_per_reading(
    placed: list[tuple[int, Word]], readings: dict[int, tuple[int, str]]
) -> list[tuple[int, Word]]:
    joined: list[tuple[int, Word]] = []
    until, reading = 0, ""
    for start, word in placed:
        text = word.text
        if start < until:
            start, first = joined.pop()
            text = first.text + text
        else:
            inside = (readings.get(offset) for offset in range(start, start + len(text)))
            until, reading = next(filter(None, inside), (0, ""))
        read = replace(word, syllables=japanese.read_as(text, reading)) if reading else word
        joined.append((start, read))
    return joined


def _as_typed(word: Word, typed: str) -> Word:
    if typed == word.text + word.space:
        return word
    bare = typed.rstrip()
    return replace(word, typed=bare, space=typed[len(bare) :])
