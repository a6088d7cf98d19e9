"""A decoded recording, which can be drawn and played while the rest is still being read."""

import weakref
from collections.abc import Callable
from contextlib import suppress
from tempfile import SpooledTemporaryFile
from threading import Lock

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from singline.core.audio.clip import Clip, open_clip
from singline.core.audio.pcm import FULL_SCALE, sixteen_bit
from singline.core.audio.peaks import Peaks
from singline.core.base.clock import samples_to_ms
from singline.core.base.errors import OutputError
from singline.core.base.folders import cache_folder
from singline.core.base.progress import Progress

IN_MEMORY_BYTES = 100_000_000  # nine minutes; a longer tape moves to a nameless file in the cache

_SAMPLE_BYTES = 4


class Tape:
    """One thread appends; any thread may read."""

    def __init__(self, rate: int) -> None:
        self.rate = rate
        self.peaks = Peaks()
        self.complete = False
        self._length = 0
        self._lock = Lock()
        folder = cache_folder()
        with suppress(OSError):  # a short tape never needs it
            folder.mkdir(parents=True, exist_ok=True)
        self._file = SpooledTemporaryFile(IN_MEMORY_BYTES, dir=str(folder))  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    def __len__(self) -> int:
        return self._length

    @property
    def duration_ms(self) -> int:
        return samples_to_ms(len(self), self.rate)

    def append(self, block: NDArray[np.float32]) -> None:
        stereo = sixteen_bit(block)
        try:
            with self._lock:
                self._file.seek(self._length * _SAMPLE_BYTES)
                self._file.write(stereo.tobytes())
                self._file.flush()
        except OSError as error:
            raise OutputError(
                f"A long recording needs room in {cache_folder()}: {error.strerror}."
            ) from error
        self._length += len(stereo)
        self.peaks.append(_mixed(stereo))

    def finish(self) -> None:
        self.peaks.finish()
        self.complete = True

    def stereo(self, first: int, last: int) -> NDArray[np.int16]:
        """Samples shaped (last - first, 2), with silence wherever the tape has none."""
        samples = np.zeros((last - first, 2), np.int16)
        start, end = max(first, 0), min(last, self._length)
        if start < end:
            with self._lock:
                self._file.seek(start * _SAMPLE_BYTES)
                self._file.readinto(samples[start - first : end - first].data)
        return samples

    def mono(self, first: int, last: int) -> NDArray[np.float32]:
        return _mixed(self.stereo(first, last)) / np.float32(FULL_SCALE)

    def windows(self, starts: NDArray[np.int64], length: int) -> NDArray[np.float32]:
        """Mono stretches of one length, a row for each of these rising starts."""
        first, last = int(starts[0]), int(starts[-1]) + length
        if last - first <= len(starts) * length:  # they overlap, so one read is less work
            return sliding_window_view(self.mono(first, last), length)[starts - first]
        pieces = [self.stereo(start, start + length) for start in starts.tolist()]
        return _mixed(np.concatenate(pieces)).reshape(-1, length) / np.float32(FULL_SCALE)

    def outline(self, first: float, step: float, columns: int) -> NDArray[np.float32]:
        """The lowest, highest and RMS level of `step` samples a column, shaped (3, columns)."""
        edges = np.floor(first + step * np.arange(columns + 1)).astype(np.int64)
        found = self.peaks.outline(edges, lambda start, end: _mixed(self.stereo(start, end)))
        return found / np.float32(FULL_SCALE)


def read_tape(
    clip: Clip, progress: Progress, on_start: Callable[[Tape], object] = lambda tape: None
) -> Tape:
    """`on_start` gets the tape while it is still empty."""
    with open_clip(clip, progress) as (rate, blocks):
        on_start(tape := Tape(rate))
        for block in blocks:
            tape.append(block)
    tape.finish()
    return tape


def _mixed(stereo: NDArray[np.int16]) -> NDArray[np.float32]:
    return (stereo[:, 0].astype(np.float32) + stereo[:, 1]) * np.float32(0.5)
