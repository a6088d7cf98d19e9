"""A stretch of a recording, read block by block so that its length costs no memory."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soxr

from singline.core.audio.decode import MAX_HOURS, Samples, Track, open_track
from singline.core.base.clock import ms_to_samples, samples_to_ms
from singline.core.base.errors import AudioError
from singline.core.base.progress import Progress

_SILENT_BLOCK = 1 << 16


class Clip(NamedTuple):
    """Before the file's start there is silence."""

    path: Path
    track: int | None = None
    from_ms: int = 0
    to_ms: int | None = None
    padded: bool = False  # and after its end too, up to `to_ms`


class Stream(NamedTuple):
    rate: int
    blocks: Iterator[Samples]  # stereo, shaped (samples, 2)

    def at_rate(self, rate: int) -> "Stream":
        return self if rate == self.rate else Stream(rate, _resampled(self, rate))

    def reporting(self, progress: Progress, label: str, length_ms: int) -> "Stream":
        return Stream(self.rate, _reported(self, progress, label, length_ms))


@contextmanager
def open_clip(clip: Clip, progress: Progress) -> Iterator[Stream]:
    if (clip.to_ms or 0) - clip.from_ms > MAX_HOURS * 3_600_000:
        raise AudioError(f"That part of {clip.path} is longer than the limit of {MAX_HOURS} hours.")
    with open_track(clip.path, clip.track) as track:
        yield Stream(track.rate, _blocks(clip, track, progress))


def _blocks(clip: Clip, track: Track, progress: Progress) -> Iterator[Samples]:
    first = ms_to_samples(clip.from_ms, track.rate)
    last = None if clip.to_ms is None else ms_to_samples(clip.to_ms, track.rate)
    yield from _silence(min(last or 0, 0) - first, progress)
    from_s = max(clip.from_ms // 1000, 0)
    position = from_s * track.rate
    for block in track.blocks(progress, from_s):
        end = None if last is None else max(last - position, 0)
        if len(wanted := block[max(first - position, 0) : end]):
            yield np.nan_to_num(wanted)
        position += len(block)
        if last is not None and position >= last:
            return
    if position <= first:
        raise AudioError(f"{clip.path} ends before the part that was timed.")
    if last is not None and clip.padded:
        yield from _silence(last - position, progress)


def _silence(samples: int, progress: Progress) -> Iterator[Samples]:
    for done in range(0, samples, _SILENT_BLOCK):
        progress.check()
        yield np.zeros((min(_SILENT_BLOCK, samples - done), 2), np.float32)


def _resampled(stream: Stream, rate: int) -> Iterator[Samples]:
    resampler = soxr.ResampleStream(stream.rate, rate, 2)
    yield from map(resampler.resample_chunk, stream.blocks)
    yield resampler.resample_chunk(np.empty((0, 2), np.float32), last=True)


def _reported(stream: Stream, progress: Progress, label: str, length_ms: int) -> Iterator[Samples]:
    done = 0
    for block in stream.blocks:
        progress.step(label, samples_to_ms(done, stream.rate), length_ms)
        done += len(block)
        yield block
