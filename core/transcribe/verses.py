"""Timed words, set out as lyrics are: in lines and stanzas, with each line capitalised."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import inf, log
from statistics import fmean

import regex
from msgspec.structs import replace

from singline.core.song.document import Aside, AsideKind, Line, Row, Syllable, Word
from singline.core.text.common_words import COMMON_WORDS
from singline.core.text.letters import folded
from singline.core.text.paragraphs import break_gains, line_edges

_BREAK_MS = 3000  # no line runs across so long a rest
_USUAL_LINES, _MOST_LINES = 4.5, 10
_STANZA_COST = 1.5
_SIZE_COST = 2.0
_REST_GAIN = 1.5
_CHORUS_GAIN = 1.5
_STOP = regex.compile(r"[.,;:。、，…]+$")
_FULL_STOP = regex.compile(r"(?<=^[^.]+)\.$")  # not that of "U.S.A."
_FIRST_LETTER = regex.compile(r"^(\W*)(\p{Ll})")

Words = tuple[Word, ...]


def verses(words: Sequence[Word], language: str | None, ids: Iterator[int]) -> list[Row]:
    lines = [tuple(words[start:end]) for start, end in pairwise(line_edges(words, _gains(words)))]
    lower = {folded(word.text) for word in words if word.text.islower()}
    lower |= {folded(word) for word in COMMON_WORDS.get(language or "", ()) if word[:2] != "i'"}
    lower -= {"i", "im", "ill", "id"} if language == "en" else set()
    rows: list[Row] = []
    for start, end in pairwise(_stanza_edges(lines)):
        rows += [Aside(next(ids), AsideKind.BLANK)] if rows else []
        rows += [Line(next(ids), _as_line(line, lower, language)) for line in lines[start:end]]
    return rows


def _rest_ms(before: Word, after: Word) -> int:
    return max(0, after.start.ms - before.end.ms) if before.end and after.start else 0


def _gains(words: Sequence[Word]) -> list[float]:
    """Pooled over each repeat of the words around a gap, so that a chorus always breaks alike."""
    keys = [folded(word.text) for word in words]
    contexts = [tuple(keys[max(0, at - 2) : at + 2]) for at in range(1, len(words))]
    pooled: dict[tuple[str, ...], list[float]] = defaultdict(list)
    for context, gain in zip(contexts, break_gains(words), strict=True):
        pooled[context].append(gain)
    usual = {context: fmean(gains) for context, gains in pooled.items()}
    return [
        usual[context] + 100 * (_rest_ms(*pair) > _BREAK_MS)
        for context, pair in zip(contexts, pairwise(words), strict=True)
    ]


def _stanza_edges(lines: Sequence[Words]) -> list[int]:
    """Stanzas near the usual size, which end at rests and where a chorus begins or ends."""
    pairs = [list(pairwise([folded(word.text) for word in line])) for line in lines]
    counts = Counter(pair for line in pairs for pair in set(line))
    repeated = [fmean([counts[pair] > 1 for pair in line] or [0.5]) for line in pairs]
    gains = [
        _REST_GAIN * log(1 + _rest_ms(before[-1], after[0]) / 600) + _CHORUS_GAIN * abs(one - other)
        for (before, after), (one, other) in zip(pairwise(lines), pairwise(repeated), strict=True)
    ] + [0.0]
    best = [(0.0, 0)] + [(inf, 0)] * len(lines)
    for end in range(1, len(lines) + 1):
        for start in range(max(0, end - _MOST_LINES), end):
            cost = _STANZA_COST + _SIZE_COST * log((end - start) / _USUAL_LINES) ** 2
            best[end] = min(best[end], (best[start][0] + cost - gains[end - 1], start))
    edges = [len(lines)]
    while edges[-1]:
        edges.append(best[edges[-1]][1])
    return edges[::-1]


def _as_line(words: Words, lower: set[str], language: str | None) -> Words:
    """Models write sentences. A word that is elsewhere in lower case is no name."""
    texts = [_FULL_STOP.sub(",", word.text) for word in words]
    for at in range(1, len(texts)):
        if folded(texts[at]) in lower and not texts[at - 1].endswith(("?", "!")):
            texts[at] = texts[at].lower()
    texts[0] = _FIRST_LETTER.sub(lambda found: found[1] + _capital(found[2], language), texts[0])
    texts[-1] = _STOP.sub("", texts[-1]) or texts[-1]
    *others, last = (_retyped(word, text) for word, text in zip(words, texts, strict=True))
    return (*others, replace(last, space=""))


def _capital(letter: str, language: str | None) -> str:
    return "İ" if letter == "i" and language in ("tr", "az") else letter.title()


def _retyped(word: Word, text: str) -> Word:
    """Untimed, since the lines are timed again once they are known."""
    return replace(word, syllables=(Syllable(text),), confidence=None)
