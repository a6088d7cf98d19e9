"""How far a segment's alignment can be trusted, from 0 to 1."""

from collections.abc import Sequence
from statistics import fmean, median

import numpy as np

from singline.core.align.findings import DOUBTFUL_BELOW
from singline.core.song.document import Line, Source, Word
from singline.core.text.letters import folded

MIN_SCORE = 0.9

_ALIGNED, _PROBABLE, _REGULAR = 0.5, 0.3, 0.2
_LEAST_CHANCE = 0.001
_USUAL_RATIO = 5  # between a syllable's length and the segment's median, either way


def score_of(lines: Sequence[Line]) -> float:
    """Tokens are letters, so that scores mean the same whichever model timed the song."""
    words = [(word, line) for line in lines for word in line.words]
    letters = np.array([len(folded(word.text)) for word, _ in words])
    chances = np.array([_chance(word, line) for word, line in words]).clip(_LEAST_CHANCE, 1)
    aligned = np.average(chances >= DOUBTFUL_BELOW, weights=letters)
    probable = np.exp(np.average(np.log(chances), weights=letters))
    return round(float(_ALIGNED * aligned + _PROBABLE * probable + _REGULAR * _regular(lines)), 4)


def _chance(word: Word, line: Line) -> float:
    """That the word is where it was put. A person's or a file's times are taken as right."""
    if line.reviewed:
        return 1
    if word.start is None:
        return float(line.start is not None and line.start.source is not Source.MODEL)
    if word.start.source is not Source.MODEL or word.confidence is None:
        return 1
    return word.confidence


def _regular(lines: Sequence[Line]) -> float:
    """The share of the model's syllables that are neither squeezed nor stretched."""
    words = [word for line in lines if not line.reviewed for word in line.words]
    lengths = [
        max(each.end.ms - each.start.ms, 1)
        for word in words
        for each in word.syllables
        if each.start and each.end and each.start.source is Source.MODEL
    ]
    if not lengths:
        return 1
    usual = median(lengths)
    return fmean([usual / _USUAL_RATIO <= length <= usual * _USUAL_RATIO for length in lengths])
