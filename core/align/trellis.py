"""The one search: forward-backward, or the best path, over a banded left-to-right graph.

Both model families and the boundary refinement describe their problem as a `Trellis`.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from singline.core.models.hearing import Array
from singline.core.models.runtimes.compiled import Loop

NEVER = -1e9  # finite, so that a search with no way through still ends
START = 0

_sweep = Loop(__name__, "sweep")
_medians = Loop(__name__, "medians")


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

    def first(self, state: int) -> int:
        return int(self._firsts[state])

    def entries(self, state: int) -> Array:
        """For each frame of its band, the log chance that the state is entered there."""
        return self._entries[self._offsets[state] : self._offsets[state + 1]]

    def medians(self) -> tuple[Array, Array]:
        """Each state's median entry, as a fractional frame, and the chance that it is entered."""
        frames, chances = self._firsts.astype(np.float64), np.empty(len(self._firsts))
        _medians(self._offsets, self._entries, frames, chances)
        return frames, chances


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
        self._stay.append(np.full(len(enter), NEVER, np.float32) if stay is None else stay)
        self._arcs.extend(arcs)
        self._arc_ends.append(len(self._arcs))
        return len(self._firsts) - 1

    def solve(self, last: int, arcs: Iterable[Arc], *, best: bool = False) -> Solution:
        """Once, ending just before frame `last`. With `best`, chances are of the best path."""
        self.add(last, np.zeros(1), None, arcs)
        firsts = np.array(self._firsts)
        offsets = np.cumsum([0, *map(len, self._enter)])
        sources, scores, delays = zip(*self._arcs, strict=True)
        enter, stay = _joined(self._enter), _joined(self._stay)
        entries, onward = np.empty(len(enter)), np.empty(len(enter))
        _sweep(
            firsts,
            offsets,
            enter,
            stay,
            np.array(self._arc_ends),
            np.array(sources),
            np.array(scores, np.float64),
            np.array(delays),
            best,
            entries,
            onward,
        )
        score = float(entries[-1])
        onward -= score
        entries += onward
        return Solution(score, firsts, offsets, entries)


def _joined(rows: list[Array]) -> Array:
    """Empties the list, since hours of rows take as much memory as the search itself."""
    joined = np.concatenate(rows, dtype=np.float32)
    rows.clear()
    return joined
