"""A pin also says where the same word falls wherever the recording sounds the same again."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress, pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from singline.core.align.head import STEP_MS, Evidence
from singline.core.align.passage import CORRECTION_GAIN, Passage
from singline.core.align.search import Found
from singline.core.models.hearing import Array

_BEFORE, _AFTER = 50, 30  # steps around a pin that must sound alike
_REACH = 150  # steps from where the word was found
_ALIKE = 0.6  # correlation
_FAR_COST = 0.1  # of correlation, at that reach
_ITSELF = 10  # steps: a word cannot be guided onto the pin
_MOST_GUIDES = 8


def hinted_by_pins(passage: Passage, found: Sequence[Found], evidence: Evidence) -> Passage:
    pinned = [bool(sung.start and sung.start.pinned) for sung in passage.words]
    # With the word that follows, or a word that comes twice in a line would be sent to one place.
    pairs = [
        pair
        for phrase in passage.phrases
        for pair in pairwise([*(sung.tokens for sung in phrase.words), ()])
    ]
    guides = defaultdict(list)
    for pair, ms in compress(zip(pairs, passage.earliest, strict=True), pinned):
        guides[pair].append(round(ms / STEP_MS))
    hints, gains = passage.hints.copy(), passage.hint_gains.copy()
    for n, pair in enumerate(pairs):
        if pair in guides and not pinned[n]:
            near = round(found[n].ms / STEP_MS)
            nearest = sorted(guides[pair], key=lambda pin: abs(pin - near))[:_MOST_GUIDES]
            alike, step = max(_match(evidence, pin, near) for pin in nearest)
            if alike > _ALIKE:
                hints[n], gains[n] = step * STEP_MS, CORRECTION_GAIN
    return replace(passage, hints=hints, hint_gains=gains)


def _match(evidence: Evidence, pin: int, near: int) -> tuple[float, int]:
    """How alike the best place near a step is to a pin's surroundings, and its step."""
    first = near - _REACH
    wanted = _sound(evidence, pin - _BEFORE, pin + _AFTER)
    around = _sound(evidence, first - _BEFORE, near + _REACH + _AFTER)
    places = sliding_window_view(around, wanted.shape)[:, 0]
    places = places - places.mean(axis=1, keepdims=True)
    wanted = wanted - wanted.mean(axis=0)
    norms = np.sqrt((places**2).sum(axis=(1, 2)) * (wanted**2).sum()) + 1e-9
    alike = np.tensordot(places, wanted) / norms
    steps = first + np.arange(len(alike))
    alike[abs(steps - pin) < _ITSELF] = 0
    alike -= _FAR_COST * abs(steps - near) / _REACH
    return float(alike.max()), first + int(alike.argmax())


def _sound(evidence: Evidence, first: int, last: int) -> Array:
    return np.asarray(np.exp(evidence.sounds.take(np.arange(first, last), 0, mode="clip") / 2))
