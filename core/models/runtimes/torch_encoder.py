"""Runs an encoder in torch: in batches and half precision on CUDA, or on Apple's MPS."""

from collections.abc import Sequence
from pathlib import Path
from threading import Lock

import numpy as np
import torch

from singline.core.base.progress import Progress
from singline.core.models.devices import Device
from singline.core.models.families.ctc_features import Input
from singline.core.models.hearing import Floats, Tracks
from singline.core.models.runtimes.torch_nets import Net
from singline.core.models.store import Family


class TorchEncoder:
    """Given an `input`, it takes windows of sound and makes their features on the device."""

    def __init__(
        self, checkpoint: Path, family: Family, device: Device, input: Input | None = None
    ) -> None:
        self._input = input
        self._device = device.kind
        self._dtype: torch.dtype = getattr(torch, device.precision)
        self._net = Net(checkpoint, family, self._dtype).to(self._device)
        self._turn = Lock()  # one batch at a time, while other threads get the next ready
        self._progress = Progress()
        for module in self._net.modules():
            if isinstance(module, torch.nn.Linear | torch.nn.Conv1d):
                module.register_forward_pre_hook(lambda *_: self._progress.check())

    def __call__(self, batch: Sequence[Floats], progress: Progress) -> list[Tracks]:
        with self._turn, torch.inference_mode():
            self._progress = progress
            return self._run(batch)

    def _run(self, batch: Sequence[Floats]) -> list[Tracks]:
        try:
            given = torch.from_numpy(np.stack(batch)).to(self._device)
            features = (self._input(given, torch) if self._input else given).to(self._dtype)
            last, inner = (output.cpu().float().numpy() for output in self._net(features))
        except torch.OutOfMemoryError:
            if len(batch) == 1:
                raise
        else:
            pairs = zip(last, inner, strict=True)
            return [dict(zip(self._net.outputs, pair, strict=True)) for pair in pairs]
        # Out here the failed attempt's tensors have been freed.
        return self._run(batch[: len(batch) // 2]) + self._run(batch[len(batch) // 2 :])
