"""Other versions of a recording, with known times: another speed, backing, room and codec."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import av
import numpy as np
import soxr

from singline.core.audio.decode import read_mono
from singline.core.base.clock import ms_to_samples
from singline.core.base.progress import Progress
from singline.core.models.hearing import RATE, Floats
from singline.core.song.document import Song

_CLEAR_MS = 1000  # between a backing and the nearest word
_SHORTEST_BACKING_MS = 3000


class Variation(NamedTuple):
    """A time `t` in the original is at `t * scale + shift_ms` here."""

    samples: Floats
    scale: float
    shift_ms: float


def backing_of(samples: Floats, song: Song) -> Floats:
    """The stretches in which nobody sings, joined up."""
    origin = song.recording.from_ms if song.recording else 0
    spans = sorted(span for word in song.words if (span := word.span))
    ends = [origin, *[span.end_ms + _CLEAR_MS for span in spans]]
    starts = [span.start_ms - _CLEAR_MS for span in spans]
    parts = [
        samples[ms_to_samples(end - origin, RATE) : ms_to_samples(start - origin, RATE)]
        for end, start in zip(ends, starts, strict=False)
        if start - end >= _SHORTEST_BACKING_MS
    ]
    return np.concatenate([samples[:0], *parts])


def varied(samples: Floats, backing: Floats, number: int, seed: int) -> Variation:
    """Even numbers are faster and higher, and odd ones slower and lower."""
    random = np.random.default_rng([seed, number])
    scale = 2 ** (random.uniform(1, 3) / 12 * (1 if number % 2 else -1))
    lead_in = int(random.integers(RATE))
    sound = np.pad(soxr.resample(samples, RATE, RATE * scale), (lead_in, 0))
    if random.random() < 0.5:
        sound = _with_echo(sound, random)
    if len(backing):
        other = np.resize(np.roll(backing, random.integers(len(backing))), len(sound))
        sound = sound + other * random.uniform(0.4, 0.9) * sound.std() / (other.std() + 1e-9)
    sound = (sound / (np.abs(sound).max() + 1e-9) * random.uniform(0.3, 0.9)).astype(np.float32)
    if random.random() < 0.5:
        sound = _through_mp3(sound)
    return Variation(sound, scale, lead_in * 1000 / RATE)


def _with_echo(sound: Floats, random: np.random.Generator) -> Floats:
    wet = sound.copy()
    for delay in random.integers(RATE // 50, RATE // 2, 12):
        wet[delay:] += sound[:-delay] * random.choice([-0.25, 0.25]) * np.exp(-3 * delay / RATE)
    return wet


def _through_mp3(sound: Floats) -> Floats:
    with TemporaryDirectory() as folder:
        path = Path(folder, "squeezed.mp3")
        with av.open(path, "w") as container:
            stream = container.add_stream("mp3", RATE, layout="mono", bit_rate=32_000)
            assert isinstance(stream, av.AudioStream)
            frame = av.AudioFrame.from_ndarray(sound[None], "fltp", "mono")
            frame.sample_rate, frame.pts = RATE, 0
            container.mux([*stream.encode(frame), *stream.encode(None)])
        return read_mono(path, RATE, Progress())
