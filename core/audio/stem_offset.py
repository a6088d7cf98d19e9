"""How far a stem lies from its mix. The mix holds the stem's very waveform, so this is exact."""

import numpy as np

from singline.core.audio.decode import Samples
from singline.core.base.clock import samples_to_ms
from singline.core.base.progress import Progress

RATE = 8000
REACH_S = 60

_PROBE_S = 5
_PROBES = 8
_AUDIBLE = 0.1  # of the loudest probe's power
_AGREEING = 0.75  # the share of the probes that must fit
_SURE = 8  # standard deviations of a probe's fit at all offsets. Chance reaches about 6.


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
    offset = REACH_S * RATE - best
    # A stem may go on beyond the mix, with a count-in or a tail.
    middles = np.array(starts) + _PROBE_S * RATE // 2 - offset
    sure = np.array([fit[best] > _SURE for fit in fits])
    judged = sure[sure | (middles > 0) & (middles < len(mix))]
    return samples_to_ms(offset, RATE) if sure.any() and judged.mean() >= _AGREEING else None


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
    first = max(start - REACH_S * RATE, 0)
    nearby = mix[first : start + REACH_S * RATE + len(probe)]
    size = 1 << (len(nearby) + len(probe)).bit_length()
    cross = np.fft.rfft(nearby, size) * np.fft.rfft(probe, size).conj()
    fit = np.abs(np.fft.irfft(cross / (np.abs(cross) + 1e-9), size))
    places = np.arange(-REACH_S * RATE, REACH_S * RATE + 1) + start - first
    overlapping = (places > -len(probe)) & (places < len(nearby))
    # The fit's energy is 1 in all, and lies wherever the mix has sound.
    spread = np.sqrt(max(len(nearby), len(probe)))
    return np.asarray(fit[places % size] * overlapping * spread, np.float32)
