"""Notes as sound, to hold against the singer."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from singline.core.base.clock import ms_to_samples

_LEVEL = 5000
_PARTIALS = (1, 0.5, 0.35, 0.2, 0.1)  # a laptop's speaker cannot play a low note's fundamental
_ATTACK_S, _RELEASE_S, _DECAY_S = 0.005, 0.025, 0.15
_AT_ONCE = 4  # earlier tones that may still be sounding


class Tone(NamedTuple):
    start_ms: int
    end_ms: int
    hertz: float


def played(
    tones: Sequence[Tone], from_ms: float, samples: int, rate: int, speed: float = 1.0
) -> NDArray[np.float32]:
    """One block of sorted tones, on the 16-bit scale. Blocks join up without a click."""
    sound = np.zeros(samples, np.float32)
    to_ms = from_ms + samples * 1000 * speed / rate
    first, last = (bisect_left(tones, (ms,)) for ms in (from_ms, to_ms))
    for start_ms, end_ms, hertz in tones[max(first - _AT_ONCE, 0) : last]:
        if end_ms > from_ms:
            seconds = np.arange(samples) / rate + (from_ms - start_ms) / 1000 / speed
            left_s = (end_ms - start_ms) / 1000 / speed - seconds
            swell = np.clip(np.minimum(seconds / _ATTACK_S, left_s / _RELEASE_S), 0, 1)
            swell *= 0.7 + 0.5 * np.exp(-np.abs(seconds) / _DECAY_S)
            for number, level in enumerate(_PARTIALS, 1):
                if number * hertz < rate / 2:
                    sound += _LEVEL * level * swell * np.sin(2 * np.pi * number * hertz * seconds)
    return sound


def alone(hertz: float, length_ms: int, rate: int) -> Iterator[NDArray[np.int16]]:
    """One tone, as a stream of one stereo block."""
    sound = played([Tone(0, length_ms, hertz)], 0, ms_to_samples(length_ms, rate), rate)
    yield np.repeat(sound.astype(np.int16)[:, None], 2, axis=1)
