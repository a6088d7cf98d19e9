"""Runs a Whisper checkpoint in transformers: on a GPU, or as the reference for int8."""

from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

import torch
import transformers

from singline.core.base.progress import Progress
from singline.core.models.devices import Device
from singline.core.models.hearing import Array, Floats


class _Memory(NamedTuple):
    encoded: torch.Tensor
    cache: Any  # transformers changes it in place


class TorchNetwork:
    """A `whisper.Network`."""

    def __init__(self, checkpoint: Path, device: Device) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        model: Any = transformers.WhisperForConditionalGeneration.from_pretrained(
            checkpoint, dtype=getattr(torch, device.precision), use_safetensors=True
        )
        self._model = model.to(device.kind)
        self._turn = Lock()
        self._progress = Progress()
        for layer in model.model.encoder.layers:
            layer.register_forward_pre_hook(lambda *_: self._progress.check())

    def encode(self, features: Floats, progress: Progress) -> Floats:
        with self._turn, torch.inference_mode():
            self._progress = progress
            return _array(self._model.model.encoder(self._batch(features)).last_hidden_state[0])

    def attend(self, encoded: Floats, progress: Progress) -> _Memory:
        return _Memory(self._batch(encoded), None)

    def step(
        self, memory: _Memory, beams: Array, tokens: Array, progress: Progress
    ) -> tuple[Floats, _Memory]:
        progress.check()
        with self._turn, torch.inference_mode():
            if memory.cache is not None:
                memory.cache.reorder_cache(torch.tensor(beams))
            outputs = self._model(
                encoder_outputs=(memory.encoded.expand(len(beams), -1, -1),),
                decoder_input_ids=torch.tensor(tokens, device=self._model.device)[:, None],
                cache=memory.cache,
                use_cache=True,  # training may have saved it switched off
            )
        return _array(outputs.logits[:, -1]), memory._replace(cache=outputs.cache)

    def _batch(self, array: Floats) -> torch.Tensor:
        return torch.from_numpy(array)[None].to(self._model.device, self._model.dtype)


def _array(tensor: torch.Tensor) -> Floats:
    return tensor.float().cpu().numpy()
