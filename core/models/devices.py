"""Where an encoder can run, and in what precision."""

import os
import platform
import shutil
import sys
from functools import cache
from typing import NamedTuple

from singline.core.base.errors import ModelError


class Device(NamedTuple):
    kind: str  # as torch names it
    precision: str  # int8 runs in ONNX Runtime, the others in torch
    batch: int  # windows encoded at once

    @property
    def is_gpu(self) -> bool:
        return self.kind != "cpu"

    @property
    def uses_torch(self) -> bool:
        return self.precision != "int8"


DEVICES = {
    "cpu": Device("cpu", "int8", 1),
    "cuda": Device("cuda", "float16", 8),
    "mps": Device("mps", "float32", 1),
    "cpu-fp32": Device("cpu", "float32", 2),  # the reference that int8 is checked against
}
DEVICE_NAMES = ("auto", *DEVICES)


def pick_device(name: str) -> Device:
    if name == "auto":
        return DEVICES[_gpu() or "cpu"]
    if name not in DEVICES:
        raise ModelError(f"There is no device called {name!r}: give {', '.join(DEVICE_NAMES)}.")
    if DEVICES[name].is_gpu and name != _gpu():
        raise ModelError(f"This computer has no {name} device that PyTorch can use.")
    return DEVICES[name]


def cores() -> int:
    """How many this process may use."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


@cache
def _gpu() -> str | None:
    # Importing torch takes seconds, so first look for a sign that it is worth asking.
    apple = (platform.system(), platform.machine()) == ("Darwin", "arm64")
    if not apple and not shutil.which("nvidia-smi"):
        return None
    import torch

    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else None
