"""The chance that each word starts within 0.3 s of where it was put."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from msgspec.structs import replace

from singline.core.align.passage import Passage
from singline.core.align.refine import CLOSE_MS, Refined
from singline.core.align.script import Phrase
from singline.core.align.search import Found
from singline.core.models.hearing import Array, logistic
from singline.core.song.document import Line

# A logistic regression on `signs`, fitted to labelled songs timed by heads that had not heard them.
_WEIGHTS = np.array([0.13, 0.45, 0.21, 0.16, -2.04, -1.5])
_BIAS = 0.41
_USUAL_STRIDE_MS = 700
_MISMATCH = 0.1


def confidences(passage: Passage, found: Sequence[Found], refined: Sequence[Refined]) -> Array:
    return logistic(signs(passage, found, refined) @ _WEIGHTS + _BIAS)


def doubted(line: Line) -> Line:
    """For lyrics that do not match the recording, where no word's own signs can be trusted."""
    words = [
        word
        if word.confidence is None or (word.start and word.start.pinned)
        else replace(word, confidence=min(word.confidence, _MISMATCH))
        for word in line.words
    ]
    return replace(line, words=tuple(words))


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
    nearby_fits, line_fits, adrift = np.empty((3, len(fits)))
    for words in passage.phrase_words():
        # A word that is not heard drags its neighbours with it.
        around = np.concatenate([[np.inf], fits[words], [np.inf]])
        nearby_fits[words] = np.min([around[:-2], around[1:-1], around[2:]], axis=0)
        line_fits[words] = fits[words].mean()
        adrift[words] = _adrift(refined[words])
    echoed = [echo for phrase in passage.phrases for echo in _echoes(phrase)]
    return np.stack([searched, sharpened, nearby_fits, line_fits, adrift, echoed], axis=1)


def _adrift(line: Sequence[Refined]) -> Array:
    """How far each word stands from the nearer of its neighbours in the line, beyond the usual."""
    apart = [after.times_ms[0] - word.times_ms[-2] for word, after in pairwise(line)]
    nearer = np.fmin([np.nan, *apart], [*apart, np.nan])
    return np.asarray(np.log(np.fmax(nearer / _USUAL_STRIDE_MS, 1)))


def _echoes(phrase: Phrase) -> list[bool]:
    """Whether each word comes twice in its line, where one copy is often a faint echo."""
    counts = Counter(sung.tokens for sung in phrase.words)
    return [counts[sung.tokens] > 1 for sung in phrase.words]


def _log_odds(chances: Sequence[float]) -> Array:
    clipped = np.clip(chances, 0.002, 0.998)
    return np.asarray(np.log(clipped / (1 - clipped)))
