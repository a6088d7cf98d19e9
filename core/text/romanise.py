"""Any script in Latin letters, by sound, for a model that knows no others."""

from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise
from unicodedata import name

import regex
from anyascii import anyascii

from singline.core.text import abjads, thai
from singline.core.text.japanese import hiragana
from singline.core.text.letters import HAN, KANA, without_accents

_KANA_SOUNDS = {"ぢ": "ji", "づ": "zu", "を": "wo", "ん": "n", "ゔ": "vu"}
_SMALL_KANA = dict(zip("ぁぃぅぇぉゎゃゅょ", "a i u e o wa ya yu yo".split(), strict=True))

_INITIALS = "g kk n d tt r m b pp s ss  j jj ch k t p h".split(" ")
_MEDIALS = "a ae ya yae eo e yeo ye o wa wae oe yo u wo we wi yu eu ui i".split()
# A final consonant's sound, and what it leaves and passes on when a vowel follows.
_FINALS = """:: k::g k::kk k:k:s n::n n:n:j n::n t::d l::r k:l:g m:l:m l:l:b l:l:s l:l:t p:l:p l::r
    m::m p::b p:p:s t::s t::ss ng:ng: t::j t::ch k::k t::t p::p t::""".split()
_NASALS = {"k": "ng", "t": "n", "p": "m"}

_GREEK = {
    "ου": "u",
    "αι": "e",
    "ει": "i",
    "οι": "i",
    "αυ": "av",
    "ευ": "ev",
    "μπ": "b",
    "ντ": "d",
    "γκ": "g",
    "γγ": "ng",
    "η": "i",
    "υ": "i",
    "β": "v",
    "φ": "f",
    "χ": "h",
    "ω": "o",
}
_CYRILLIC = {"е": "e", "ё": "yo", "й": "y", "ы": "i", "ь": "", "ъ": "", "х": "h", "щ": "sh"}
_CYRILLIC_BY_LANGUAGE = {"uk": {"г": "h"}, "be": {"г": "h"}, "bg": {"ъ": "a", "щ": "sht"}}


@lru_cache(maxsize=4096)
def sounds(text: str, language: str | None) -> tuple[str, ...]:
    """For each character of normalised text, its sound among its neighbours. Some have none."""
    found = [anyascii(character).lower() for character in text]
    for run in regex.finditer(_RUN, text):
        found[run.start() : run.end()] = _SCRIPTS[run.lastgroup or ""][1](run[0], language)
    return tuple(found)


def _kana(run: str, language: str | None) -> list[str]:
    run = hiragana(run)
    found: list[str] = []
    last = 0  # the latest character that has a sound
    for index, kana in enumerate(run):
        before = found[last] if found else ""
        if kana in _SMALL_KANA and before[:-1]:
            glide = _SMALL_KANA[kana]
            found[last] = before[:-1] + (glide[-1] if before[:-1] in ("sh", "ch", "j") else glide)
            sound = ""
        elif kana in "ぃぇぉ" and before == "u":
            found[last], sound = "w", _SMALL_KANA[kana]
        elif kana in "ーゝゞ":
            sound = before[-1:] if kana == "ー" else before
        else:
            sound = "" if kana == "っ" else _KANA_SOUNDS.get(kana) or anyascii(kana).lower()
        found.append(sound)
        last = index if sound else last
    for index, (kana, following) in enumerate(zip(run, found[1:], strict=False)):
        if kana == "っ" and following[:1] not in "aeiou":
            found[index] = following[0].replace("c", "t")
    return found


def _hangul(run: str, language: str | None) -> list[str]:
    """Revised Romanization, with the sound changes between blocks."""
    codes = [ord(block) - 0xAC00 for block in run]
    blocks = [
        [_INITIALS[code // 588], _MEDIALS[code // 28 % 21], *_FINALS[code % 28].split(":")]
        for code in codes
    ]
    for block, following in pairwise(blocks):
        final, left, passed = block[2:]
        if not following[0]:
            softened = {"d": "j", "t": "ch"}.get(passed) if following[1] == "i" else None
            block[2], following[0] = left, softened or passed
        elif following[0] in "nr" and final + following[0] in ("lr", "ln", "nr"):
            block[2] = following[0] = "l"
        elif following[0] in "nmr" and final:
            block[2], following[0] = _NASALS.get(final, final), following[0].replace("r", "n")
    return ["".join(block[:3]) for block in blocks]


def _pinyin(run: str, language: str | None) -> list[str]:
    from pypinyin import lazy_pinyin

    found = lazy_pinyin(run, errors="ignore")
    if len(found) != len(run):  # it lacks one of them
        return [anyascii(character).lower() for character in run]
    return [sound.replace("v", "u") for sound in found]


def _greek(run: str, language: str | None) -> list[str]:
    bare = "".join([each if each in "ϊϋΐΰ" else without_accents(each)[:1] or "'" for each in run])
    found: list[str] = []
    while len(found) < len(run):
        letter, pair = bare[len(found)], bare[len(found) : len(found) + 2]
        if len(pair) == 2 and pair in _GREEK:
            found += [_GREEK[pair], ""]
        else:
            found.append(_GREEK.get(without_accents(letter)) or anyascii(letter).lower())
    return found


def _cyrillic(run: str, language: str | None) -> list[str]:
    table = _CYRILLIC | _CYRILLIC_BY_LANGUAGE.get(language or "", {})
    found = [table.get(letter, anyascii(letter).lower()) for letter in run]
    if language in ("ru", "be"):
        for iotated in regex.finditer("(?<=^|[аеёиоуыэюяьъ])е", run):
            found[iotated.start()] = "ye"
    return found


def _abugida(run: str, language: str | None) -> list[str]:
    """A consonant with no vowel sign carries an a, which the northern languages drop at the end."""
    names = [name(character, "") for character in run]
    found = [anyascii(character).lower() for character in run]
    last = "VIRAMA" if len(run) > 1 and run < "\u0b00" else ""
    for index, following in enumerate([*names[1:], last]):
        bare = not regex.search("VOWEL SIGN|VIRAMA|NUKTA", following)
        consonant = regex.search("LETTER|NUKTA", names[index]) and found[index][-1:] not in "aeiou"
        found[index] += "a" if bare and consonant else ""
    return found


_SCRIPTS: dict[str, tuple[str, Callable[[str, str | None], list[str]]]] = {
    "kana": (KANA, _kana),
    "hangul": ("가-힣", _hangul),
    "han": (HAN, _pinyin),
    "greek": (r"\p{Greek}", _greek),
    "cyrillic": (r"\p{Cyrillic}", _cyrillic),
    "abugida": (r"\u0900-\u0963\u0971-\u0d7f", _abugida),
    "abjad": (abjads.LETTERS, lambda run, language: abjads.sounds(run)),
    "thai": (thai.LETTERS, lambda run, language: thai.sounds(run)),
}
_RUN = "|".join(f"(?P<{key}>[{each}]+)" for key, (each, _) in _SCRIPTS.items())
