"""Morae, and how kanji are read."""

from collections.abc import Iterator
from functools import cache, lru_cache
from threading import Lock
from typing import Any, NamedTuple
from unicodedata import normalize

import regex

from singline.core.song.document import Syllable
from singline.core.text.letters import HAN, KANA, has_han, has_kana
from singline.core.text.numbers import number_words

_SMALL = "ぁぃぅぇぉゃゅょゎっァィゥェォャュョヮッｧ-ｰー"
MORA = rf"(?=\p{{L}})[{KANA}](?:[{_SMALL}\u3099-\u309cﾞﾟ]|[〜～~]++[{_SMALL}])*+"
_KANJI = rf"(?:[{HAN}]\p{{M}}*+)"
KANJI_RUN = rf"(?:\d++(?={_KANJI}))?{_KANJI}(?:[ヶヵ]?{_KANJI})*+"

_TO_HIRAGANA = {code: code - 0x60 for code in [*range(0x30A1, 0x30F7), 0x30FD, 0x30FE]}
_TO_KATAKANA = {small: large for large, small in _TO_HIRAGANA.items()}
# The dictionary prefers formal readings that songs seldom use.
_AS_SUNG = {"私": "わたし", "明日": "あした", "日本": "にほん", "貴方": "あなた", "身体": "からだ"}
_PARTICLES = {"は": "わ", "へ": "え"}
_LONGEST_PARSE = 2000
_TAGGING = Lock()


class Reading(NamedTuple):
    start: int
    end: int
    kana: str


def is_japanese(text: str, language: str | None) -> bool:
    return language == "ja" or bool(has_kana(text))


def hiragana(text: str) -> str:
    return text.translate(_TO_HIRAGANA)


def katakana(text: str) -> str:
    return text.translate(_TO_KATAKANA)


def morae(kana: str) -> list[str]:
    return regex.findall(MORA, kana)


def read_as(text: str, kana: str) -> tuple[Syllable, ...]:
    """A syllable for each mora. The first holds the text, and the others continue it."""
    first, *rest = morae(kana) or [kana]
    return (Syllable(text, reading=first), *[Syllable("", reading=mora) for mora in rest])


@lru_cache(maxsize=4096)
def readings(text: str) -> tuple[Reading, ...]:
    """In order: each group of kanji, and each particle that does not sound as it is written."""
    found = [
        Reading(offset + start, offset + end, kana)
        for offset in range(0, len(text), _LONGEST_PARSE)
        for start, end, kana in _parsed(text[offset : offset + _LONGEST_PARSE])
    ]
    counted = [
        Reading(run.start(), run.end(), _counted(run[0]))
        for run in regex.finditer(KANJI_RUN, text)
        if run[0][0].isdigit()
    ]
    covered = {index for start, end, _ in counted for index in range(start, end)}
    return tuple(sorted([*counted, *[each for each in found if each.start not in covered]]))


def in_kana(text: str) -> str:
    """The text with its kanji spelled out. One that the dictionary lacks is left."""
    pieces, done = [], 0
    for start, end, kana in readings(text):
        pieces += [text[done:start], kana]
        done = end
    return "".join([*pieces, text[done:]])


def _counted(run: str) -> str:
    """A number and its counter, which are read together: 2人 is ふたり."""
    return in_kana(regex.sub(r"\d+", lambda digits: number_words(digits[0], "ja"), run))


def _parsed(text: str) -> Iterator[Reading]:
    # MeCab stops at a NUL and takes only valid UTF-8.
    text = "".join([_as_tagged(character) for character in text])
    with _TAGGING:
        tokens = [(each.surface, each.feature.kana, each.feature.pos1) for each in _tagger()(text)]
    end = 0
    for surface, kana, part_of_speech in tokens:
        start = text.index(surface, end)
        end = start + len(surface)
        if surface in _PARTICLES and part_of_speech == "助詞":
            yield Reading(start, end, _PARTICLES[surface])
        elif kana and has_han(surface):
            yield from _over_kanji(surface, _AS_SUNG.get(surface) or hiragana(kana), start)


def _as_tagged(character: str) -> str:
    if not character.isprintable():
        return " "
    return normalize("NFKC", character)[0] if character.isalpha() else character


def _over_kanji(surface: str, kana: str, offset: int) -> Iterator[Reading]:
    """Share a word's reading among its kanji, by matching the kana that it is written with."""
    runs = list(regex.finditer(KANJI_RUN, surface))
    written = [regex.escape(hiragana(piece)) for piece in regex.split(KANJI_RUN, surface)]
    if match := regex.fullmatch("(.+?)".join(written), kana):
        for run, reading in zip(runs, match.groups(), strict=True):
            yield Reading(offset + run.start(), offset + run.end(), reading)
    elif len(runs) == 1:
        yield Reading(offset + runs[0].start(), offset + runs[0].end(), kana)


@cache
def _tagger() -> Any:
    import fugashi

    return fugashi.Tagger()
