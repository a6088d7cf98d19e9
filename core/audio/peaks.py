"""A waveform's outline at any zoom, in time that depends on its width and not on its length."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from singline.core.audio.pcm import FULL_SCALE

_BINS = (32, 512, 8192)  # samples in a bin, at each level of detail


class _Growing:
    """Rows of 16-bit numbers. A reader's `rows` stay valid while another thread appends."""

    def __init__(self, columns: int) -> None:
        self._store = np.empty((0, columns), np.int16)
        self.rows = self._store[:0]

    def append(self, rows: NDArray[np.int16]) -> None:
        held, total = len(self.rows), len(self.rows) + len(rows)
        if total > len(self._store):
            self._store = np.empty((2 * total, rows.shape[1]), np.int16)
            self._store[:held] = self.rows
        self._store[held:total] = rows
        self.rows = self._store[:total]


class Peaks:
    def __init__(self) -> None:
        self._levels = {size: _Growing(3) for size in _BINS}
        self._waiting = np.empty(0, np.float32)
        self.loudest = 0.0  # as a part of full scale

    def append(self, mono: NDArray[np.float32]) -> None:
        mono = np.concatenate([self._waiting, mono])
        whole = len(mono) - len(mono) % _BINS[-1]
        self._waiting = mono[whole:]
        self.loudest = max(self.loudest, float(np.abs(mono).max(initial=0)) / FULL_SCALE)
        found, finer = np.broadcast_to(mono[:whole], (3, whole)), 1
        for size in _BINS if whole else ():
            found = _pool(found, np.arange(0, found.shape[1] + 1, size // finer))
            self._levels[size].append(found.T.astype(np.int16))
            finer = size

    def finish(self) -> None:
        """Take in the last samples, which fill no whole bin."""
        self.append(np.zeros(-len(self._waiting) % _BINS[-1], np.float32))

    def outline(
        self, edges: NDArray[np.int64], samples: Callable[[int, int], NDArray[np.float32]]
    ) -> NDArray[np.float32]:
        """Lowest, highest and RMS between each pair of edges. Close up, `samples` is read."""
        step = (edges[-1] - edges[0]) / (len(edges) - 1)
        size = max([size for size in _BINS if size <= step], default=1)
        edges = edges // size
        first, last = int(edges[0]), int(edges[-1]) + 1
        if size == 1:
            return _pool(np.broadcast_to(samples(first, last), (3, last - first)), edges - first)
        held = self._levels[size].rows[max(first, 0) : max(last, 0)]
        bins = np.zeros((3, last - first), np.float32)
        bins[:, max(-first, 0) :][:, : len(held)] = held.T
        return _pool(bins, edges - first)


def _pool(bins: NDArray[np.float32], edges: NDArray[np.int64]) -> NDArray[np.float32]:
    lowest, highest, rms = bins[:, : max(edges[-1], edges[-2] + 1)]
    starts = edges[:-1]
    power = np.add.reduceat(np.square(rms), starts) / np.maximum(np.diff(edges), 1)
    pooled = np.minimum.reduceat(lowest, starts), np.maximum.reduceat(highest, starts)
    return np.array([*pooled, np.sqrt(power)], np.float32)
