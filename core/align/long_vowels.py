"""A syllable that only prolongs the vowel before it has no edge to hear, so they share the time."""

import math
from collections.abc import Sequence
from itertools import pairwise

from singline.core.align.passage import pins_of
from singline.core.align.refine import Refined
from singline.core.align.script import Sung
from singline.core.align.sounds import VOWELS

_SQUEEZED_MS = 70


def with_long_vowels_shared(words: Sequence[Sung], refined: Sequence[Refined]) -> list[Refined]:
    shared = list(map(_within, words, refined))
    for (before, sung), (left, right) in zip(pairwise(words), pairwise(shared), strict=True):
        start, edge, end = left.times_ms[-2], right.times_ms[0], right.times_ms[1]
        # Each kana is a word, and the second of よう would be left a flicker of the note.
        squeezed = left.times_ms[-1] == edge and end - edge < min(_SQUEEZED_MS, (end - start) / 4)
        vowels = max(before.sounds[-1][-1], *sung.sounds[0]) < len(VOWELS)
        if squeezed and vowels and len(sung.sounds) == 1 and math.isnan(pins_of(sung)[0]):
            left.times_ms[-1] = right.times_ms[0] = (start + end) / 2
    return shared


def _within(sung: Sung, word: Refined) -> Refined:
    sounds, times_ms, pins = sung.sounds, list(word.times_ms), pins_of(sung)[::2]
    heard = [
        n
        for n, own in enumerate(sounds)
        if not n or own != sounds[n - 1][-1:] or own[0] >= len(VOWELS) or math.isfinite(pins[n])
    ]
    for first, last in pairwise([*heard, len(sounds)]):
        length_ms = (times_ms[last] - times_ms[first]) / (last - first)
        times_ms[first:last] = [times_ms[first] + n * length_ms for n in range(last - first)]
    return word._replace(times_ms=times_ms)
