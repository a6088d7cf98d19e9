"""Stretched and starred-out words, restored to their ordinary spelling."""

from collections.abc import Iterator
from functools import lru_cache

import regex

from singline.core.text.letters import Spelling, spelling

_VOWEL = "[aeiouyà-æè-ïò-öø-ýаеёиоуыэюяαεηιουω]"
_PREFIXES = r"(?<!\b(?:re|pre|de|co|anti|semi|micro|contra|extra|ultra)(?=-\p{L}{2}))"
_STRETCH = regex.compile(
    rf"({_VOWEL})\1*+{_PREFIXES}(?:[-~]++\1++)++"  # lo-o-ove
    r"|([\p{Latin}\p{Cyrillic}\p{Greek}])\2{2,}+"  # loooove
)
_CENSORED = regex.compile(r"(?<![\p{L}*])\p{L}++(?:[*#@$]++\p{L}*+)++")
_LETTERS = regex.compile(r"[\p{L}~-]+")
_DOUBLED = frozenset(
    """ooh oo too good soon moon cool fool look room boom blood food smooth woo whoo hoo boo doo zoo
    see free feel need sweet deep keep sleep been three queen seen green speed street tree bee whee
    all well fall call still will tell hell kiss miss off mm hmm mmh shh brr grr psst zz""".split()
)
_SWEARING = """fuck fucks fucked fucker fuckers fucking fuckin shit shits shitty bullshit bitch
    bitches damn damned goddamn ass asses asshole assholes hell dick cock cunt pussy piss pissed
    whore hoe hoes slut bastard crap tits motherfucker motherfuckers motherfucking motherfuckin
    mierda puta puto joder coño cabrón merde putain pute salope scheiße scheisse arsch arschloch
    fick ficken cazzo merda porra caralho kurwa блядь сука хуй""".split()
_LONGEST_WORD = 60


@lru_cache(maxsize=1 << 15)
def unstylised(typed: str, language: str | None) -> Spelling:
    """A word's normalised spelling, with `lo-o-ove` as `love` and `sh*t` written in full."""
    word = spelling(typed, language)
    if len(word.text) > _LONGEST_WORD:
        return word
    word = word.sub(_uncensored(word.text))
    return word.sub(_unstretched(word.text))


def _unstretched(text: str) -> Iterator[tuple[int, int, str]]:
    for word in _LETTERS.finditer(text):
        stretches = list(_STRETCH.finditer(word[0]))
        doubled = _STRETCH.sub(lambda match: match[0][0] * 2, word[0])
        for stretch in stretches:
            letters = stretch[0][0] * (2 if doubled in _DOUBLED else 1)
            yield word.start() + stretch.start(), word.start() + stretch.end(), letters


def _uncensored(text: str) -> Iterator[tuple[int, int, str]]:
    for match in _CENSORED.finditer(text):
        masked = match[0]
        same_length = regex.sub(r"[*#@$]", ".", masked)
        any_length = regex.sub(r"\.{2,}", ".+", same_length)
        guesses = (
            word
            for pattern in (same_length, any_length)
            for word in _SWEARING
            if regex.fullmatch(pattern, word)
        )
        unmasked = regex.sub(r"[*#]+", "", masked.replace("$", "s").replace("@", "a"))
        if "*" in masked and not regex.search(_VOWEL, unmasked):
            unmasked = regex.sub(r"\*+", "a", masked, count=1)
        yield match.start(), match.end(), next(guesses, unmasked)
