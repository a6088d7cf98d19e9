"""Text fitted to the characters that a model knows, without leaving its script."""

from collections.abc import Iterator
from functools import lru_cache
from unicodedata import category, normalize

from anyascii import anyascii

from singline.core.text.japanese import hiragana, katakana
from singline.core.text.letters import has_latin, without_accents

_NEAREST = {
    "ς": "σ",
    "ё": "е",
    "ґ": "г",
    "ъ": "ь",
    "'": "",
    "ー": "",
    "ł": "w",
    "ñ": "ny",
    "ç": "s",
    **dict.fromkeys("šşșś", "sh"),
    **dict.fromkeys("čć", "ch"),
    **dict.fromkeys("žżź", "zh"),
    **dict.fromkeys("țţ", "ts"),
}
# A model that lacks one of these letters has not learnt the language, and would misread c and ç.
_TURKIC = {"ş": "sh", "ç": "ch", "c": "j", "ğ": "", "ı": "i"}


@lru_cache(maxsize=1 << 15)
def in_alphabet(text: str, language: str | None, alphabet: frozenset[str]) -> str | None:
    """Normalised text in the nearest characters that `alphabet` has, or None if it has none."""
    if language in ("tr", "az") and not alphabet.issuperset(_TURKIC):
        text = "".join([_TURKIC.get(character, character) for character in text])
    fitted = []
    for character in text:
        choices = (each for each in _choices(character) if alphabet.issuperset(each))
        choice = " " if character == " " else next(choices, None)
        if choice is None:
            return None
        fitted.append(choice)
    # Nothing left may mean that the syllable is only a mark, such as ー, which has a sound.
    return "".join(fitted) if any(fitted) or text.isascii() or has_latin(text) else None


def _choices(character: str) -> Iterator[str]:
    if "가" <= character <= "힣":
        yield normalize("NFD", character)
    yield character
    yield _NEAREST.get(character, character)
    yield hiragana(character)
    yield katakana(character)
    yield without_accents(character)
    if has_latin(character):
        yield anyascii(character).lower()
    if category(character).startswith("M"):
        yield ""
