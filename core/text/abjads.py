"""Arabic and Hebrew, whose short vowels are seldom written and so have to be guessed."""

from itertools import pairwise

import regex

LETTERS = r"\u05b0-\u05bd\u05c1\u05c2\u05d0-\u05ea\u0621-\u065f\u0670-\u06d3"

_SOUNDS = dict(
    pair.split(":")
    for pair in """א: ב:v ג:g ד:d ה:h ו:v ז:z ח:h ט:t י:y כ:h ך:h ל:l מ:m ם:m נ:n ן:n ס:s ע: פ:f ף:f
    צ:ts ץ:ts ק:k ר:r ש:sh ת:t ء: ب:b ت:t ث:th ج:j ح:h خ:kh د:d ذ:z ر:r ز:z س:s ش:sh ص:s ض:d
    ط:t ظ:z ع: غ:gh ف:f ق:k ك:k ل:l م:m ن:n ه:h و:w ي:y ئ: ؤ: أ: إ: پ:p چ:ch ژ:zh ک:k
    گ:g ی:y ٹ:t ڈ:d ڑ:r ں:n ھ:h ہ:h""".split()
)
_HARD = {"ב": "b", "כ": "k", "פ": "p"}  # at the start of a word, or with a dot inside
_ALWAYS_VOWELS = {"ا": "a", "آ": "a", "ٱ": "a", "ى": "a", "ة": "a", "ے": "e"}
_LONG_VOWELS = {"ו": "o", "י": "i", "و": "u", "ي": "i", "ی": "i"}
_POINTS = {
    **dict.fromkeys("\u05b2\u05b7\u05b8\u064e\u0670", "a"),
    **dict.fromkeys("\u05b1\u05b5\u05b6", "e"),
    **dict.fromkeys("\u05b4\u0650", "i"),
    **dict.fromkeys("\u05b3\u05b9\u05ba", "o"),
    **dict.fromkeys("\u05bb\u064f", "u"),
    "\u064b": "an",
    "\u064c": "un",
    "\u064d": "in",
    "\u05b0": "",
    "\u0652": "",
}
_DOT = "\u05bc"
_SIN_DOT = "\u05c2"


class _Letter:
    def __init__(self, offset: int, typed: str) -> None:
        self.offset = offset
        self.base, self.marks = typed[0], typed[1:]
        self.consonant: str | None = _SOUNDS.get(self.base, "")  # None if it stands for a vowel
        points = [_POINTS[mark] for mark in self.marks if mark in _POINTS]
        self.vowel = points[0] if points else None


def sounds(word: str) -> list[str]:
    """For each character, its sound with the vowel that follows it."""
    found = [""] * len(word)
    for letter in _read(word):
        found[letter.offset] = (letter.consonant or "") + (letter.vowel or "")
    return found


def syllable_starts(word: str) -> list[int]:
    letters = _read(word)
    starts = [
        before.offset if letter.consonant is None and before and not before.vowel else letter.offset
        for before, letter in zip([None, *letters], letters, strict=False)
        if letter.vowel
    ]
    return [0, *starts[1:]]


def _read(word: str) -> list[_Letter]:
    letters = [_Letter(each.start(), each[0]) for each in regex.finditer(r"\P{M}\p{M}*", word)]
    for index in range(len(letters)):
        _read_letter(letters, index)
    for index, (letter, following) in enumerate(pairwise(letters)):
        if letter.consonant is None or letter.vowel is not None or following.consonant is None:
            continue
        # A consonant can close the syllable before it, unless that leaves the next with no vowel.
        closes = index > 0 and letters[index - 1].vowel and index + 2 < len(letters)
        letter.vowel = "" if closes and letter.consonant else "i" if letter.base == "إ" else "a"
    if len(letters) == 1 and not letters[0].vowel:
        letters[0].vowel = "a"
    return letters


def _read_letter(letters: list[_Letter], index: int) -> None:
    letter = letters[index]
    before = letters[index - 1] if index else None
    following = letters[index + 1].base if index + 1 < len(letters) else ""
    vowel = None
    if letter.base in _ALWAYS_VOWELS:
        vowel = _ALWAYS_VOWELS[letter.base]
    elif letter.base in "אהע" and before and not following and not letter.marks:
        vowel = "a"
    elif letter.base in _LONG_VOWELS and before and following not in _ALWAYS_VOWELS:
        pointed = letter.vowel and letter.marks not in "\u05b9\u05ba"
        if before.consonant is not None and not pointed and letter.base + following != "יו":
            vowel = "u" if letter.marks == _DOT else _LONG_VOWELS[letter.base]
    if vowel:
        letter.consonant, letter.vowel = None, "" if before and before.vowel else vowel
    elif letter.base in _HARD and (not before or _DOT in letter.marks):
        letter.consonant = _HARD[letter.base]
    elif _SIN_DOT in letter.marks:
        letter.consonant = "s"
