"""Spelling to broad classes of sound, roughly. The boundary head scores these classes.

A rough guess is enough: a letter that is not sung costs the search only one 20 ms step.
"""

import re
from functools import cache, lru_cache

VOWELS = "aeiou"
SOUNDS = VOWELS + "pbtdkgszSfvmnlrhjw"  # S as in "ship", j as in "yes"
SILENCE = len(SOUNDS)
ALPHABET = frozenset("abcdefghijklmnopqrstuvwxyzéçñ")

_SILENT = "_"
_V = "[aeiouyé]"
_C = "[^aeiouyé]"

# Each rule replaces a match with as many characters or fewer, so offsets never shift.
_RULES = {
    "en": [
        (r"^kn|^gn", "_n"),
        (r"^wr", "_r"),
        (r"^who(?!a)", "_hu"),
        (r"wh", "w"),
        (r"^one|^onc", "wan"),
        (r"^eyes?$|^i$|^i(?=[md]$|ll$|ve$)", "a"),
        (r"igh", "a_i"),
        (r"(?<=.)gh", ""),
        (r"(?<=ou)l(?=d)|(?<=a)l(?=k)|(?<=m)b$", ""),
        (r"ti(?=on)|ch|j", "S"),
        (rf"i(?={_C}e[sd]?$|[nl]d$)", "a"),
        (rf"a(?={_C}e[sd]?$|[iy])", "e"),
        (rf"(?<={_V}{_C})e(?=[sd]?$)|(?<={_V}{_C}{_C})e(?=[sd]?$)", ""),
        (r"(?<=^[bhmw])e$|(?<=^sh)e$|ee|ea|ie", "i"),
        (r"(?<=^y)ou$|oo|(?<=^[td])o$", "u"),
        (r"^th(?=[eaio](?!n[gk]))", "d"),
        (r"th", "f"),
        (rf"(?<={_V})h$|(?<=n)g$", ""),
        (rf"(?<=^{_C})y$", "a"),
        (rf"(?<=^{_C})u(?={_C})|^u(?=[pns])", "a"),
        (r"qu", "kw"),
    ],
    "fr": [
        (r"^es?t$", "é"),
        (r"(?<=.{3})e[rz]$|(?<=^[cdlmst])es$", "é"),
        (rf"(?<={_V})[stdxp]+$|(?<=[nr])[stdg]+$|(?<=e)s$", ""),
        (r"(?<=.{3})e$", ""),
        (r"eau|au", "o"),
        (r"o[iy]", "wa"),
        (r"ou", "u"),
        (rf"a?in(?!{_V}|n)|ein(?!{_V})|^un$", "e"),
        (rf"[ae][nm](?!{_V}|[nm])", "a"),
        (rf"o[nm](?!{_V}|[nm])", "o"),
        (r"ai|ei|o?eu", "e"),
        (r"ch|j|g(?=[eié_])", "S"),
        (r"ph", "f"),
        (r"h", ""),
        (r"gn", "nj"),
        (r"gu(?=[eié])", "g"),
        (r"(?<=i)ll", "j"),
        (rf"(?<={_V})s(?={_V})", "z"),
    ],
    "es": [
        (r"ch", "tS"),
        (r"h", ""),
        (r"j|g(?=[eié])", "h"),
        (r"gu(?=[eié])", "g"),
        (r"ll", "j"),
        (r"v", "b"),
        (r"z", "s"),
    ],
    "pt": [(r"ch|x|j|g(?=[eié])", "S"), (r"(?<=[ln])h", "j"), (r"h", ""), (r"gu(?=[eié])", "g")],
    "it": [(r"sc(?=[eié])|[cg](?=[eié])", "S"), (r"ch", "k"), (r"h|g(?=[ln])", ""), (r"qu", "kw")],
    "de": [
        (r"sch|^s(?=[pt])", "S"),
        (r"chs", "k_s"),
        (r"(?<=[aou])ch", "h"),
        (r"ch", "S"),
        (rf"(?<={_V})h|(?<=t)h|(?<=n)g$", ""),
        (r"ie", "i"),
        (r"ei", "ai"),
        (r"eu", "oi"),
        (r"er$", "a"),
        (r"v", "f"),
        (r"w", "v"),
        (r"qu", "kv"),
        (r"z", "s"),
        (r"d$", "t"),
        (r"g$", "k"),
    ],
    "nl": [(r"ch|g", "h"), (r"ij", "ei"), (r"oe", "u"), (r"ie", "i"), (r"w", "v")],
    "pl": [(r"sz|cz|rz", "S"), (r"ch", "h"), (r"c", "s"), (r"w", "v")],
    "tr": [(r"ch|sh|c|ç|j", "S")],
    "ja": [(r"j", "S"), (r"(?<=o)u", "o"), (r"(?<=e)i", "e")],
    "ko": [(r"j", "S"), (r"eo", "o"), (r"eu", "u"), (r"ae", "e")],
    "zh": [(r"[jqx]", "S"), (r"c(?!h)", "s")],
}
_EVERYWHERE = [
    (r"[scz]h", "S"),
    (r"ph", "f"),
    (r"(?<=[kt])h|(?<=[aeiou])h$", ""),
    (r"qu(?=[eié_])", "k"),
    (r"c(?=[eiyé_])|ç|x", "s"),
    (r"[cq]", "k"),
    (r"y(?=[aeiou])", "j"),
    (r"y", "i"),
    (r"é", "e"),
    (r"ñ", "n"),
    (r"(?<=(.))\1", ""),
]


@lru_cache(1 << 14)
def sounds_of(syllables: tuple[str, ...], language: str | None) -> tuple[tuple[int, ...], ...]:
    """Each syllable's classes. One with any letter at all gets at least one."""
    text = " ".join(map(_rewrite(language), "".join(syllables).split(" ")))
    found, done, last = [], 0, ""
    for syllable in syllables:
        letters = [letter for letter in text[done : done + len(syllable)] if letter in SOUNDS]
        if syllable.strip() and not letters:
            held = last if last in VOWELS and syllable in VOWELS else ""
            letters = [held or next((letter for letter in syllable if letter in VOWELS), "e")]
        found.append(tuple(map(SOUNDS.index, letters)))
        last = "".join(letters[-1:])
        done += len(syllable)
    return tuple(found)


@cache
def _rewrite(language: str | None) -> "_Rewriter":
    return _Rewriter([*_RULES.get(language or "", ()), *_EVERYWHERE])


class _Rewriter:
    def __init__(self, rules: list[tuple[str, str]]) -> None:
        self._rules = [(re.compile(pattern), sound) for pattern, sound in rules]

    def __call__(self, word: str) -> str:
        for pattern, sound in self._rules:
            for match in list(pattern.finditer(word)):
                start, end = match.span()
                word = word[:start] + sound.ljust(end - start, _SILENT) + word[end:]
        return word
