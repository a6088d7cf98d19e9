"""Measures how much each feed-forward unit of `fast` can add to its layer's output.

usage: python packaging/find_idle_units.py RECORDING ...

Training left an eighth of the units so far below zero that no sound lifts them. This writes
`resources/idle-units.safetensors`, by which the conversion leaves them out.
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.numpy import save_file

from singline.core.audio.decode import duration_ms, read_mono
from singline.core.base.progress import Progress
from singline.core.models.catalog import FAST
from singline.core.models.converting.idle_units import name_of
from singline.core.models.devices import DEVICES
from singline.core.models.fetching.prepare import prepare
from singline.core.models.hearing import RATE, Floats
from singline.core.models.runtimes.torch_nets import Net

TABLE = Path(__file__).resolve().parents[1] / "resources" / "idle-units.safetensors"
EXCERPT_MS = 12_000
IDLE_SHARE = 3e-4  # of the size of the layer's output, at the unit's liveliest frame
MULTIPLE = 128  # the int8 kernels pad to this, so leaving out more would save nothing


def sounds(recordings: list[Path]) -> Iterator[Floats]:
    yield np.zeros(5 * RATE, np.float32)
    yield np.random.default_rng(0).normal(0, 0.1, 5 * RATE).astype(np.float32)
    for path in recordings:
        first = max(0, (duration_ms(path) - EXCERPT_MS) // 2)
        yield read_mono(path, RATE, Progress(), None, first, first + EXCERPT_MS)


def shares(recordings: list[Path]) -> dict[str, Floats]:
    """For each layer, (sounds, units)."""
    model = prepare(FAST.name, DEVICES["cpu-fp32"], Progress())
    net, engine = Net(Path(model.manifest.checkpoint), "parakeet", torch.float32), model.engine()
    found: dict[Any, list[Floats]] = {}

    def note(layer: Any, inputs: tuple[torch.Tensor], output: torch.Tensor) -> None:
        most = inputs[0][0].abs().amax(0) * layer.weight.norm(dim=0)
        found.setdefault(layer, []).append((most / output[0].norm(dim=1).mean()).numpy())

    for name, layer in net.named_modules():
        if name.endswith(".linear2"):
            layer.register_forward_hook(note)
    with torch.inference_mode():
        for sound in sounds(recordings):
            net(torch.from_numpy(engine.features(sound))[None])
    return {name_of(layer.weight.detach().numpy()): np.array(rows) for layer, rows in found.items()}


def idle(share: Floats) -> Any:
    most = share.max(axis=0)
    return np.argsort(most)[: (most < IDLE_SHARE).sum() // MULTIPLE * MULTIPLE]


if __name__ == "__main__":
    layers = shares([Path(argument) for argument in sys.argv[1:]])
    table = {name: np.sort(idle(share)).astype(np.uint16) for name, share in layers.items()}
    save_file(table, TABLE)
    unseen = [
        row[idle(np.delete(share, n, axis=0))].max(initial=0)
        for share in layers.values()
        for n, row in enumerate(share)
    ]
    units = sum(share.shape[1] for share in layers.values())
    print(f"{sum(map(len, table.values())) / units:.1%} of the units are idle.")
    print(f"With each sound left out in turn, none added more than {max(unseen):.2%} on it.")
