"""The demo as a vocal stem, under an accompaniment made for it."""

from functools import cache

import numpy as np
import soundfile

from singline.core.audio.decode import read_mono
from singline.core.base.progress import Progress
from support.demo import DEMO_AUDIO

RATE = 16_000


@cache
def stems():
    """Vocals and accompaniment. The latter is the demo backwards, loud enough to drown it."""
    vocals = read_mono(DEMO_AUDIO, RATE, Progress())
    noise = np.random.default_rng(0).normal(0, 0.01, len(vocals))
    return 0.2 * vocals, 0.6 * np.roll(vocals[::-1], 3 * RATE) + noise


def write(path, samples, offset_ms=0):
    """With that much silence in front, or that much cut off."""
    shift = offset_ms * RATE // 1000
    mono = np.r_[np.zeros(max(shift, 0)), samples[max(-shift, 0) :]]
    soundfile.write(path, np.c_[mono, mono], RATE)
    return path


def write_mix(path, seconds=None):
    return write(path, sum(stems())[: seconds and seconds * RATE])
