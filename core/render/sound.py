"""The sound of a render. It comes through Singline's own decoder, so it keeps the timed clock."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from singline.core.audio.decode import open_track, read_mono
from singline.core.audio.offset import MAX_MINUTES, RATE, backing_offset
from singline.core.base.clock import ms_to_samples, samples_to_ms
from singline.core.base.errors import AudioError
from singline.core.base.progress import Progress

_FILE = "sound.pcm"
_SAMPLE_BYTES = 8  # two channels of 32-bit floats


class Part(NamedTuple):
    """A stretch of one track of a file. Before the file's start there is silence."""

    path: Path
    track: int | None
    from_ms: int
    to_ms: int | None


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
    return Part(backing, None, offset_ms, offset_ms + length_ms)


def write_raw(part: Part, folder: Path, progress: Progress) -> RawSound:
    with open_track(part.path, part.track) as track, (folder / _FILE).open("wb") as file:
        first = ms_to_samples(part.from_ms, track.rate)
        last = None if part.to_ms is None else ms_to_samples(part.to_ms, track.rate)
        file.write(bytes(max(-first, 0) * _SAMPLE_BYTES))
        position = 0
        for block in track.blocks(progress):
            wanted = block[max(first - position, 0) : None if last is None else last - position]
            file.write(np.nan_to_num(wanted).astype("<f4").tobytes())
            position += len(block)
            if last is not None and position >= last:
                break
        if not file.tell():
            raise AudioError(f"{part.path} ends before the part that was timed.")
        if last is not None:
            file.truncate((last - first) * _SAMPLE_BYTES)
        samples = file.seek(0, 2) // _SAMPLE_BYTES
    arguments = ["-f", "f32le", "-ar", str(track.rate), "-ch_layout", "stereo", "-i", _FILE]
    return RawSound(arguments, samples_to_ms(samples, track.rate))
