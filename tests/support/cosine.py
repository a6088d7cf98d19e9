"""For comparing a converted encoder with the original."""

import numpy as np
import pytest
from llvmlite import binding

_HAS_AVX2 = binding.get_host_cpu_features().get("avx2")

graph_kinds = pytest.mark.parametrize("use_avx2", [False, True] if _HAS_AVX2 else [False])


def cosine(one, other):
    """The mean, over frames, of the cosine between two tracks."""
    one, other = np.asarray(one, np.float64), np.asarray(other, np.float64)
    lengths = np.linalg.norm(one, axis=-1) * np.linalg.norm(other, axis=-1)
    return float(((one * other).sum(axis=-1) / lengths).mean())
