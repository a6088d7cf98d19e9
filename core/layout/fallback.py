"""Which font draws each letter, where the chosen one lacks some."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

import regex

from singline.core.layout.fonts import Font, bundled_fonts, find_font, installed_fonts, mismatch

_ONE_SCRIPT = {"HIRAGANA": "CJK", "KATAKANA": "CJK", "KATAKANA-HIRAGANA": "CJK"}
_PICTOGRAPH = regex.compile(r"[\p{So}\p{ExtPict}\p{Emoji_Modifier}\u20e3]")
_CONTROLS = regex.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_NO_WIDTH = "\u2060"
_REGIONS = {"ja": " JP", "ko": " KR", "zh": " SC"}  # as pan-CJK families name their variants


class Typefaces:
    """The fonts for one song. Each script gets one font if it can, so that words look whole."""

    def __init__(self, text: str, family: str, bold: bool, language: str | None) -> None:
        chosen = find_font(family, bold)
        self.found = chosen is not None
        self.main = chosen or bundled_fonts()[0]
        self._bold, self._region = bold, _REGIONS.get(language or "", "")
        self._fonts: dict[str, Font] = {}
        scripts: dict[str, list[str]] = defaultdict(list)
        for letter in sorted(set(text)):
            if not _invisible(letter):
                scripts[_script(letter)].append(letter)
        self.missing = self.omitted = ""  # what no font has: letters, and emoji and the like
        for letters in scripts.values():
            shared = self._having(letters)
            for letter in letters:
                if font := shared or self._having([letter]):
                    self._fonts[letter] = font
                elif _PICTOGRAPH.match(letter):
                    self.omitted += letter
                else:
                    self.missing += letter
        self._blanks = dict.fromkeys(map(ord, self.omitted), _NO_WIDTH)
        self._one_font = set(self._fonts.values()) <= {self.main}

    def shown(self, text: str) -> str:
        """The text as it is drawn, with each character in its place."""
        return _CONTROLS.sub(" ", text).translate(self._blanks)

    def fonts(self, text: str) -> list[Font]:
        """A font for each letter. Spaces, marks and punctuation stay in the one before them."""
        if self._one_font:
            return [self.main] * len(text)
        found: list[Font] = []
        for letter in text:
            if found and not letter.isalpha() and (_invisible(letter) or found[-1].has(letter)):
                found.append(found[-1])
            else:
                found.append(self._fonts.get(letter, self.main))
        return found

    def _having(self, letters: list[str]) -> Font | None:
        return next((font for font in self._candidates() if all(map(font.has, letters))), None)

    def _candidates(self) -> Iterator[Font]:
        yield self.main
        yield from bundled_fonts()
        yield from self._installed

    @cached_property
    def _installed(self) -> list[Font]:
        return sorted(installed_fonts(), key=self._unlikeness)

    def _unlikeness(self, font: Font) -> tuple[object, ...]:
        plain = not any(word in font.family for word in ("Serif", "Mono"))
        return not plain, mismatch(font, self._bold), self._region not in font.family


def _invisible(letter: str) -> bool:
    return unicodedata.category(letter) in ("Cf", "Cc") or "\ufe00" <= letter <= "\ufe0f"


def _script(letter: str) -> str:
    if not letter.isalpha():
        return letter
    name = unicodedata.name(letter, "").partition(" ")[0]
    return _ONE_SCRIPT.get(name, name)
