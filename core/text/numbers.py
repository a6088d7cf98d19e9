"""Digits and signs, spelled out as they are sung."""

from functools import cache
from typing import TYPE_CHECKING

import regex

if TYPE_CHECKING:
    from unicode_rbnf import RbnfEngine

_AND = dict(
    pair.split(":")
    for pair in """en:and es:y fr:et de:und it:e pt:e nl:en sv:och da:og no:og fi:ja et:ja pl:i cs:a
    sk:a hr:i sl:in bs:i hu:és ro:și lt:ir lv:un tr:ve ca:i id:dan ms:dan tl:at vi:và mt:u ru:и uk:і
    bg:и sr:и el:και he:ו ar:و fa:و ja:アンド ko:앤 zh:和 th:และ""".split()
)
_PERCENT = dict(
    pair.split(":")
    for pair in """en:percent es:por-ciento fr:pour-cent de:prozent it:per-cento pt:por-cento
    nl:procent sv:procent da:procent pl:procent ru:процентов ja:パーセント ko:퍼센트""".split()
)
_MONEY = {"$": "dollars", "€": "euros", "£": "pounds"}
_ORDINAL_ENDINGS = {
    "en": "st|nd|rd|th",
    "fr": "ère|er|re|i?[èe]me|e",
    "es": "o|a|ro|do|to",
    "pt": "o|a",
    "it": "o|a",
    "nl": "ste|de|e",
}
_ENGINE_NAMES = {"tl": "fil", "nb": "no"}
_LONGEST_NUMBER = 12  # digits; a longer one is read out digit by digit
_NUMBER = r"(?P<money>[$€£])?(?P<digits>\d{1,3}(?:[,.]\d{3})++(?!\d)|\d+)"


def spelled_numbers(text: str, language: str) -> list[tuple[int, int, str]]:
    """`(start, end, words)` for each number and each sign that stands for a word."""
    return [
        (match.start(), match.end(), f" {_spelled(match, language)} ")
        for match in _pattern(language).finditer(text)
    ]


def number_words(digits: str, language: str, rules: str = "spellout-numbering") -> str:
    if len(digits) > _LONGEST_NUMBER or (len(digits) > 1 and int(digits[0]) == 0):
        return " ".join([number_words(digit, language) for digit in digits])
    engine = _engine(language)
    names = [rules, f"{rules}-masculine", "spellout-numbering"]
    name = next(name for name in names if name in engine.rulesets)
    return engine.format_number(int(digits), ruleset_names=[name]).text


def _spelled(match: regex.Match[str], language: str) -> str:
    if not match["digits"]:
        return _AND.get(language, "and")
    digits = regex.sub(r"[,.]", "", match["digits"])
    rules = "spellout-numbering"
    if match["ordinal"]:
        feminine = match["ordinal"] in ("a", "ère", "re")
        if (language, digits) == ("fr", "1"):  # the rules give the form that ends 21st
            return "première" if feminine else "premier"
        rules = "spellout-ordinal-feminine" if feminine else "spellout-ordinal"
    elif len(match["digits"]) == 4 and "1100" <= digits < "2100" and not match["money"]:
        rules = "spellout-numbering-year"
    words = number_words(digits, language, rules)
    if match["plural"]:
        words = regex.sub("y$", "ie", words) + "s"
    if match["percent"]:
        words += " " + _PERCENT.get(language, "percent")
    if money := match["money"] or match["money_after"]:
        words += " " + _MONEY[money].removesuffix("s" if digits == "1" else "")
    return words


@cache
def _pattern(language: str) -> regex.Pattern[str]:
    ordinal = _ORDINAL_ENDINGS.get(language, "(?!)")
    plural = "'?s" if language == "en" else "(?!)"
    ending = rf"(?:(?P<ordinal>{ordinal})|(?P<plural>{plural}))(?!\p{{L}})"
    unit = r" ?(?:(?P<percent>%)|(?P<money_after>[$€£]))"
    return regex.compile(rf"{_NUMBER}(?:{ending}|{unit})?|&|^\+$")


@cache
def _engine(language: str) -> "RbnfEngine":
    from unicode_rbnf import RbnfEngine

    name = _ENGINE_NAMES.get(language, language)
    return RbnfEngine.for_language(name if name in RbnfEngine.get_supported_languages() else "en")
