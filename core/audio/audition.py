"""What goes to the speaker for a passage, and where in the song each moment of it lies."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from singline.core.audio.stretch import stretched
from singline.core.audio.tape import Tape
from singline.core.audio.tones import Tone, played
from singline.core.base.clock import ms_to_samples

_CLICK_MS = 12


class Passage(NamedTuple):
    start_ms: int
    end_ms: int
    speed: float = 1.0
    loop: bool = False

    @property
    def seconds(self) -> float:
        """How long it takes to hear once."""
        return (self.end_ms - self.start_ms) / 1000 / self.speed

    def position_ms(self, heard_s: float) -> float:
        within = heard_s % self.seconds if self.loop else min(heard_s, self.seconds)
        return self.start_ms + within * 1000 * self.speed


def audition(
    tape: Tape,
    passage: Passage,
    clicks_ms: Callable[[], Sequence[int]],
    tones: Callable[[], Sequence[Tone]] = tuple,
) -> Iterator[NDArray[np.int16]]:
    """The passage, block by block. The sorted clicks and tones may change while it plays."""
    first, last = (ms_to_samples(ms, tape.rate) for ms in passage[:2])
    ms_per_sample = 1000 * passage.speed / tape.rate
    while last > first:
        done = 0
        for block in stretched(tape, first, last, passage.speed):
            from_ms = passage.start_ms + done * ms_per_sample
            done += len(block)
            clicks, tune = clicks_ms(), tones()
            earliest = bisect_left(clicks, max(from_ms - _CLICK_MS * 2, passage.start_ms))
            latest = bisect_left(clicks, passage.start_ms + done * ms_per_sample)
            offsets = [round((ms - from_ms) / ms_per_sample) for ms in clicks[earliest:latest]]
            if clicks or tune:
                # The song is halved, so that they stand out of a loud mix.
                added = _clicks(len(block), offsets, tape.rate)
                added += played(tune, from_ms, len(block), tape.rate, passage.speed)
                block = np.clip(block // 2 + added[:, None], -32767, 32767).astype(np.int16)
            yield block
        if not passage.loop:
            return


def _clicks(samples: int, offsets: list[int], rate: int) -> NDArray[np.float32]:
    added = np.zeros(samples, np.float32)
    for offset in offsets:
        piece = _click(rate)[max(-offset, 0) : samples - offset]
        added[max(offset, 0) :][: len(piece)] = piece
    return added


@cache
def _click(rate: int) -> NDArray[np.int16]:
    seconds = np.arange(ms_to_samples(_CLICK_MS, rate)) / rate
    wave = 16_000 * np.cos(2 * np.pi * 2000 * seconds) * np.exp(-seconds / 0.003)
    return np.asarray(wave, np.int16)
