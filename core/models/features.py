"""Mel spectra, in NumPy."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from singline.core.models.hearing import RATE, Array, Floats

FFT = 512
HOP = 160
BOUNDARY_BANDS = 64
_TAPS = 400
_BLOCK = 2048  # frames transformed at once, to bound memory


def log_mel(samples: Floats, bands: int) -> Floats:
    """(frames, bands). Frame `n` is centred on sample `n * HOP`."""
    emphasised = np.pad(samples, _TAPS // 2)
    emphasised[_TAPS // 2 + 1 : _TAPS // 2 + len(samples)] -= 0.97 * samples[:-1]
    frames = sliding_window_view(emphasised, _TAPS)[::HOP][: len(samples) // HOP]
    taper = np.hanning(_TAPS).astype(np.float32)
    mel = np.empty((len(frames), bands), np.float32)
    for first in range(0, len(frames), _BLOCK):
        spectrum = np.fft.rfft(frames[first : first + _BLOCK] * taper, FFT)
        mel[first : first + _BLOCK] = (spectrum.real**2 + spectrum.imag**2) @ mel_filters(bands)
    mel += 2**-24
    return np.log(mel, out=mel)


def boundary_mel(samples: Floats) -> Array:
    """The fine detail that the boundary head reads, whichever model listened."""
    return log_mel(samples, BOUNDARY_BANDS).astype(np.float16)


@cache
def mel_filters(bands: int, fft: int = FFT) -> Floats:
    """Triangles of equal area on Slaney's scale: linear to 1 kHz (15 mels), then logarithmic."""
    log_step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(RATE / 2000) / log_step, bands + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp(log_step * (mels - 15)))
    low, centre, high = edges[:-2], edges[1:-1], edges[2:]
    hertz = np.fft.rfftfreq(fft, 1 / RATE)[:, None]
    triangles = np.minimum((hertz - low) / (centre - low), (high - hertz) / (high - centre))
    return np.asarray(triangles.clip(0) * 2 / (high - low), np.float32)
