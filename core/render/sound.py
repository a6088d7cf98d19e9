"""The sound of a render. It comes through Singline's own decoder, so it keeps the timed clock."""

from pathlib import Path
from typing import NamedTuple

from singline.core.audio.backing_offset import MAX_MINUTES, RATE, backing_offset
from singline.core.audio.clip import Clip, open_clip
from singline.core.audio.decode import read_mono
from singline.core.base.clock import samples_to_ms
from singline.core.base.progress import Progress

_FILE = "sound.pcm"
_SAMPLE_BYTES = 8  # two channels of 32-bit floats


class RawSound(NamedTuple):
    arguments: list[str]  # that make it one of FFmpeg's inputs
    duration_ms: int


def matching(clip: Clip, backing: Path, sung: tuple[int, int], progress: Progress) -> Clip:
    """The stretch of a backing track that stands for `clip`. `sung` counts from its start."""
    too_long_ms = (MAX_MINUTES * 60 + 1) * 1000
    theirs = read_mono(backing, RATE, progress, to_ms=too_long_ms)
    to_ms = min(clip.to_ms or clip.from_ms + too_long_ms, clip.from_ms + too_long_ms)
    ours = read_mono(clip.path, RATE, progress, clip.track, clip.from_ms, to_ms)
    offset_ms = backing_offset(ours, theirs, sung, progress)
    length_ms = samples_to_ms(len(ours), RATE)
    return Clip(backing, None, offset_ms, offset_ms + length_ms, padded=True)


def write_raw(clip: Clip, folder: Path, progress: Progress) -> RawSound:
    with open_clip(clip, progress) as (rate, blocks), (folder / _FILE).open("wb") as file:
        size = sum(file.write(block.astype("<f4").tobytes()) for block in blocks)
    arguments = ["-f", "f32le", "-ar", str(rate), "-ch_layout", "stereo", "-i", _FILE]
    return RawSound(arguments, samples_to_ms(size // _SAMPLE_BYTES, rate))
