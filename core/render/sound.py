"""The sound of a render. It comes through Singline's own decoder, so it keeps the timed clock."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from singline.core.audio.decode import Samples, open_track, read_mono
from singline.core.audio.offset import MAX_MINUTES, RATE, backing_offset
from singline.core.base.clock import ms_to_samples, samples_to_ms
from singline.core.base.errors import AudioError
from singline.core.base.progress import Progress

_FILE = "sound.pcm"


class Part(NamedTuple):
    """A stretch of one track of a file. Before the file's start there is silence."""

    path: Path
    track: int | None
    from_ms: int
    to_ms: int | None
    padded: bool = False  # and after its end too, up to `to_ms`


class RawSound(NamedTuple):
    arguments: list[str]  # that make it one of FFmpeg's inputs
    duration_ms: int


def matching(part: Part, backing: Path, sung: tuple[int, int], progress: Progress) -> Part:
    """The stretch of a backing track that stands for `part`. `sung` counts from its start."""
    too_long_ms = (MAX_MINUTES * 60 + 1) * 1000
    theirs = read_mono(backing, RATE, progress, to_ms=too_long_ms)
    to_ms = min(part.to_ms or part.from_ms + too_long_ms, part.from_ms + too_long_ms)
    ours = read_mono(part.path, RATE, progress, part.track, part.from_ms, to_ms)
    offset_ms = backing_offset(ours, theirs, sung, progress)
    length_ms = samples_to_ms(len(ours), RATE)
    return Part(backing, None, offset_ms, offset_ms + length_ms, padded=True)


def _blocks(part: Part, progress: Progress) -> Iterator[tuple[Samples, int]]:
    """The part's samples, each block with their rate."""
    with open_track(part.path, part.track) as track:
        first = ms_to_samples(part.from_ms, track.rate)
        last = math.inf if part.to_ms is None else ms_to_samples(part.to_ms, track.rate)
        yield np.zeros((max(-first, 0), 2), np.float32), track.rate
        position = 0
        for block in track.blocks(progress):
            yield (
                block[max(first - position, 0) : int(min(last - position, len(block)))],
                track.rate,
            )
            if (position := position + len(block)) >= last:
                return
        if position <= first:
            raise AudioError(f"{part.path} ends before the part that was timed.")
        if part.to_ms is not None and part.padded:
            yield np.zeros((int(last) - position, 2), np.float32), track.rate


def write_raw(part: Part, folder: Path, progress: Progress) -> RawSound:
    samples = rate = 0
    with (folder / _FILE).open("wb") as file:
        for block, rate in _blocks(part, progress):  # noqa: B007 (the last rate is wanted below)
            file.write(np.nan_to_num(block).astype("<f4").tobytes())
            samples += len(block)
    arguments = ["-f", "f32le", "-ar", str(rate), "-ch_layout", "stereo", "-i", _FILE]
    return RawSound(arguments, samples_to_ms(samples, rate))
