"""A key that is the same for spellings that sound alike. It is rough, and serves only counting."""

import re

from singline.core.text.letters import has_other_script, without_accents
from singline.core.text.romanise import sounds

_UNDOUBLED = (r"([^aeiou])\1", r"\1")
_SOFT_C = [(r"c(?=[eiy])", "s"), (r"c(?!h)|qu?", "k"), ("ph", "f")]
# Rules read lower-case words with no accents. A capital stands for a sound that is settled.
_RULES = {
    "el": [
        ("ς", "σ"),
        ("ου", "U"),
        (r"([αε])υ(?=[θκξπστφχψ]|$)", r"\1φ"),
        (r"([αε])υ", r"\1β"),
        (r"[εου]ι|[ηυ]", "ι"),
        ("αι", "ε"),
        ("ω", "ο"),
        ("γγ", "γκ"),
        ("ξ", "κσ"),
        ("ψ", "πσ"),
        _UNDOUBLED,
    ],
    "es": [
        ("ch", "C"),
        (r"g(?=[ei])", "j"),
        (r"gu(?=[ei])", "g"),
        ("h", ""),
        *_SOFT_C,
        ("z", "s"),
        ("v", "b"),
        ("ll", "y"),
        ("y$", "i"),
    ],
    "fr": [
        (r"^es?t$|(?<=..)e[rz]$|ai(ent|[st])?$|(?<=^[cdlmst])est?$", "E"),
        (r"(?<=..)es?$|(?<=.)[dptsx]+$", ""),
        (r"(?<![cp])h", ""),
        (r"(?<=[aeiou])s(?=[aeiou])", "z"),
        *_SOFT_C,
        (r"g(?=[eiy])", "j"),
        (r"e?au", "o"),
        (r"[ae][nm](?![aeiouynm])", "A"),
        (r"[ae]?in(?![aeiouyn])", "I"),
        _UNDOUBLED,
    ],
    "de": [
        ("ß", "ss"),
        (r"(?<=[aeiou])h|(?<=t)h", ""),
        (r"ie", "i"),
        (r"a[iy]|ey", "ei"),
        (r"v|ph", "f"),
        (r"dt?$", "t"),
        ("ck", "k"),
        (r"(.)\1", r"\1"),
    ],
    "pt": [(r"^h", ""), ("ch", "x"), (r"g(?=[ei])", "j"), *_SOFT_C, (r"z$|ss", "s")],
    "it": [(r"^h", ""), (r"cq|q", "c")],
    "ru": [(r"ть?ся$", "ца"), ("о", "а"), (r"[еэ]", "и"), _UNDOUBLED],
    "en": [
        (r"^(their|theyre)$", "there"),
        (r"^(too|two)$", "to"),
        (r"^(four|fore)$", "for"),
        (r"^youre$", "your"),
        (r"^eye$", "i"),
        (r"^know$", "no"),
        (r"^won$", "one"),
        (r"^(buy|bye)$", "by"),
        (r"^here$", "hear"),
        (r"^oh$", "o"),
        (r"^k(?=n)|^w(?=r)|(?<=^w)h", ""),
        (r"ight", "ite"),
        (r"e[ea]|(?<=^b)e$", "E"),
        (r"ai([^aeiou])$", r"a\1e"),
        (r"oa([^aeiou])$", r"o\1e"),
        (r"(?<=..)ing$", "in"),
        *_SOFT_C,
        _UNDOUBLED,
    ],
}


def sound_key(word: str, language: str) -> str:
    """Other languages compare by romanisation if they have another script, and else not at all."""
    if language not in _RULES:
        return "".join(sounds(word, language)) if has_other_script(word) else word
    word = word.replace("ç", "ss")
    if language == "fr":  # the one accent that decides whether a letter is heard
        word = re.sub(r"ée?s?$", "er", word)
    word = without_accents(word)
    for pattern, sound in _RULES[language]:
        word = re.sub(pattern, sound, word)
    return word
