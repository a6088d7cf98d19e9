"""The boundary head in torch, for training. `core.align.head` runs what it exports."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import relu

from singline.core.align.head import CLASSES, DILATIONS
from singline.core.models.hearing import Floats

WIDTH = 64

_SQUEEZED = 64
# With minutes of labels and thousands of inputs, the head must not lean on any of them.
_INPUT_DROPOUT = 0.6
_DROPOUT = 0.1


class Network(nn.Module):
    """`inner` is a sample of the encoder's layers to standardise by, or None for a head without."""

    def __init__(self, bands: int, inner: Tensor | None, steps_per_frame: int) -> None:
        super().__init__()
        self.spectrum = nn.Conv1d(bands, WIDTH, 3, padding=1)
        self.spectrum_mix = nn.Conv1d(WIDTH, WIDTH, 3, padding=1)
        self.blocks = nn.ModuleList(
            nn.Conv1d(WIDTH, WIDTH, 3, padding=gap, dilation=gap) for gap in DILATIONS
        )
        self.output = nn.Conv1d(WIDTH, 4 * CLASSES, 1)
        self.hears_encoder = inner is not None
        if inner is not None:
            self.mean, self.gain = inner.mean(0), 1 / (inner.std(0) + 1e-3)
            self.squeeze = nn.Linear(inner.shape[1], _SQUEEZED)
            self.spread = nn.Conv1d(_SQUEEZED, steps_per_frame * WIDTH, 3, padding=1)

    def forward(self, inner: Tensor, mel: Tensor) -> Tensor:
        """(batch, frames, width) and (batch, steps, bands) to (batch, steps, outputs)."""
        x = self.spectrum_mix(self._dropped(relu(self.spectrum(mel.mT)), _DROPOUT))
        if self.hears_encoder:
            gain = self._dropped(self.gain.expand(len(inner), -1)[..., None], _INPUT_DROPOUT)
            squeezed = self.squeeze((inner - self.mean).mul_(gain.mT)).mT
            spread = self.spread(self._dropped(squeezed, _DROPOUT)).mT
            x = x + spread.reshape(len(x), -1, WIDTH).mT
        for block in self.blocks:
            x = x + block(self._dropped(relu(x), _DROPOUT))
        outputs: Tensor = self.output(relu(x)).mT
        return outputs

    def exported(self, prior: Floats) -> dict[str, Floats]:
        weights = {name: tensor.clone() for name, tensor in self.state_dict().items()}
        if self.hears_encoder:
            folded = weights["squeeze.weight"] * self.gain
            weights["squeeze.bias"] -= folded @ self.mean
            weights["squeeze.weight"] = folded[..., None]
        arrays = {name: tensor.numpy() for name, tensor in weights.items()}
        return {**arrays, "prior": prior.astype(np.float32)}

    def _dropped(self, x: Tensor, share: float) -> Tensor:
        """Drops whole channels of (batch, channels, time)."""
        if not self.training:
            return x
        return x * ((torch.rand(*x.shape[:2], 1) > share) / (1 - share))
