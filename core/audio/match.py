"""Where each stretch of one mix lies in another: after a remix, a cut or an added bar."""

from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from singline.core.audio.spectrogram import ROWS, spectrogram
from singline.core.audio.tape import Tape
from singline.core.base.progress import Progress

Signature = NDArray[np.uint8]  # band levels, shaped (bands, frames)

FRAME_MS = 10
_BANDS = 16
_PROBE = 300  # frames of the old mix that are looked for at a time
_REACH = 12_000  # how far from the last match they are looked for
_CELL = 10  # frames that are judged together
_ALIKE = 0.4  # the correlation at which a cell is as likely the same music as not
_SWITCH = 2.5  # what a change of offset must gain, so that a repeated chorus does not tempt one


class Stretch(NamedTuple):
    """Part of the old mix, and what to add to its times. None where the new mix lacks it."""

    start_ms: int
    end_ms: int
    offset_ms: int | None


def signature(tape: Tape, progress: Progress) -> Signature:
    """Enough of a recording to find its parts again, at 100 kB a minute."""
    centres = np.arange(tape.duration_ms // FRAME_MS + 1) * (tape.rate * FRAME_MS) // 1000
    pieces = []
    for first in range(0, len(centres), 256):
        progress.step("Comparing the recordings", first, len(centres))
        rows = spectrogram(tape, centres[first : first + 256])
        pieces.append(rows.reshape(_BANDS, ROWS // _BANDS, -1).mean(axis=1).astype(np.uint8))
    return np.concatenate(pieces, axis=1)


def match(old: Signature, new: Signature, progress: Progress) -> list[Stretch]:
    """Stretches that cover the old mix from end to end."""
    before, after = _changes(old), _changes(new)
    offsets = _candidates(before, after, progress)
    gains = np.zeros((len(offsets) + 1, -(-before.shape[1] // _CELL)), np.float32)
    for row, offset in enumerate(offsets):
        progress.check()
        gains[row] = _likeness(before, _window(after, offset, before.shape[1])) - _ALIKE
    stretches, cell = [], 0
    for row, run in groupby(_best_path(gains)):
        start_ms, cell = cell * _CELL * FRAME_MS, cell + len(list(run))
        offset_ms = offsets[row] * FRAME_MS if row < len(offsets) else None
        stretches.append(Stretch(start_ms, cell * _CELL * FRAME_MS, offset_ms))
    return stretches


def _changes(levels: Signature) -> NDArray[np.float32]:
    """How each band moves, which equalisation and loudness leave alone."""
    padded = np.pad(levels.astype(np.float32), ((0, 0), (2, 2)), mode="edge")
    return padded[:, 4:] + padded[:, 3:-1] - padded[:, 1:-3] - padded[:, :-4]


def _window(frames: NDArray[np.float32], first: int, length: int) -> NDArray[np.float32]:
    held = frames[:, max(first, 0) : max(first + length, 0)]
    before = min(max(-first, 0), length)
    return np.pad(held, ((0, 0), (before, length - before - held.shape[1])))


def _candidates(
    before: NDArray[np.float32], after: NDArray[np.float32], progress: Progress
) -> list[int]:
    """The offset at which each probe fits best."""
    found: list[int] = []
    size = 1 << (2 * _REACH + _PROBE).bit_length()
    for first in range(0, before.shape[1], _PROBE):
        progress.step("Comparing the recordings", first, before.shape[1])
        probe = before[:, first : first + _PROBE]
        lowest = (int(np.median(found[-9:])) if found else 0) - _REACH
        nearby = _window(after, first + lowest, 2 * _REACH + _PROBE)
        spectrum = (np.fft.rfft(nearby, size) * np.fft.rfft(probe, size).conj()).sum(axis=0)
        energy = np.cumsum(np.r_[0, np.square(nearby).sum(axis=0)], dtype=np.float64)
        norms = np.sqrt((energy[_PROBE:] - energy[:-_PROBE]) * np.square(probe).sum()) + 1e3
        fit = np.fft.irfft(spectrum, size)[: len(norms)] / norms
        if fit.max() > _ALIKE:
            found.append(lowest + int(fit.argmax()))
    # Offsets a frame apart are one offset that falls between frames.
    distinct: list[int] = []
    for offset in sorted(set(found), key=lambda offset: -found.count(offset)):
        if all(abs(offset - other) > 1 for other in distinct):
            distinct.append(offset)
    return distinct


def _likeness(one: NDArray[np.float32], other: NDArray[np.float32]) -> NDArray[np.float32]:
    """The correlation in each cell. Silence is like silence."""
    cells = np.arange(0, one.shape[1], _CELL)
    both, ones, others = (
        np.add.reduceat((a * b).sum(axis=0), cells) + 100
        for a, b in ((one, other), (one, one), (other, other))
    )
    return np.asarray(both / np.sqrt(ones * others), np.float32)


def _best_path(gains: NDArray[np.float32]) -> list[int]:
    totals = np.zeros(len(gains))
    switches = []
    for gain in gains.T:
        leader = int(totals.argmax())
        switched = totals < totals[leader] - _SWITCH
        switches.append((leader, switched))
        totals = np.where(switched, totals[leader] - _SWITCH, totals) + gain
    path = [int(totals.argmax())]
    for leader, switched in reversed(switches[1:]):
        path.append(leader if switched[path[-1]] else path[-1])
    return path[::-1]
