"""The `fast` family: Parakeet, a token-and-duration transducer."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from singline.core.models.features import log_mel
from singline.core.models.hearing import RATE, Array, Floats, Heard, Token, Tracks

HOP = 1280
INNER_LAYERS = (2, 4, 6, 8, 12, 16, 20)  # counted from 1


class Parakeet:
    """An `Engine`. The encoder's outputs are `frames` (projected for the joint) and `inner`."""

    hop = HOP

    def __init__(self, folder: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tables = load_file(folder / "tables.safetensors")

    def features(self, window: Floats) -> Floats:
        mel = log_mel(window, 128)
        return np.asarray((mel - mel.mean(axis=0)) / (mel.std(axis=0, ddof=1) + 1e-5), np.float32)

    def finish(self, outputs: Tracks) -> Tracks:
        return {name: track.astype(np.float16) for name, track in outputs.items()}
