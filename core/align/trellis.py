"""The one search: forward-backward, or the best path, over a banded left-to-right graph.

Both model families and the boundary refinement describe their problem as a `Trellis`.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numba
import numpy as np

from singline.core.models.hearing import Array

NEVER = -1e9  # finite, so that a search with no way through still ends
START = 0


class Arc(NamedTuple):
    """A way in: from `source`'s last frame, `delay` frames later. Scores are logarithms."""

    source: int
    score: float = 0.0
    delay: int = 1


@dataclass(frozen=True)
class Solution:
    score: float
    _firsts: Array
    _offsets: Array
    _entries: Array
    _visits: Array

    def first(self, state: int) -> int:
        return int(self._firsts[state])

    def entries(self, state: int) -> Array:
        """For each frame of its band, the log chance that the state is entered there."""
        return self._entries[self._offsets[state] : self._offsets[state + 1]]

    def visits(self, state: int) -> Array:
        """For each frame of its band, the log chance of being in the state."""
        return self._visits[self._offsets[state] : self._offsets[state + 1]]

    def medians(self) -> tuple[Array, Array]:
        """Each state's median entry, as a fractional frame, and the chance that it is entered."""
        return _medians(self._firsts, self._offsets, self._entries)


class Trellis:
    """Paths run from `START`, just before frame `first`, to the end given to `solve`."""

    def __init__(self, first: int) -> None:
        self._firsts: list[int] = []
        self._enter: list[Array] = []
        self._stay: list[Array] = []
        self._arcs: list[Arc] = []
        self._arc_ends = [0]
        self.add(first - 1, np.zeros(1), None, ())

    def add(self, first: int, enter: Array, stay: Array | None, arcs: Iterable[Arc]) -> int:
        """A state that may hold `len(enter)` frames from `first`.

        `enter` scores its first frame and `stay` each later one; with no `stay` it lasts a frame.
        """
        self._firsts.append(first)
        self._enter.append(enter)
        self._stay.append(np.full(len(enter), NEVER) if stay is None else stay)
        self._arcs.extend(arcs)
        self._arc_ends.append(len(self._arcs))
        return len(self._firsts) - 1

    def solve(self, last: int, arcs: Iterable[Arc], *, best: bool = False) -> Solution:
        """End at frame `last`, exclusive. With `best`, chances are of the best path through."""
        self.add(last, np.zeros(1), None, arcs)
        firsts = np.array(self._firsts)
        offsets = np.cumsum([0, *map(len, self._enter)])
        sources, scores, delays = zip(*self._arcs, strict=True)
        score, entries, visits = _sweep(
            firsts,
            offsets,
            np.concatenate(self._enter, dtype=np.float32),
            np.concatenate(self._stay, dtype=np.float32),
            np.array(self._arc_ends),
            np.array(sources),
            np.array(scores, np.float64),
            np.array(delays),
            best,
        )
        return Solution(score, firsts, offsets, entries, visits)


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


@numba.njit(cache=True, nogil=True)
def _sweep(
    firsts: Array,
    offsets: Array,
    enter: Array,
    stay: Array,
    arc_ends: Array,
    sources: Array,
    scores: Array,
    delays: Array,
    best: bool,
) -> tuple[float, Array, Array]:
    cells = len(enter)
    entries, forward = np.full(cells, NEVER * 1e3), np.empty(cells)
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
        held = NEVER * 1e3
        for cell in range(low, high):
            entries[cell] += enter[cell]
            held = forward[cell] = _either(entries[cell], held + stay[cell], best)
    total = forward[-1]

    backward = np.full(cells, NEVER * 1e3)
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
                onward = backward[cell] + enter[cell] + scores[arc]
                backward[cell + shift] = _either(backward[cell + shift], onward, best)
    for cell in range(cells):
        entries[cell] += backward[cell] - total
        forward[cell] += backward[cell] - total
    return total, entries, forward


@numba.njit(cache=True, nogil=True)
def _medians(firsts: Array, offsets: Array, entries: Array) -> tuple[Array, Array]:
    frames, chances = firsts.astype(np.float64), np.zeros(len(firsts))
    for state in range(len(firsts)):
        row = entries[offsets[state] : offsets[state + 1]]
        peak, total = NEVER * 1e6, 0.0
        for score in row:
            peak = max(peak, score)
        for score in row:
            if score > peak - _REACH:
                total += np.exp(score - peak)
        chances[state] = total * np.exp(peak)
        left = total / 2
        for frame, score in enumerate(row):
            if score > peak - _REACH:
                weight = np.exp(score - peak)
                if weight >= left:
                    frames[state] += frame - 0.5 + left / weight
                    break
                left -= weight
    return frames, chances
