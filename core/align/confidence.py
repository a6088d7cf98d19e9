"""The chance that each word starts within 0.3 s of where it was put."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from singline.core.align.passage import Passage
from singline.core.align.refine import CLOSE_MS, Refined
from singline.core.align.search import Found
from singline.core.models.hearing import Array, logistic
from singline.core.song.document import Line

# A logistic regression on `signs`, fitted to labelled songs timed by heads that had not heard them.
_WEIGHTS = np.array([0.26, 0.12, 0.16, 0.28])
_BIAS = 0.91
_MISMATCH = 0.1


def confidences(
    passage: Passage, found: Sequence[Found], refined: Sequence[Refined], zero_fit: float
) -> Array:
    return logistic(signs(passage, found, refined, zero_fit) @ _WEIGHTS + _BIAS)


def doubted(line: Line) -> Line:
    """For lyrics that do not match the recording, where no word's own signs can be trusted."""
    words = [
        word
        if word.confidence is None or (word.start and word.start.pinned)
        else replace(word, confidence=min(word.confidence, _MISMATCH))
        for word in line.words
    ]
    return replace(line, words=tuple(words))


def signs(
    passage: Passage, found: Sequence[Found], refined: Sequence[Refined], zero_fit: float
) -> Array:
    """(words, signs): what the logistic regression reads."""
    searched = _log_odds(
        [
            word.chances[np.abs(word.times_ms - result.times_ms[0]) <= CLOSE_MS].sum()
            for word, result in zip(found, refined, strict=True)
        ]
    )
    sharpened = _log_odds([result.certainty for result in refined])
    fits = np.array([word.fit for word in found]).clip(-10, 10) - zero_fit
    nearby_fits, line_fits = np.empty((2, len(fits)))
    for words in passage.phrase_words():
        # A word that is not heard drags its neighbours with it.
        around = np.concatenate([[np.inf], fits[words], [np.inf]])
        nearby_fits[words] = np.min([around[:-2], around[1:-1], around[2:]], axis=0)
        line_fits[words] = fits[words].mean()
    return np.stack([searched, sharpened, nearby_fits, line_fits], axis=1)


def _log_odds(chances: Sequence[float]) -> Array:
    clipped = np.clip(chances, 0.002, 0.998)
    return np.asarray(np.log(clipped / (1 - clipped)))
