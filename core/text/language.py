"""Which language a song, or one of its lines, is in."""

import re
from collections import Counter
from functools import cache, lru_cache

import regex

from singline.core.song.document import Song
from singline.core.text.common_words import COMMON_WORDS
from singline.core.text.letters import (
    KANA,
    has_latin,
    has_other_script,
    plain_words,
    without_accents,
)

_SCRIPT_NAMES = """zh:Han ko:Hangul th:Thai el:Greek he:Hebrew hy:Armenian ka:Georgian hi:Devanagari
    bn:Bengali pa:Gurmukhi ta:Tamil te:Telugu"""
_SCRIPTS = {pair[:2]: rf"\p{{{pair[3:]}}}" for pair in _SCRIPT_NAMES.split()} | {"ja": KANA}
_LETTERS_WORTH = {"ja": 2, "zh": 3, "ko": 3}  # a character of these says as much as several
_OTHER_SCRIPT_SHARE = 0.2  # a song with this much Korean is Korean, whatever its English hook
_FEWEST_WORDS = 4
_COMMON_SHARE = 0.17
_SAMPLE = 6000  # characters
_ROMAJI = re.compile(
    r"(?:(?:kk|ss|tt|pp)?(?:[kgnhbpmr]y|[st]?sh|t?ch|t?ts|[kgsztdnhfbpmyrwj])?[aeiouāēīōūâêîôû]"
    r"|(?:kk|ss|tt|pp)y?[aeiou]|n'?|m(?=[bp]))++"
)
_JAPANESE_WORDS = frozenset(
    "no wa ni wo o ga to mo de kimi boku watashi anata kono sono kara yo nai mada ima".split()
)
_TURKISH = regex.compile("[ğı]")  # its endings leave it few short, common words
_ROMANISED_KOREAN = regex.compile(r"eo|eu|^(?:nae|nan|neo|sarang)")


def detect_language(song: Song) -> str:
    """The ISO 639-1 code of the song's main language. Romanised Japanese is Japanese."""
    lines = list(dict.fromkeys(line.text for line in song.lines))
    step = sum(map(len, lines)) // _SAMPLE + 1
    text = " ".join(lines[::step])[: 2 * _SAMPLE]
    if language := _by_script(text):
        return language
    words = plain_words(text)
    other = [word for word in words if has_other_script(word)]
    if len(other) > _OTHER_SCRIPT_SHARE * len(words):
        words = other
    if sum(bool(_TURKISH.search(word)) for word in words) > 0.15 * len(words) and "ə" not in text:
        return "tr"
    return _romanised(words) or by_common_words(words) or _by_model(words)


@lru_cache(maxsize=4096)
def latin_language(text: str, language: str | None) -> str | None:
    """The language of a line's Latin words: the song's, unless they are plainly English."""
    if language == "en" or not has_latin(text):
        return language
    if has_other_script(text):
        return "en"
    words = plain_words(text)
    english = sum(word in COMMON_WORDS["en"] for word in words)
    if language == "ja":
        romaji = sum(bool(_ROMAJI.fullmatch(word)) for word in words)
        return "ja" if romaji >= 0.7 * len(words) and english <= len(words) / 2 else "en"
    if language == "ko":
        return "ko" if any(map(_ROMANISED_KOREAN.search, words)) and english < 2 else "en"
    if language in _SCRIPTS or language in ("ru", "uk", "bg", "ar", "fa", "ur"):
        return "en"
    own = sum(word in COMMON_WORDS.get(language or "", ()) for word in words)
    return "en" if english >= own + 2 else language


def by_common_words(words: list[str]) -> str | None:
    """The language, where its commonest words leave no doubt."""
    scores: Counter[str] = Counter()
    for word, count in Counter(words).items():
        for language in _languages_by_word().get(word, ()):
            scores[language] += min(count, 4)  # so that la-la-la is not French
    (language, best), (_, second) = [*scores.most_common(2), ("", 0), ("", 0)][:2]
    total = sum(min(count, 4) for count in Counter(words).values())
    clear = best >= _COMMON_SHARE * total and best >= 1.25 * second + 2
    return language if clear else None


def _by_script(text: str) -> str | None:
    if text.isascii():
        return None
    text = without_accents(text)
    amounts = {
        language: _LETTERS_WORTH.get(language, 1) * len(regex.findall(f"[{script}]", text))
        for language, script in _SCRIPTS.items()
    }
    if amounts["ja"] > 0.1 * amounts["zh"]:
        amounts["ja"] += amounts.pop("zh")
    language = max(amounts, key=lambda each: amounts[each])
    rest = len(regex.findall(r"[\p{Latin}\p{Cyrillic}\p{Arabic}]", text))
    enough = amounts[language] > _OTHER_SCRIPT_SHARE * (amounts[language] + rest)
    return language if enough else None


def _romanised(words: list[str]) -> str | None:
    distinct = set(words)
    long = [word for word in distinct if len(word) > 3]
    romaji = sum(bool(_ROMAJI.fullmatch(word)) for word in long)
    if romaji > 0.75 * len(long) and len(distinct & _JAPANESE_WORDS) >= 2:
        return "ja"
    korean = sum("eo" in word for word in long), sum("eu" in word for word in long)
    return "ko" if min(korean) > 0.1 * len(long) else None


def _by_model(words: list[str]) -> str:
    """The slow way: the model takes most of a second to load."""
    if len(set(words)) < _FEWEST_WORDS and "".join(words).isascii():
        return "en"
    import py3langid

    ranked = [str(code) for code, _ in py3langid.rank(" ".join(words)) if len(code) == 2]
    # On a few lines it takes Spanish for Aragonese, so a likely language with common words wins.
    familiar = (
        code
        for code in ranked[:3]
        if sum(word in COMMON_WORDS.get(code, ()) for word in words) >= _COMMON_SHARE * len(words)
    )
    return next(familiar, ranked[0])


@cache
def _languages_by_word() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for language, words in COMMON_WORDS.items():
        for word in words:
            found.setdefault(word, []).append(language)
    return found
