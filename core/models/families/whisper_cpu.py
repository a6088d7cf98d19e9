"""Runs the three graphs that a Whisper checkpoint is converted into."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors.numpy import load_file

from singline.core.base.progress import Progress
from singline.core.models.hearing import Array, Floats
from singline.core.models.runtimes.cpu_encoder import CpuEncoder

ENCODER, ATTENDER, DECODER = "encoder", "attender", "decoder"  # each graph's folder
EMBEDDINGS = "embeddings.safetensors"


class _Memory(NamedTuple):
    sound: dict[str, Array]  # each layer's keys and values for the window
    past: dict[str, Array]  # and for the tokens so far: (beams, heads, tokens, width of a head)
    length: int


class CpuNetwork:
    """A `whisper.Network`."""

    def __init__(self, folder: Path, layers: int, heads: int) -> None:
        self._encoder, self._attender, self._decoder = (
            CpuEncoder(folder / name) for name in (ENCODER, ATTENDER, DECODER)
        )
        self._embeddings = load_file(folder / EMBEDDINGS)
        nothing = np.empty((1, heads, 0, self._embeddings["tokens"].shape[1] // heads), np.float32)
        self._no_past = {
            f"{kind}{n}": nothing for kind in ("keys", "values") for n in range(layers)
        }

    def encode(self, features: Floats, progress: Progress) -> Floats:
        return self._encoder([features], progress)[0]["encoded"]

    def attend(self, encoded: Floats, progress: Progress) -> _Memory:
        return _Memory(self._attender.run({"encoded": encoded}, progress), self._no_past, 0)

    def step(
        self, memory: _Memory, beams: Array, tokens: Array, progress: Progress
    ) -> tuple[Floats, _Memory]:
        embedded = self._embeddings["tokens"][tokens] + self._embeddings["places"][memory.length]
        past = {f"past_{name}": rows[beams] for name, rows in memory.past.items()}
        outputs = self._decoder.run({"embedded": embedded, **memory.sound, **past}, progress)
        return outputs.pop("logits"), _Memory(memory.sound, outputs, memory.length + 1)
