"""What a text says once its case, Unicode form and decoration are taken away."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize

import regex

HAN = r"\p{Han}〆"
KANA = r"\p{Hiragana}\p{Katakana}ーｰ"
# Some emoji count as letters or digits: ℹ️ and 1️⃣.
LETTER = r"[\p{L}\p{N}](?<!\p{ExtPict})(?!\ufe0f?\u20e3)"

has_letter = regex.compile(LETTER).search
has_han = regex.compile(f"[{HAN}]").search
has_kana = regex.compile(r"[\p{Hiragana}\p{Katakana}]").search
has_latin = regex.compile(r"\p{Latin}").search
has_other_script = regex.compile(r"[^\P{L}\p{Latin}\p{Common}]").search

_GRAPHEME = regex.compile(r"\X")
_INVISIBLE = regex.compile(r"[\p{Cf}\p{Variation_Selector}ـ]+")
_EMOJI = regex.compile(r"[\p{ExtPict}\p{Emoji_Modifier}\p{RI}♩-♬]+")
_ACCENTS = regex.compile(r"[\u0300-\u036f]+")
_NOT_LETTERS = regex.compile(r"[^\p{L}\p{N}\p{M}]+")
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*(?:'\p{L}+)*")
_PLAIN_MARKS = str.maketrans("’‘ʼʻ`´′‐‑“”„", "'''''''--\"\"\"")


class Spelling(NamedTuple):
    """Normalised characters, each with the offset in the typed text that it came from."""

    text: str
    offsets: tuple[int, ...]

    def sub(self, changes: Iterator[tuple[int, int, str]]) -> "Spelling":
        """With each `(start, end, text)` put in, in order."""
        text, done = "", 0
        offsets: list[int] = []
        for start, end, new in changes:
            text += self.text[done:start] + new
            offsets += self.offsets[done:start]
            offsets += [self.offsets[min(start + step, end - 1)] for step in range(len(new))]
            done = end
        return Spelling(text + self.text[done:], (*offsets, *self.offsets[done:]))


def spelling(typed: str, language: str | None = None) -> Spelling:
    """Lower case and NFKC, with plain apostrophes and no invisible characters."""
    if language in ("tr", "az"):
        typed = regex.sub("I(?!\u0307)", "ı", typed)
    if typed.isascii():
        return Spelling(typed.lower().replace("`", "'"), tuple(range(len(typed))))
    text = ""
    offsets: list[int] = []
    for match in _GRAPHEME.finditer(typed.translate(_PLAIN_MARKS)):
        grapheme = _INVISIBLE.sub("", match[0])
        if has_letter(grapheme):
            grapheme = normalize("NFKC", grapheme).lower().replace("i\u0307", "i")
        elif grapheme:
            grapheme = grapheme[0] if _EMOJI.match(grapheme) else normalize("NFKC", grapheme)[0]
            grapheme = "♪" if grapheme.isalnum() else grapheme
        text += grapheme
        offsets += [match.start()] * len(grapheme)
    return Spelling(regex.sub(r"(?<=\p{L})σ(?!\p{L}|')", "ς", text), tuple(offsets))


def tidy(text: str) -> str:
    """A row as it looks: NFKC, plain quotes, single spaces, no emoji. Case is kept."""
    if not text.isascii():
        text = _EMOJI.sub(" ", _INVISIBLE.sub("", text.translate(_PLAIN_MARKS)))
        text = normalize("NFKC", text)
    return " ".join(text.split())


def without_accents(text: str) -> str:
    return text if text.isascii() else normalize("NFC", _ACCENTS.sub("", normalize("NFD", text)))


@lru_cache(maxsize=1 << 15)
def folded(text: str) -> str:
    """Only the letters and digits, caseless and unaccented: equal for two typings of one word."""
    return _NOT_LETTERS.sub("", without_accents(tidy(text).casefold()).replace("ı", "i"))


def plain_words(text: str) -> list[str]:
    """The lower-case words between spaces and punctuation."""
    return _WORD.findall(tidy(text).lower().replace("i\u0307", "i"))
