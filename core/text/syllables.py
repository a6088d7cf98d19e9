"""Words cut into syllables by their sound."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

import regex
from msgspec.structs import replace

from singline.core.song.document import Line, Song, Syllable, Word, is_charted
from singline.core.text import abjads, japanese, thai
from singline.core.text.language import detect_language, latin_language
from singline.core.text.letters import HAN, KANA, has_han
from singline.core.text.stylised import unstylised
from singline.core.text.syllable_rules import syllable_starts

_ABUGIDAS = r"\u0900-\u0d7f"
_RUN = regex.compile(
    rf"(?P<block>{japanese.MORA}|[{HAN}가-힣])|(?P<thai>[{thai.LETTERS}]+)"
    rf"|(?P<abjad>[{abjads.LETTERS}]+)|(?P<abugida>[{_ABUGIDAS}]+)"
    rf"|(?:(?![{HAN}{KANA}가-힣])\p{{L}}\p{{M}}*(?:'(?=\p{{L}}))?)+"
)
_INITIALS = regex.compile(
    r"(?!h?m+h?$|s+h+$|br+$|gr+$|ps+t$|pf+t?$|[md]rs?$|st$|ts?k$|z+$|n+$)[b-xz]{2,4}"
)
_SIGH = regex.compile(r"\W*([aeiou])\1+h+\W*")  # "ooh" is one note, even where "oo" is two
_OPENING = regex.compile(r"(?r)[\p{Ps}\p{Pi}¿¡]*$")
_LONGEST_WORD = 100


def syllabify(song: Song) -> Song:
    """Split each word that is still whole. Splits that a person or a file made are kept."""
    language = song.language or detect_language(song)
    return song.map_lines(lambda line: syllabify_line(line, language))


def syllabify_line(line: Line, language: str | None) -> Line:
    text = line.text
    latin = latin_language(text, language)
    kanji = has_han(text) and japanese.is_japanese(text, language)
    readings = {each.start: each for each in japanese.readings(text)} if kanji else {}
    words, offset = [], 0
    for word in line.words:
        if _is_whole(word):
            syllables = tuple(_parts(word.text, offset, readings, latin, language))
            if len(syllables) > 1 or syllables[0].reading:
                word = replace(word, syllables=syllables).timed(word.start, word.end)
        words.append(word)
        offset += len(word.text) + len(word.space)
    return line if tuple(words) == line.words else replace(line, words=tuple(words))


@lru_cache(maxsize=1 << 15)
def split_text(typed: str, latin: str | None, language: str | None) -> tuple[str, ...]:
    """The syllables of one word, which join to it. `latin` is the language of Latin letters."""
    word = unstylised(typed, latin)
    if len(typed) > _LONGEST_WORD or any(map(str.isdigit, word.text)) or _SIGH.fullmatch(word.text):
        return (typed,)
    starts = [word.offsets[start] for start in _starts(word.text, latin, language)]
    cuts = sorted({0, len(typed), *[_with_opening_marks(typed, start) for start in starts[1:]]})
    return tuple([typed[start:end] for start, end in pairwise(cuts)]) or (typed,)


def _is_whole(word: Word) -> bool:
    only, *others = word.syllables
    return not (others or word.split_by_person or is_charted(only.notes) or only.reading)


def _parts(
    typed: str,
    offset: int,
    readings: dict[int, japanese.Reading],
    latin: str | None,
    language: str | None,
) -> Iterator[Syllable]:
    """A word's syllables. `readings` are its line's, in which it stands at `offset`."""
    if not readings or not has_han(typed):
        yield from map(Syllable, split_text(typed, latin, language))
        return
    kana: dict[int, str] = {}  # by where each piece starts; empty unless it is kanji
    index = 0
    while index < len(typed):
        reading = readings.get(offset + index)
        if reading and has_han(typed[index : reading.end - offset]):
            kana[index], index = reading.kana, reading.end - offset
        elif run := _RUN.match(typed, index):
            kana[index], index = "", run.end()
        else:
            index += 1
    cuts = [0, *list(kana)[1:], len(typed)]
    for (start, end), reading_kana in zip(pairwise(cuts), kana.values() or [""], strict=True):
        piece = typed[start:end]
        yield from japanese.read_as(piece, reading_kana) if reading_kana else [Syllable(piece)]


def _starts(text: str, latin: str | None, language: str | None) -> Iterator[int]:
    """A run with no vowel, as in `b-b-baby`, joins the syllable after it."""
    waiting = None
    for run in _RUN.finditer(text):
        starts = _starts_in_run(run, latin, language)
        if not starts and latin == "en" and _is_initials(run, text):
            starts = list(range(len(run[0])))
        if starts:
            yield run.start() if waiting is None else waiting
            yield from (run.start() + start for start in starts[1:])
            waiting = None
        elif waiting is None:
            waiting = run.start()


def _starts_in_run(run: regex.Match[str], latin: str | None, language: str | None) -> list[int]:
    match run.lastgroup:
        case "block":
            return [0]
        case "thai":
            return thai.syllable_starts(run[0])
        case "abjad":
            return abjads.syllable_starts(run[0])
        case "abugida":
            return _aksharas(run[0])
    return syllable_starts(run[0], latin if run[0] < "\u0370" else language)


def _aksharas(run: str) -> list[int]:
    """A consonant cluster with its vowel. A bare last consonant closes the syllable before it."""
    starts = [match.start() for match in regex.finditer(r"\X", run)]
    closes = len(starts) > 1 and regex.search(r"[क-हক-হਕ-ਹક-હ]$|\p{ccc=9}$", run)
    return starts[:-1] if closes else starts


def _is_initials(run: regex.Match[str], text: str) -> bool:
    """Letters that are sung by name: TV, or L.A."""
    return bool(_INITIALS.fullmatch(run[0])) or (len(run[0]) == 1 and "." in text.rstrip("."))


def _with_opening_marks(typed: str, start: int) -> int:
    match = _OPENING.search(typed, 0, start)
    return match.start() if match else start
