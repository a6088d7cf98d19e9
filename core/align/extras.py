"""Singing that the sheet lacks, and the lines of the sheet that it repeats."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from singline.core.align.head import STEP_MS
from singline.core.align.lattice import Lattice
from singline.core.align.passage import Passage
from singline.core.align.script import Phrase
from singline.core.align.search import Skipping, search
from singline.core.models.hearing import Array
from singline.core.song.document import Line, Span

# A longer note may be other words after its first seconds, which listening will tell.
_LONGEST_NOTE_MS, _SURE_NOTE_MS = 5000, 2000
_BREATH_MS = 2500  # shorter silences do not end a stretch
_LEAST_VOICE_MS = 1200
_MARGIN_MS = 400
_SKIP_OPENING = 4.0
_MOST_LINES = 12
_FIT_SLACK, _WORST_SLACK = 1.5, 4.5


def uncovered(voice: Array, covered: Iterable[Span]) -> Iterator[Span]:
    """Stretches of singing that no word accounts for."""
    free = np.ones(len(voice), bool)
    for start_ms, end_ms in covered:
        if end_ms - start_ms > _LONGEST_NOTE_MS:
            end_ms = start_ms + _SURE_NOTE_MS
        free[max(0, start_ms // STEP_MS) : max(0, end_ms // STEP_MS + 1)] = False
    steps = np.flatnonzero((voice > 0.5) & free)
    words_between = np.diff(np.cumsum(~free)[steps]) > 0
    breaks = np.flatnonzero((np.diff(steps) * STEP_MS > _BREATH_MS) | words_between)
    for stretch in np.split(steps, breaks + 1):
        if len(stretch) * STEP_MS >= _LEAST_VOICE_MS:
            yield Span(int(stretch[0]) * STEP_MS, (int(stretch[-1]) + 1) * STEP_MS)


def repeated_in(
    span: Span, phrases: Sequence[Phrase], lattice: Lattice, usual_fit: float
) -> list[Line]:
    """Searches the stretch for the sheet, free to leave out any part of it.

    A line counts only if it fits about as well as the song's words do where they belong.
    """
    good_fit = max(usual_fit - _FIT_SLACK, lattice.poor_fit + _FIT_SLACK)
    likely = _plausible(span, phrases, lattice)
    wider = Span(max(0, span.start_ms - _MARGIN_MS), span.end_ms + _MARGIN_MS)
    passage = Passage.free(likely, wider)
    found, sung = search(passage, lattice, Skipping(_SKIP_OPENING, -lattice.poor_fit), best=True)
    return [
        phrase.line
        for phrase, words, heard in zip(likely, passage.phrase_words(), sung, strict=True)
        if heard and _all_there([word.fit for word in found[words]], good_fit)
    ]


def _all_there(fits: list[float], good_fit: float) -> bool:
    """A line that only begins like the singing has a good mean, but not good worst words."""
    worst = sorted(fits)[: -(-len(fits) // 4)]
    return bool(np.mean(fits) > good_fit and np.mean(worst) > good_fit - _WORST_SLACK)


def _plausible(span: Span, phrases: Sequence[Phrase], lattice: Lattice) -> list[Phrase]:
    """The lines whose tokens occur most in the stretch, in order."""
    first = min(int(span.start_ms / lattice.frame_ms), lattice.frames - 1)
    last = min(int(span.end_ms / lattice.frame_ms) + 1, lattice.frames)
    tokens = np.unique(np.concatenate([phrase.tokens for phrase in phrases]))
    peaks = lattice.rough(tokens, first, last).max(axis=1)
    match = {p.tokens: peaks[np.searchsorted(tokens, p.tokens)].mean() for p in phrases}
    likeliest = set(sorted(match, key=match.__getitem__)[-_MOST_LINES:])
    return [phrase for phrase in phrases if phrase.tokens in likeliest][: 2 * _MOST_LINES]
