"""The Whisper family: it writes words down, and leaves timing them to another model."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol

import msgspec
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from tokenizers.decoders import ByteLevel

from singline.core.base.progress import Progress
from singline.core.models import cache, store
from singline.core.models.devices import Device
from singline.core.models.features import HOP, mel_filters
from singline.core.models.hearing import RATE, Array, Floats

SETTINGS = "whisper.json"
WINDOW = 30 * RATE  # samples; shorter sound is padded with silence, as in training

_FFT = 400
_DECADES = 8  # of power below the loudest band, under which everything is equally silent

Memory = Any  # a decoder's record of one window and of each beam's tokens so far


class Settings(msgspec.Struct, frozen=True):
    bands: int
    layers: int  # of the decoder
    heads: int
    most_tokens: int
    pieces: list[str]  # the tokens that are text, by id; the next id ends a transcript
    special: dict[str, int]  # `<|en|>` is under "en"
    languages: list[str]  # empty for a checkpoint that knows only English


class Network(Protocol):
    """Several threads may call it at once."""

    def encode(self, features: Floats, progress: Progress) -> Floats:
        """(bands, frames) to (frames / 2, width)."""

    def attend(self, encoded: Floats, progress: Progress) -> Memory:
        """What one empty beam starts from."""

    def step(
        self, memory: Memory, beams: Array, tokens: Array, progress: Progress
    ) -> tuple[Floats, Memory]:
        """Continue each of `beams` with its token. Gives (beams, vocabulary) logits."""


class Whisper:
    def __init__(self, model: store.Converted, device: Device) -> None:
        self.settings = msgspec.json.decode((model.folder / SETTINGS).read_bytes(), type=Settings)
        self.end = len(self.settings.pieces)
        self.network = _load(model, self.settings, device)
        self._identity = (model.manifest.name, model.manifest.revision, model.folder.name, device)

    def encode(self, samples: Floats, progress: Progress, *, use_cache: bool = True) -> Array:
        """The slow part. The cache keeps it under the sound itself."""
        key = store.digest(self._identity, hashlib.sha256(samples.tobytes()).hexdigest())
        if use_cache and (kept := cache.load(key)):
            return kept["encoded"]
        encoded = self.network.encode(features(samples, self.settings.bands), progress)
        halved = encoded.astype(np.float16)
        if use_cache:
            cache.save(key, {"encoded": halved})
        return halved

    def prompt(self, language: str | None) -> list[int]:
        """With no language, only as far as the model's own guess at one."""
        names = ["startoftranscript"]
        if not self.settings.languages:
            names += ["notimestamps"]
        elif language:
            names += [language, "transcribe", "notimestamps"]
        return [self.settings.special[name] for name in names]

    def begin(
        self, encoded: Array, prompt: Sequence[int], progress: Progress
    ) -> tuple[Floats, Memory]:
        """One beam's logits after a prompt."""
        memory = self.network.attend(encoded.astype(np.float32), progress)
        for token in prompt:
            logits, memory = self.network.step(memory, np.array([0]), np.array([token]), progress)
        return logits, memory

    def text(self, tokens: Sequence[int]) -> str:
        """Bytes that make no whole character come out as U+FFFD."""
        return str(ByteLevel().decode([self.settings.pieces[token] for token in tokens]))


def features(samples: Floats, bands: int) -> Floats:
    window = np.pad(samples[:WINDOW], (0, max(0, WINDOW - len(samples))))
    frames = sliding_window_view(np.pad(window, _FFT // 2, "reflect"), _FFT)[::HOP][:-1]
    power = np.abs(np.fft.rfft(frames * np.hanning(_FFT + 1)[:-1])) ** 2
    mel = np.log10(np.maximum(power @ mel_filters(bands, _FFT), 1e-10))
    return np.ascontiguousarray(np.maximum(mel, mel.max() - _DECADES).T / 4 + 1, np.float32)


def _load(model: store.Converted, settings: Settings, device: Device) -> Network:
    if device.uses_torch:
        from singline.core.models.families.whisper_torch import TorchNetwork

        return TorchNetwork(Path(model.manifest.checkpoint), device)
    from singline.core.models.families.whisper_cpu import CpuNetwork

    return CpuNetwork(model.folder, settings.layers, settings.heads)
