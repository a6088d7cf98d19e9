"""A pitch curve from the sound alone, by SwiftF0, for models that do not hear pitch."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np

from singline.core.melody.curve import folded, midi_of
from singline.core.melody.foreground import foreground
from singline.core.models.hearing import RATE, Floats

if TYPE_CHECKING:
    from swift_f0 import SwiftF0

_HOP = 256
STEP_MS = 1000 * _HOP / RATE
_WINDOW = 750 * _HOP  # 12 s: longer than twice a held note, which must not pass for background
_CONTEXT_FRAMES = 16  # a little more than the network looks each way
_CONTEXT = _CONTEXT_FRAMES * _HOP
_SURE_MIX, _SURE_FOREGROUND = 0.9, 0.8
_QUIET_PEAK, _MOST_GAIN = 0.25, 100  # the network does not even out levels itself


def track(blocks: Iterable[Floats]) -> tuple[Floats, Floats]:
    """The pitch and its sureness every `STEP_MS`, of stereo blocks at `RATE`."""
    from swift_f0 import SwiftF0  # only once `core.models` has turned off ONNX Runtime's telemetry

    tracker = SwiftF0(spin=False)
    found = [np.empty((2, 0), np.float32)]
    for window in _windows(blocks):
        gain = _QUIET_PEAK / max(float(np.abs(window).max()), _QUIET_PEAK / _MOST_GAIN)
        window = window * np.float32(max(gain, 1))
        both = _heard(tracker, window.mean(axis=1)), _heard(tracker, foreground(window))
        found.append(_likelier(*both)[:, _CONTEXT_FRAMES:-_CONTEXT_FRAMES])
    midi, sureness = np.concatenate(found, axis=1)
    return midi, sureness


def _likelier(mix: Floats, forward: Floats) -> Floats:
    """The surer of each frame. If both are sure, the mix is finer but may hear an instrument."""
    agree = np.abs(folded(mix[0] - forward[0])) <= 1
    bar = np.where(agree, mix[1], np.minimum(mix[1], _SURE_FOREGROUND))
    return np.where((forward[1] > bar) & ~(agree & (mix[1] >= _SURE_MIX)), forward, mix)


def _heard(tracker: "SwiftF0", samples: Floats) -> Floats:
    result = tracker.detect(samples, RATE)
    return np.array([midi_of(result.pitch_hz), result.confidence], np.float32)


def _windows(blocks: Iterable[Floats]) -> Iterator[Floats]:
    """Each with context on both sides, so that their centres join up."""
    held = silence = np.zeros((_CONTEXT, 2), np.float32)
    for block in chain(blocks, [silence]):
        held = np.concatenate([held, block])
        while len(held) >= _WINDOW + 2 * _CONTEXT:
            yield held[: _WINDOW + 2 * _CONTEXT]
            held = held[_WINDOW:]
    yield held
