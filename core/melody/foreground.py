"""A cheap way to bring a lead voice forward in a mix: enough for pitch, not for listening."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from singline.core.models.hearing import RATE, Array, Floats

_FFT, _HOP = 1024, 256
_OVERLAP = _FFT // _HOP
_TAPER = np.hanning(_FFT + 1)[:-1].astype(np.float32)
_SIDE_WEIGHT, _STEADY_WEIGHT = 8, 2
_BASS_HERTZ = 150
_ABOVE_BASS = (1 + (_BASS_HERTZ / (np.fft.rfftfreq(_FFT, 1 / RATE) + 1)) ** 8) ** -0.5


def foreground(stereo: Floats) -> Floats:
    """Some seconds as mono, without the bass, what is off centre, or what sounds throughout."""
    left, right = _spectra(stereo[:, 0]), _spectra(stereo[:, 1])
    centre = (left + right) / 2
    power, side = np.abs(centre) ** 2, np.abs((left - right) / 2) ** 2
    steady = np.median(power[::2], axis=0)
    share = power / (power + _SIDE_WEIGHT * side + _STEADY_WEIGHT * steady + 1e-12)
    return _samples(centre * share * _ABOVE_BASS.astype(np.float32))[: len(stereo)]


def _spectra(samples: Floats) -> Array:
    padded = np.pad(samples, (_FFT // 2, _FFT))
    return np.fft.rfft(sliding_window_view(padded, _FFT)[::_HOP] * _TAPER)


def _samples(spectra: Array) -> Floats:
    hops = (np.fft.irfft(spectra) * _TAPER).reshape(len(spectra), _OVERLAP, _HOP)
    joined = np.zeros((len(spectra) + _OVERLAP - 1, _HOP), np.float32)
    for lag in range(_OVERLAP):
        joined[lag : lag + len(spectra)] += hops[:, lag]
    return joined.ravel()[_FFT // 2 :] / np.float32((_TAPER**2).sum() / _HOP)
