"""The chance that each word starts within 0.3 s of where it was put."""

from collections.abc import Sequence

import numpy as np

from singline.core.align.passage import Passage
from singline.core.align.refine import Refined
from singline.core.align.search import Found
from singline.core.models.hearing import Array

CLOSE_MS = 300

_WEIGHTS = np.array([0.5, 0.5, 0.1, 0.1, 0, 0, 0])
_BIAS = 1.0


def confidences(passage: Passage, found: Sequence[Found], refined: Sequence[Refined]) -> Array:
    return 1 / (1 + np.exp(-(signs(passage, found, refined) @ _WEIGHTS + _BIAS)))


def signs(passage: Passage, found: Sequence[Found], refined: Sequence[Refined]) -> Array:
    """(words, signs): what the logistic regression reads."""
    searched = _log_odds(
        [
            word.chances[np.abs(word.times_ms - result.times_ms[0]) <= CLOSE_MS].sum()
            for word, result in zip(found, refined, strict=True)
        ]
    )
    sharpened = _log_odds([result.certainty for result in refined])
    fits = np.array([word.fit for word in found]).clip(-10, 10)
    line_fits, line_searched = np.empty_like(fits), np.empty_like(fits)
    for words in passage.phrase_words():
        line_fits[words], line_searched[words] = fits[words].mean(), searched[words].mean()
    vowel = np.array([sung.sounds[0][0] < 5 for sung in passage.words])
    length = np.log([max(r.times_ms[-1] - r.times_ms[0], 20) / len(r.times_ms) / 200 for r in refined])
    return np.stack([searched, sharpened, fits, line_fits, line_searched, vowel, length], axis=1)


def _log_odds(chances: Sequence[float]) -> Array:
    clipped = np.clip(chances, 0.002, 0.998)
    return np.asarray(np.log(clipped / (1 - clipped)))
