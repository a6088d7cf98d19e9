"""Passes a recording through a loaded encoder, window by window."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np

from singline.core.base.progress import Progress
from singline.core.models.devices import Device, cores
from singline.core.models.families.ctc import Ctc
from singline.core.models.features import HOP, boundary_mel
from singline.core.models.hearing import RATE, Array, Engine, Floats, Hearing, Tracks
from singline.core.models.running import explained, in_lanes
from singline.core.models.store import Converted
from singline.core.models.windows import Window, second_tries, windows

Encoder = Callable[[Sequence[Floats], Progress], list[Tracks]]

_MEL_STRETCH = 30 * RATE
_MEL_MARGIN = 2  # frames, which is as far as one frame reaches
_SHORTEST = 5120  # samples: every encoder's convolutions have something to work on


def lanes() -> int:
    """Windows in hand at once: enough to keep every core busy, and few enough to fit in memory."""
    return min(max(2, cores() // 2), 4)


class Listener:
    def __init__(self, model: Converted, device: Device) -> None:
        self._name = model.manifest.name
        self._batch = device.batch
        with explained(self._name):
            self._engine = model.engine()
            self._encoder = _load_encoder(model, self._engine, device)

    def hear(self, samples: Floats, progress: Progress) -> Hearing:
        engine = self._engine
        frames = -(-len(samples) // engine.hop)
        cut = windows(len(samples), engine.hop, engine.context)
        tracks: dict[str, Array] = {}

        def keep(window: Window, piece: Tracks) -> None:
            first = window.samples.start // engine.hop + window.kept.start
            for name, rows in piece.items():
                if name not in tracks:
                    tracks[name] = np.empty((frames, *rows.shape[1:]), rows.dtype)
                tracks[name][first : first + len(rows)] = rows

        progress.step("Listening", 0, len(cut))
        with explained(self._name), in_lanes(lanes(), progress) as (pool, work):
            encode = partial(self._encode, samples, work)
            pieces = chain.from_iterable(pool.map(encode, self._batches(cut)))
            mels = pool.map(partial(_mel, samples, work), range(0, len(samples), _MEL_STRETCH))
            deaf = []
            for window, piece in zip(cut, pieces, strict=True):
                keep(window, piece)
                deaf.append(engine.is_deaf(piece))
                progress.step("Listening", len(deaf), len(cut))
            again = second_tries(cut, deaf, engine.hop, engine.context)
            pieces = chain.from_iterable(pool.map(encode, self._batches(again)))
            for window, piece in zip(again, pieces, strict=True):
                keep(window, piece)
            return Hearing(self._name, engine, tracks, np.concatenate(list(mels)), len(samples))

    def _batches(self, alike: list[Window]) -> list[list[Window]]:
        return [alike[first : first + self._batch] for first in range(0, len(alike), self._batch)]

    def _encode(self, samples: Floats, progress: Progress, batch: list[Window]) -> list[Tracks]:
        sounds = [_cut(samples, window) for window in batch]
        pieces: list[Tracks] = []
        for window, outputs in zip(batch, self._encoder(sounds, progress), strict=True):
            # Some encoders give a frame fewer than their window holds: the last one stands in.
            kept = np.arange(window.kept.start, window.kept.stop)
            tracks = self._engine.finish(outputs)
            pieces.append({name: rows.take(kept, 0, mode="clip") for name, rows in tracks.items()})
        return pieces


def _load_encoder(model: Converted, engine: Engine, device: Device) -> Encoder:
    """One that takes windows of sound."""
    encoder: Encoder
    if device.uses_torch:
        from singline.core.models.runtimes.torch_encoder import TorchEncoder

        checkpoint, family = Path(model.manifest.checkpoint), model.manifest.family
        if isinstance(engine, Ctc) and device.kind != "mps":  # which has no float64
            return TorchEncoder(checkpoint, family, device, engine.input)
        encoder = TorchEncoder(checkpoint, family, device)
    else:
        from singline.core.models.runtimes.cpu_encoder import CpuEncoder

        encoder = CpuEncoder(model.folder)
    return lambda sounds, progress: encoder(list(map(engine.features, sounds)), progress)


def _cut(samples: Floats, window: Window) -> Floats:
    """Mirrored past the end, since digital silence would upset the features' normalisation."""
    sound = samples[window.samples]
    length = max(window.samples.stop - window.samples.start, _SHORTEST)
    return np.pad(sound, (0, length - len(sound)), "symmetric")


def _mel(samples: Floats, progress: Progress, first: int) -> Array:
    """One stretch of the recording's `boundary_mel`, so that no step copies hours of sound."""
    progress.check()
    before = _MEL_MARGIN if first else 0
    mel = boundary_mel(samples[first - before * HOP : first + _MEL_STRETCH + _MEL_MARGIN * HOP])
    return mel[before : before + _MEL_STRETCH // HOP]
