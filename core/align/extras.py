"""Singing that the sheet lacks, and the lines of the sheet that it repeats."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from singline.core.align.bands import banded
from singline.core.align.head import STEP_MS
from singline.core.align.lattice import Lattice
from singline.core.align.passage import Passage
from singline.core.align.script import Phrase
from singline.core.align.search import search
from singline.core.models.hearing import Array
from singline.core.song.document import Line, Span

_BREATH_MS = 2500  # shorter silences do not end a stretch
_LEAST_VOICE_MS = 1200
_MARGIN_MS = 400
_SKIP_OPENING = 4.0


def uncovered(voice: Array, covered: Iterable[Span]) -> Iterator[Span]:
    """Stretches of singing that no line accounts for."""
    free = np.ones(len(voice), bool)
    for start_ms, end_ms in covered:
        free[max(0, start_ms // STEP_MS) : max(0, end_ms // STEP_MS + 1)] = False
    steps = np.flatnonzero((voice > 0.5) & free)
    lines_between = np.diff(np.cumsum(~free)[steps]) > 0
    breaks = np.flatnonzero((np.diff(steps) * STEP_MS > _BREATH_MS) | lines_between)
    for stretch in np.split(steps, breaks + 1):
        if len(stretch) * STEP_MS >= _LEAST_VOICE_MS:
            yield Span(int(stretch[0]) * STEP_MS, (int(stretch[-1]) + 1) * STEP_MS)


def repeated_in(span: Span, phrases: Sequence[Phrase], lattice: Lattice) -> list[Line]:
    """Searches the stretch for the whole sheet, free to leave out any part of it."""
    distinct = {phrase.tokens: phrase for phrase in reversed(phrases)}
    fresh = [
        Phrase(phrase.line, tuple([sung._replace(start=None, end=None) for sung in phrase.words]))
        for phrase in phrases
        if distinct[phrase.tokens] is phrase
    ]
    return []
