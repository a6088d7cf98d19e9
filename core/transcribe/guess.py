"""What every decoder gives: words, and how sure it is of each."""

from typing import NamedTuple

import numpy as np

from singline.core.models.hearing import Floats

LABEL = "Writing down the words"


class Guess(NamedTuple):
    """A word, or part of a script that has no spaces. Joined as they are, guesses make the text."""

    text: str  # with the space before it
    chance: float
    ms: int  # about where it starts, in the hearing's clock


def log_softmax(logits: Floats) -> Floats:
    shifted = logits - logits.max(axis=1, keepdims=True)
    return np.asarray(shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True)), np.float32)
