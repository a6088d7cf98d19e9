"""A corpus keeps sound as 16-bit mono WAV at `RATE`, which every toolkit reads."""

import wave
from io import BytesIO

import numpy as np

from singline.core.audio.pcm import FULL_SCALE, sixteen_bit
from singline.core.models.hearing import RATE, Floats


def wav_bytes(samples: Floats) -> bytes:
    buffer = BytesIO()
    with wave.open(buffer, "wb") as file:
        file.setparams((1, 2, RATE, len(samples), "NONE", ""))
        file.writeframes(sixteen_bit(samples).tobytes())
    return buffer.getvalue()


def wav_samples(data: bytes) -> Floats:
    with wave.open(BytesIO(data)) as file:
        samples = np.frombuffer(file.readframes(file.getnframes()), np.int16)
    return np.asarray(samples / np.float32(FULL_SCALE), np.float32)
