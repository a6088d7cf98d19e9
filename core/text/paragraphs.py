"""Lyrics typed with no line breaks, broken where the singer pauses."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, count, pairwise
from math import inf, log
from statistics import median
from unicodedata import east_asian_width

import regex
from msgspec.structs import replace

from singline.core.song.document import Line, Origin, Row, Song, Word

OVERLONG_COLUMNS = 120
_USUAL_COLUMNS = 32
_WIDEST_COLUMNS = 80
_LINE_COST = 1.6
_WIDTH_COST = 1.2
_PAUSE_GAIN = 1.0
_HOLD_GAIN = 0.6
_PUNCTUATION_GAINS = (
    (regex.compile(r"[/|\v\f\x85\r\u2028\u2029]\W*$"), 6.0),
    (regex.compile(r"[.!?…;:。！？؟]\W*$"), 2.5),
    (regex.compile(r"[,，、،)—]\W*$"), 1.0),
)
_CAPITAL = regex.compile(r"\W*(?!I\b)\p{Lu}")
_CAPITAL_GAIN = 2.5


def break_at_pauses(song: Song) -> Song:
    """Break each timed line that is too long to be one. The sheet stays as it was typed."""
    ids = count(song.next_id)
    rows: list[Row] = []
    for row in song.rows:
        rows += _broken(row, ids) if isinstance(row, Line) and _is_paragraph(row) else [row]
    if len(rows) == len(song.rows):
        return song
    return replace(song, rows=tuple(rows), next_id=next(ids))


def _is_paragraph(line: Line) -> bool:
    timed = sum(word.start is not None for word in line.words)
    return (
        not line.reviewed and _columns(line.text) > OVERLONG_COLUMNS and 2 * timed > len(line.words)
    )


def _broken(line: Line, ids: Iterator[int]) -> list[Line]:
    edges = line_edges(line.words, list(break_gains(line.words)))
    first, *runs = [line.words[start:end] for start, end in pairwise(edges)]
    origin = line.origin if line.origin is Origin.IMPLIED else Origin.RUN_ON
    lines = [replace(line, words=first, end=None, suffix="")]
    lines += [Line(next(ids), run, origin=origin, voice=line.voice, kept=line.kept) for run in runs]
    lines[-1] = replace(lines[-1], end=line.end, suffix=line.suffix)
    return lines


def line_edges(words: Sequence[Word], between: Sequence[float]) -> list[int]:
    """The cheapest breaks: lines near the usual width, ending where the evidence is strongest."""
    gains = [0.0, *between, 0.0]
    columns = list(accumulate([_columns(word.text + word.space) for word in words], initial=0))
    best = [(0.0, 0)] + [(inf, 0)] * len(words)
    for end in range(1, len(words) + 1):
        for start in reversed(range(end)):
            width = columns[end] - columns[start]
            if width > _WIDEST_COLUMNS and start < end - 1:
                break
            cost = _LINE_COST + _WIDTH_COST * log(max(width, 1) / _USUAL_COLUMNS) ** 2
            best[end] = min(best[end], (best[start][0] + cost - gains[end], start))
    edges = [len(words)]
    while edges[-1]:
        edges.append(best[edges[-1]][1])
    return edges[::-1]


def break_gains(words: Sequence[Word]) -> Iterator[float]:
    """For each pair of neighbours, how much speaks for a break between them."""
    capitals = [bool(_CAPITAL.match(word.text)) for word in words]
    capital_gain = _CAPITAL_GAIN * max(0.0, min(1.0, 3 - 6 * sum(capitals) / len(words)))
    pairs = list(pairwise(words))
    holds = [
        max(after.start.ms - word.start.ms, 1) / len(word.syllables)
        if word.start and after.start
        else None
        for word, after in pairs
    ]
    usual = median([hold for hold in holds if hold] or [1.0])
    for (word, after), hold, capital in zip(pairs, holds, capitals[1:], strict=True):
        typed = (word.text + word.space)[-12:]
        gain = next((gain for marks, gain in _PUNCTUATION_GAINS if marks.search(typed)), 0.0)
        if word.end and after.start:
            gain += _PAUSE_GAIN * log(1 + max(after.start.ms - word.end.ms, 0) / 100)
        if hold:
            gain += _HOLD_GAIN * log(hold / usual)
        yield gain + capital_gain * capital - (not word.space) / 2 - 2 * after.backing


def _columns(text: str) -> int:
    return (
        len(text) if text.isascii() else sum(1 + (east_asian_width(each) == "W") for each in text)
    )
