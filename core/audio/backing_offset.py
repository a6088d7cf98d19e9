"""How far a backing track lies from the recording that was timed."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from singline.core.audio.decode import Samples
from singline.core.base.clock import clock_text
from singline.core.base.errors import AudioError
from singline.core.base.progress import Progress

RATE = 8000
MAX_MINUTES = 30

_HOP_MS, _HOP, _FRAME = 10, 80, 512
_BAND_EDGES = np.unique(np.geomspace(3, _FRAME // 2, 48).astype(int))[:-1]
_PASSAGE = 600  # frames that are compared at a time
# Fits are in standard deviations of a passage's fit at all offsets. Chance reaches about 4.
_LIKELY, _SURE = 5.5, 10  # for two passages at one offset, and for one alone
_REFUSAL = "The backing track does not fit the timed recording: {}."


def backing_offset(
    timed: Samples, backing: Samples, sung: tuple[int, int], progress: Progress
) -> int:
    """What to add to a time in `timed` to reach the same music in `backing`, in milliseconds.

    Both are mono at `RATE`. One offset must hold from the first to the last of the `sung` times.
    """
    if max(len(timed), len(backing)) > MAX_MINUTES * 60 * RATE:
        raise AudioError(f"A backing track can only be matched within {MAX_MINUTES} minutes.")
    ours, theirs = _onsets(timed), _onsets(backing)
    first, last = (min(max(ms // _HOP_MS, 0), ours.shape[1]) for ms in sung)
    if last - first < 3 * _PASSAGE:
        first, last = 0, ours.shape[1]
    length = min(_PASSAGE, last - first)
    starts = np.linspace(first, last - length, (last - first) // length).astype(int)

    size = 1 << (theirs.shape[1] + 2 * length).bit_length()
    padded = np.pad(theirs, ((0, 0), (length, length)))
    spectrum = np.fft.rfft(padded, size)
    energy = np.cumsum(np.r_[0, np.square(padded).sum(axis=0)], dtype=np.float64)
    norms = np.sqrt(energy[length:] - energy[:-length])
    norms = np.maximum(norms, 0.5 * np.median(norms) + 1e-6)
    # A row for each passage, and a column for each offset from `-last - length` on.
    fits = np.zeros((len(starts), last + len(norms)), np.float32)
    for row, start in enumerate(starts):
        progress.step("Matching the backing track", row, len(starts))
        passage = ours[:, start : start + length]
        product = np.fft.irfft((spectrum * np.fft.rfft(passage, size).conj()).sum(axis=0), size)
        fit = product[: len(norms)] / norms
        fit /= fit.std() + 1e-3
        fits[row, last - start : last - start + len(norms)] = fit

    total = fits.sum(axis=0)
    best = int(total.argmax())
    here = fits[:, max(best - 2, 0) : best + 3].max(axis=1)
    # A passage with no accompaniment fits nowhere. One that fits better elsewhere has moved.
    alone = fits.max(axis=1)
    with_next = np.r_[np.minimum(fits[:-1], fits[1:]).max(axis=1), 0]
    moved = (here < 0.6 * alone) & ((alone > _SURE) | (with_next > np.maximum(_LIKELY, 2 * here)))
    if moved.any():
        where = clock_text(int(starts[moved.argmax()]) * _HOP_MS)
        raise AudioError(_REFUSAL.format(f"its arrangement or tempo differs near {where}"))
    if np.median(here) < 2.5 + 4 / np.sqrt(len(here)):
        raise AudioError(_REFUSAL.format("it is other music, or in another key or tempo"))
    offset_ms = round((best + _vertex(total, best) - last - length) * _HOP_MS)
    if sung[0] + offset_ms < -2000 or sung[1] + offset_ms > len(backing) * 1000 // RATE + 2000:
        raise AudioError(_REFUSAL.format("it does not last as long as the singing"))
    return offset_ms


def _onsets(samples: Samples) -> NDArray[np.float32]:
    """How each band's level changes, shaped (bands, frames). Mastering leaves it alone."""
    frames = sliding_window_view(np.pad(samples, (0, _FRAME + 4 * _HOP)), _FRAME)[::_HOP]
    window = np.hanning(_FRAME).astype(np.float32)
    blocks = [
        np.add.reduceat(np.abs(np.fft.rfft(frames[at : at + 4096] * window)), _BAND_EDGES, axis=1)
        for at in range(0, len(frames), 4096)
    ]
    bands = np.concatenate(blocks).T
    levels = np.log(bands + 0.1 * bands.mean(axis=1, keepdims=True) + 1e-6)
    changes = np.clip(levels[:, 2:] - levels[:, :-2], -0.5, 0.5)
    # What all bands share is the beat, which any two songs at one tempo have in common.
    return np.asarray(changes - changes.mean(axis=0), np.float32)


def _vertex(values: NDArray[np.float32], at: int) -> float:
    """Where a peak lies between its frames, by the parabola through it and its neighbours."""
    before, peak, after = np.pad(values, 1)[at : at + 3]
    return float((before - after) / (2 * (before - 2 * peak + after) - 1e-9))
