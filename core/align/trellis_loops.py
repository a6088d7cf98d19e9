"""The inner loops of `trellis`."""

import math

import numba
import numpy as np

from singline.core.models.hearing import Array
from singline.core.models.runtimes.compiling import standalone

_IMPOSSIBLE = -1e12  # far below any sum of `trellis.NEVER`
_REACH, _STEPS = 16, 64
_LOG_ONE_PLUS = np.log1p(np.exp(-np.arange(_REACH * _STEPS + 2) / _STEPS))


@numba.njit(inline="always")
def _either(a: float, b: float, best: bool) -> float:
    """log(exp(a) + exp(b)), from a table."""
    high, apart = max(a, b), abs(a - b) * _STEPS
    if best or not apart < _REACH * _STEPS:
        return high
    step = int(apart)
    low, up = _LOG_ONE_PLUS[step], _LOG_ONE_PLUS[step + 1]
    return float(high + low + (up - low) * (apart - step))


@standalone()
def sweep(
    firsts: Array,
    offsets: Array,
    enter: Array,
    stay: Array,
    arc_ends: Array,
    sources: Array,
    scores: Array,
    delays: Array,
    best: bool,
    entries: Array,
    onward: Array,
) -> None:
    """Scores each cell: the paths that enter it, and those that go on from it."""
    forward = backward = onward  # the second pass has no need of the first
    entries[:] = _IMPOSSIBLE
    entries[0] = 0
    for state in range(len(firsts)):
        low, high = offsets[state], offsets[state + 1]
        for arc in range(arc_ends[state], arc_ends[state + 1]):
            source = sources[arc]
            shift = offsets[source] - low + firsts[state] - firsts[source] - delays[arc]
            for cell in range(
                max(low, offsets[source] - shift), min(high, offsets[source + 1] - shift)
            ):
                entries[cell] = _either(entries[cell], forward[cell + shift] + scores[arc], best)
        held = _IMPOSSIBLE
        for cell in range(low, high):
            entries[cell] += enter[cell]
            held = forward[cell] = _either(entries[cell], held + stay[cell], best)

    backward[:] = _IMPOSSIBLE
    backward[-1] = 0
    for state in range(len(firsts) - 1, -1, -1):
        low, high = offsets[state], offsets[state + 1]
        for cell in range(high - 2, low - 1, -1):
            backward[cell] = _either(backward[cell], backward[cell + 1] + stay[cell + 1], best)
        for arc in range(arc_ends[state], arc_ends[state + 1]):
            source = sources[arc]
            shift = offsets[source] - low + firsts[state] - firsts[source] - delays[arc]
            for cell in range(
                max(low, offsets[source] - shift), min(high, offsets[source + 1] - shift)
            ):
                through = backward[cell] + enter[cell] + scores[arc]
                backward[cell + shift] = _either(backward[cell + shift], through, best)


@standalone()
def medians(offsets: Array, entries: Array, frames: Array, chances: Array) -> None:
    """Moves each state's frame on to its median entry, and notes the chance of any entry."""
    for state in range(len(frames)):
        row = entries[offsets[state] : offsets[state + 1]]
        peak, total = _IMPOSSIBLE * 1e3, 0.0
        for score in row:
            peak = max(peak, score)
        for score in row:
            if score > peak - _REACH:
                total += math.exp(score - peak)
        chances[state] = total * math.exp(peak)
        left = total / 2
        for frame, score in enumerate(row):
            if score > peak - _REACH:
                weight = math.exp(score - peak)
                if weight >= left:
                    frames[state] += frame - 0.5 + left / weight
                    break
                left -= weight
