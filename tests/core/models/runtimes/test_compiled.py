import os
import subprocess
import sys

import numpy as np
import pytest

from singline.core.align.trellis import _medians
from singline.core.models.runtimes.compiled import code_folder

MEDIAN = """
import sys, numpy as np
from singline.core.align.trellis import _medians
frames, chances = np.array([10.0]), np.empty(1)
_medians(np.array([0, 3]), np.log([0.1, 0.3, 0.1]), frames, chances)
print(round(frames[0], 6), round(chances[0], 6), "numba" in sys.modules)
"""


def median_in_a_new_process(folder):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(folder)}
    return subprocess.check_output([sys.executable, "-c", MEDIAN], env=environment).split()


def test_stored_code_runs_without_numba_and_damaged_code_never_runs(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    assert median_in_a_new_process(tmp_path) == [b"11.0", b"0.5", b"True"]
    assert median_in_a_new_process(tmp_path) == [b"11.0", b"0.5", b"False"]
    (entry,) = code_folder().iterdir()
    code = bytearray(entry.read_bytes())
    code[-2000] ^= 1
    entry.write_bytes(code)
    assert median_in_a_new_process(tmp_path) == [b"11.0", b"0.5", b"True"]


def test_an_array_with_gaps_is_refused_rather_than_misread():
    with pytest.raises(ValueError, match="contiguous"):
        _medians(np.array([0, 3]), np.zeros(6)[::2], np.zeros(1), np.zeros(1))
