"""The inputs that CTC encoders take, as their transformers feature extractors make them.

`xp` is NumPy or torch, so that a GPU can make its own inputs for a whole batch of windows.
"""

from functools import cache
from types import ModuleType
from typing import Any

import msgspec
import numpy as np

from singline.core.models.features import FFT, HOP
from singline.core.models.hearing import RATE, Array

_TAPS = 400
_TAPER = np.hanning(_TAPS) ** 0.85


class Waveform(msgspec.Struct, frozen=True, tag=True):
    """The samples themselves: wav2vec 2.0, HuBERT, WavLM and their kin."""

    normalise: bool

    def __call__(self, sound: Any, xp: ModuleType = np) -> Any:
        return _standardised(sound, xp, axis=-1, correction=0) if self.normalise else sound


class Filterbank(msgspec.Struct, frozen=True, tag=True):
    """Kaldi's log mel filterbank, with `stride` frames side by side in a row: w2v-BERT."""

    bands: int
    stride: int

    def __call__(self, sound: Any, xp: ModuleType = np) -> Any:
        sound = xp.asarray(sound, dtype=xp.float64)
        firsts = xp.arange(0, sound.shape[-1] - _TAPS + 1, HOP, device=sound.device)
        frames = sound[..., firsts[:, None] + xp.arange(_TAPS, device=sound.device)] * 2**15
        frames = frames - frames.mean(axis=-1, keepdims=True)
        frames = frames - 0.97 * xp.concatenate([frames[..., :1], frames[..., :-1]], axis=-1)
        spectrum = xp.fft.rfft(frames * xp.asarray(_TAPER, device=sound.device), FFT)
        filters = xp.asarray(_kaldi_filters(self.bands), device=sound.device)
        energy = (spectrum.real**2 + spectrum.imag**2) @ filters
        mel = _standardised(xp.log(energy.clip(2**-23)), xp, axis=-2, correction=1)
        rows = len(firsts) // self.stride
        stacked = mel[..., : rows * self.stride, :].reshape(*sound.shape[:-1], rows, -1)
        return xp.asarray(stacked, dtype=xp.float32)


Input = Waveform | Filterbank


def _standardised(values: Any, xp: ModuleType, axis: int, correction: int) -> Any:
    variance = xp.var(values, axis=axis, correction=correction, keepdims=True)
    return (values - values.mean(axis=axis, keepdims=True)) / xp.sqrt(variance + 1e-7)


@cache
def _kaldi_filters(bands: int) -> Array:
    """Triangles of equal height and equal width in mels, from 20 Hz up."""
    edges = np.linspace(np.log1p(20 / 700), np.log1p(RATE / 2 / 700), bands + 2)
    mels = np.log1p(np.fft.rfftfreq(FFT, 1 / RATE) / 700)[:, None]
    triangles = 1 - np.abs(mels - edges[1:-1]) / (edges[1] - edges[0])
    return np.asarray(triangles.clip(0))
