"""How far a stem lies from its mix. The mix holds the stem's very waveform, so this is exact."""

import numpy as np

from singline.core.audio.decode import Samples
from singline.core.base.clock import samples_to_ms
from singline.core.base.progress import Progress

RATE = 8000
REACH_S = 60

_PROBE_S = 5
_PROBES = 8
_SIZE = 1 << ((2 * REACH_S + _PROBE_S) * RATE).bit_length()
_AUDIBLE = 0.1  # of the loudest probe's power
_SURE = 12  # standard deviations of a probe's fit at all offsets. Chance reaches about 6.


def stem_offset(mix: Samples, stem: Samples, progress: Progress) -> int | None:
    """What to add to a time in `mix` to reach it in `stem`, or None if no one offset fits.

    Both are mono at `RATE`, and start within `REACH_S` of each other.
    """
    starts, fits = _probes(stem), []
    for done, start in enumerate(starts):
        progress.step("Matching the stem", done, len(starts))
        fits.append(_fit(mix, stem[start : start + _PROBE_S * RATE], start))
    if not fits:
        return None
    # Loops and repeats let one probe fit in several places, but only the true one suits them all.
    best = int(np.minimum(fits, 4 * _SURE).sum(axis=0).argmax())
    if np.mean([fit[best] > _SURE for fit in fits]) < 0.75:
        return None
    return samples_to_ms(REACH_S * RATE - best, RATE)


def _probes(stem: Samples) -> list[int]:
    """Where to take them: evenly among the stretches in which the stem sounds."""
    starts = np.arange(0, max(len(stem) - RATE, 1), _PROBE_S * RATE)
    pieces = (stem[start : start + _PROBE_S * RATE] for start in starts)
    powers = np.array([piece @ piece for piece in pieces])
    audible = starts[powers > _AUDIBLE * powers.max()]
    chosen = np.linspace(0, len(audible) - 1, min(_PROBES, len(audible))).astype(int)
    return [int(start) for start in audible[chosen]]


def _fit(mix: Samples, probe: Samples, start: int) -> Samples:
    """At each place from `REACH_S` before `start` to as far after, by phase alone (GCC-PHAT)."""
    first = start - REACH_S * RATE
    nearby = np.pad(mix[max(first, 0) : start + REACH_S * RATE + len(probe)], (max(-first, 0), 1))
    cross = np.fft.rfft(nearby, _SIZE) * np.fft.rfft(probe, _SIZE).conj()
    fit = np.fft.irfft(cross / (np.abs(cross) + 1e-9), _SIZE)[: 2 * REACH_S * RATE + 1]
    # The fit's energy is 1 in all, and lies wherever the mix has sound.
    spread = np.sqrt(max(len(nearby) - max(-first, 0), len(probe)))
    return np.asarray(np.abs(fit) * spread, np.float32)
