"""The one spelling in which a corpus keeps its text, and in which transcripts are compared."""

from itertools import count
from unicodedata import normalize

import regex
from rapidfuzz.distance import Levenshtein

from singline.core.text.letters import spelling
from singline.core.text.numbers import spelled_numbers
from singline.core.text.words import split_words

_NOT_SUNG = regex.compile(r"(?:(?!(?<=[\p{L}\p{M}])'\p{L})[^\p{L}\p{N}\p{M}]\p{M}*)+|^\p{M}+")
_GREEK_LETTER = regex.compile(r"\p{Greek}\p{M}*")
_FINAL_SIGMA = regex.compile(r"(?<=\p{L}\p{M}*)σ(?![\p{L}\p{M}])")
_GREEK_ELISION = regex.compile(r"(?<=\p{Greek})'")
# Every polytonic accent is today's one accent; breathings and the iota below are not written.
_MONOTONIC = str.maketrans("\u0300\u0342", "\u0301\u0301", "\u0313\u0314\u0345\u0304\u0306")


def normalised(text: str, language: str) -> str:
    """Lower case, numbers in words, and no punctuation but apostrophes inside words."""
    spelled = spelling(text, language)
    text = spelled.sub(iter(spelled_numbers(spelled.text, language))).text.lower()
    text = _NOT_SUNG.sub(" ", _GREEK_ELISION.sub(" ", text))
    text = _GREEK_LETTER.sub(lambda letter: normalize("NFD", letter[0]).translate(_MONOTONIC), text)
    return normalize("NFC", _FINAL_SIGMA.sub("ς", text.replace("ς", "σ"))).strip()


def compared_words(text: str, language: str) -> list[str]:
    """Without apostrophes. Scripts that have no spaces are cut as the aligner cuts them."""
    plain = normalised(text, language).replace("'", "")
    return [word.text for word in split_words(plain, language, count())]


def word_error_rate(truth: str, heard: str, language: str) -> float:
    """For one text; `mistakes` pools many."""
    true, found = compared_words(truth, language), compared_words(heard, language)
    return Levenshtein.distance(true, found) / max(len(true), 1)
