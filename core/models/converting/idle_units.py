"""Feed-forward units of `fast` that no sound wakes, as `packaging/find_idle_units.py` found."""

import zlib
from functools import cache
from importlib.resources import files

import numpy as np
from safetensors.numpy import load

from singline.core.models.hearing import Array, Floats


def without_idle_units(widening: Floats, narrowing: Floats) -> tuple[Floats, Floats]:
    """A feed-forward block's two matrices. Those of any other checkpoint stay whole."""
    idle = _table().get(name_of(narrowing), np.empty(0, int))
    return np.delete(widening, idle, axis=0), np.delete(narrowing, idle, axis=1)


def name_of(narrowing: Floats) -> str:
    return f"{zlib.crc32(narrowing.tobytes()):08x}"


@cache
def _table() -> dict[str, Array]:
    return load((files("singline.resources") / "idle-units.safetensors").read_bytes())
