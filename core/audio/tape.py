"""A recording in memory, which can be drawn and played while the rest is still being read."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from singline.core.audio.peaks import Growing, Peaks
from singline.core.base.clock import ms_to_samples, samples_to_ms
from singline.core.base.progress import Progress

_FULL_SCALE = 32767


class Tape:
    """One thread appends; any thread may read."""

    def __init__(self, rate: int, expected_ms: int = 0) -> None:
        self.rate = rate
        self.peaks = Peaks()
        self.complete = False
        self._stereo = Growing(2, ms_to_samples(expected_ms, rate) + rate)

    def __len__(self) -> int:
        return len(self._stereo.rows)

    @property
    def duration_ms(self) -> int:
        return samples_to_ms(len(self), self.rate)

    def append(self, block: NDArray[np.float32]) -> None:
        stereo = (np.clip(np.nan_to_num(block), -1, 1) * _FULL_SCALE).astype(np.int16)
        self._stereo.append(stereo)
        self.peaks.append(_mixed(stereo))

    def stereo(self, first: int, last: int) -> NDArray[np.int16]:
        """Samples shaped (last - first, 2), with silence wherever the tape has none."""
        held = self._stereo.rows[max(first, 0) : max(last, 0)]
        if len(held) == last - first:
            return held
        padded = np.zeros((last - first, 2), np.int16)
        before = max(-first, 0)
        padded[before : before + len(held)] = held
        return padded

    def mono(self, first: int, last: int) -> NDArray[np.float32]:
        return _mixed(self.stereo(first, last)) / np.float32(_FULL_SCALE)

    def windows(self, starts: NDArray[np.int64], length: int) -> NDArray[np.float32]:
        """Mono stretches of one length, a row for each start."""
        pieces = [self.stereo(start, start + length) for start in starts.tolist()]
        return _mixed(np.concatenate(pieces)).reshape(-1, length) / np.float32(_FULL_SCALE)

    def outline(self, first: float, step: float, columns: int) -> NDArray[np.float32]:
        """The lowest, highest and RMS level of `step` samples a column, shaped (3, columns)."""
        edges = np.floor(first + step * np.arange(columns + 1)).astype(np.int64)
        found = self.peaks.outline(edges, lambda start, end: _mixed(self.stereo(start, end)))
        return found / np.float32(_FULL_SCALE)


def read_tape(
    path: Path, progress: Progress, track: int | None, on_start: Callable[[Tape], object]
) -> Tape:
    """Decode a file. `on_start` gets the tape while it is still empty."""
    from singline.core.audio.decode import MAX_HOURS, open_track

    with open_track(path, track) as source:
        tape = Tape(source.rate, min(source.stated_ms, MAX_HOURS * 3_600_000))
        on_start(tape)
        for block in source.blocks(progress):
            tape.append(block)
    tape.complete = True
    return tape


def _mixed(stereo: NDArray[np.int16]) -> NDArray[np.float32]:
    return (stereo[:, 0].astype(np.float32) + stereo[:, 1]) * np.float32(0.5)


def track_names(path: Path) -> list[str]:
    """Each audio track's number, and whatever the file says of it."""
    from singline.core.audio.decode import open_media

    with open_media(path) as container:
        return [
            " · ".join(filter(None, [str(number), stream.metadata.get("title"), stream.language]))
            for number, stream in enumerate(container.streams.audio, 1)
        ]
