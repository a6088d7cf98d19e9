"""A line that is sung more than once keeps its rhythm, so one copy can guide the others."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

import numpy as np

from singline.core.align.passage import CORRECTION_GAIN, HINT_GAIN, Passage
from singline.core.align.search import Found

_CLEARER_BY = 2.0  # in mean fit
_AGREE_MS = 160


def hinted_by_twins(passage: Passage, found: Sequence[Found]) -> Passage:
    """With hints from each line's most corrected or else clearest copy."""
    times, fits = np.array([(word.ms, word.fit) for word in found]).T
    pinned = np.array([bool(sung.start and sung.start.pinned) for sung in passage.words])
    times[pinned] = passage.earliest[pinned]
    copies: dict[tuple[tuple[int, ...], ...], list[slice]] = defaultdict(list)
    for phrase, words in zip(passage.phrases, passage.phrase_words(), strict=True):
        copies[tuple([sung.tokens for sung in phrase.words])].append(words)
    hints, gains = passage.hints.copy(), passage.hint_gains.copy()
    for twins in copies.values():
        guide = max(twins, key=lambda words: (pinned[words].sum(), fits[words].mean()))
        for words in twins:
            apart = times[words] - times[guide]
            offset = min(apart, key=lambda ms: median(np.abs(apart - ms).tolist()))
            agreeing = np.abs(apart - offset) < _AGREE_MS
            guided = pinned[guide].any() or fits[words].mean() < fits[guide].mean() - _CLEARER_BY
            if guided and 0.5 <= agreeing.mean() < 1 and np.isnan(hints[words]).all():
                hints[words] = times[guide] + offset
                gains[words] = CORRECTION_GAIN if pinned[guide].any() else HINT_GAIN
    return replace(passage, hints=hints, hint_gains=gains)
