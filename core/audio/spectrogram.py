"""Columns of a spectrogram, worked out only for what is on screen."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from singline.core.audio.tape import Tape

ROWS = 192
_WINDOW_S = 0.035  # short enough for consonants, long enough to show a voice's harmonics
_LOWEST_HZ, _HIGHEST_HZ = 80, 10_000
_RANGE_DB, _TOP_DB = 56, -14


def spectrogram(tape: Tape, centres: NDArray[np.int64]) -> NDArray[np.uint8]:
    """Brightness at each of these samples, shaped (ROWS, columns), with the highest pitch first."""
    window, size, bins, tilt_db = _analysis(tape.rate)
    frames = tape.windows(centres - len(window) // 2, len(window)) * window
    magnitudes = np.abs(np.fft.rfft(frames, size)[:, : bins[-1] + 1])
    rows = np.maximum.reduceat(magnitudes, bins, axis=1) / max(tape.peaks.loudest, 1e-3)
    level = (20 * np.log10(rows + 1e-9) + tilt_db - _TOP_DB) / _RANGE_DB + 1
    return np.ascontiguousarray((np.clip(level, 0, 1) * 255).astype(np.uint8).T[::-1])


def row_frequencies(rate: int) -> NDArray[np.float64]:
    """In hertz, from the lowest, evenly spaced in mels."""
    top = min(_HIGHEST_HZ, rate / 2)
    return np.asarray(np.geomspace(_LOWEST_HZ + 700, top + 700, ROWS) - 700, np.float64)


@cache
def _analysis(rate: int) -> tuple[NDArray[np.float32], int, NDArray[np.int64], NDArray[np.float32]]:
    window = np.hanning(round(rate * _WINDOW_S))
    size = 1 << len(window).bit_length()
    hertz = row_frequencies(rate)
    tilt_db = 3 * np.log2(hertz / 500)  # music falls off with pitch; this evens it out
    bins = np.round(hertz * size / rate).astype(np.int64)
    return (2 * window / window.sum()).astype(np.float32), size, bins, tilt_db.astype(np.float32)
