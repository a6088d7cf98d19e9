"""Demucs, run over a stream one window at a time, so that memory does not grow with length."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch
from demucs.apply import apply_model
from demucs.hf import load_safetensors_model
from demucs.htdemucs import HTDemucs
from safetensors import safe_open

from singline.core.audio.decode import Samples
from singline.core.base.errors import ModelError
from singline.core.models.devices import Device
from singline.core.models.errors import first_line
from singline.core.models.separation.separators import Network

_OVERLAP = 0.25  # Demucs's own default
_ARCHITECTURE = f"{HTDemucs.__module__}.{HTDemucs.__name__}"


class Separator:
    def __init__(self, networks: list[Network], device: Device) -> None:
        self._device = device.kind
        self._models = [(_load(path), share) for path, share in networks]
        self.rate: int = self._models[0][0].samplerate
        self._window = min(int(model.segment * self.rate) for model, _ in self._models)
        self._stride = int((1 - _OVERLAP) * self._window)

    def split(self, blocks: Iterable[Samples]) -> Iterator[tuple[Samples, Samples]]:
        """Vocals and accompaniment for stereo blocks at `rate`. They add up to the mix."""
        overlap = self._window - self._stride
        rising = (np.arange(1, overlap + 1, dtype=np.float32) / (overlap + 1))[:, None]
        fading = None
        for mix in self._windows(blocks):
            vocals = self._vocals(mix)
            if fading is not None:
                vocals[:overlap] = fading * (1 - rising) + vocals[:overlap] * rising
            settled = self._stride if len(mix) == self._window else len(mix)
            yield vocals[:settled], mix[:settled] - vocals[:settled]
            fading = vocals[settled:]

    def _windows(self, blocks: Iterable[Samples]) -> Iterator[Samples]:
        """Whole ones, and then a shorter one that is at least as long as their overlap."""
        held: Samples = np.empty((0, 2), np.float32)
        for block in blocks:
            held = np.concatenate([held, block])
            while len(held) >= self._window:
                yield held[: self._window]
                held = held[self._stride :]
        if len(held):
            yield held

    def _vocals(self, mix: Samples) -> Samples:
        vocals = np.zeros_like(mix)
        if not mix.any():
            return vocals
        # Demucs's command standardises the whole song first; this network does so to each window.
        batch = torch.from_numpy(mix.T.copy())[None]
        for model, share in self._models:
            stems = apply_model(model, batch, shifts=0, split=False, device=self._device)
            vocals += share * stems[0, model.sources.index("vocals")].T.cpu().numpy()
        return np.nan_to_num(vocals)


def _load(path: Path) -> Any:
    try:
        with safe_open(path, "pt") as file:
            metadata = file.metadata() or {}
        # Demucs imports and calls whatever these two entries name.
        if metadata.get("klass") != _ARCHITECTURE or "structure" in metadata:
            raise ValueError("it is not a plain HTDemucs network, and only that kind is loaded")
        model = load_safetensors_model(path)
        if "vocals" not in model.sources or model.audio_channels != 2:
            raise ValueError("it has no stereo stem for the vocals")
    except Exception as error:  # a stranger's checkpoint can fail in any library, in any way
        raise ModelError(f"{path} cannot be loaded: {first_line(error)}.") from error
    return model
