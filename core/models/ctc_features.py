"""The inputs that CTC encoders take, as their transformers feature extractors make them."""

from functools import cache

import msgspec
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from singline.core.models.features import FFT, HOP
from singline.core.models.hearing import RATE, Array, Floats

_TAPS = 400


class Waveform(msgspec.Struct, frozen=True, tag=True):
    """The samples themselves: wav2vec 2.0, HuBERT, WavLM and their kin."""

    normalise: bool

    def __call__(self, window: Floats) -> Floats:
        return _standardised(window, ddof=0) if self.normalise else window


class Filterbank(msgspec.Struct, frozen=True, tag=True):
    """Kaldi's log mel filterbank, with `stride` frames side by side in a row: w2v-BERT."""

    bands: int
    stride: int

    def __call__(self, window: Floats) -> Floats:
        frames = sliding_window_view(window.astype(np.float64) * 2**15, _TAPS)[::HOP]
        frames = frames - frames.mean(axis=1, keepdims=True)
        frames -= 0.97 * np.concatenate([frames[:, :1], frames[:, :-1]], axis=1)
        spectrum = np.fft.rfft(frames * np.hanning(_TAPS) ** 0.85, FFT)
        energy = (spectrum.real**2 + spectrum.imag**2) @ _kaldi_filters(self.bands)
        mel = _standardised(np.log(np.maximum(energy, 2**-23)), ddof=1)
        return mel[: len(mel) - len(mel) % self.stride].reshape(-1, self.bands * self.stride)


Input = Waveform | Filterbank


def _standardised(values: Array, ddof: int) -> Floats:
    deviation = np.sqrt(values.var(axis=0, ddof=ddof) + 1e-7)
    return np.asarray((values - values.mean(axis=0)) / deviation, np.float32)


@cache
def _kaldi_filters(bands: int) -> Floats:
    """Triangles of equal height and equal width in mels, from 20 Hz up."""
    edges = np.linspace(np.log1p(20 / 700), np.log1p(RATE / 2 / 700), bands + 2)
    mels = np.log1p(np.fft.rfftfreq(FFT, 1 / RATE) / 700)[:, None]
    triangles = 1 - np.abs(mels - edges[1:-1]) / (edges[1] - edges[0])
    return np.asarray(triangles.clip(0), np.float32)
