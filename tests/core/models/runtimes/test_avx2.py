import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from llvmlite import binding

from singline.core.models.runtimes import avx2

pytestmark = pytest.mark.skipif(
    not binding.get_host_cpu_features().get("avx2"), reason="this processor has no AVX2"
)


def linear(x, matrix, bias):
    out = np.full((len(x), len(matrix)), np.nan, np.float32)
    avx2.linear(x, *avx2.pack(matrix, bias), out)
    return out


@given(st.integers(1, 40), st.integers(1, 200), st.integers(1, 50), st.integers(-6, 6))
def test_any_shape_and_loudness_comes_close_to_floats(rows, inputs, outputs, exponent):
    rng = np.random.default_rng(rows)
    x = rng.standard_normal((rows, inputs), np.float32) * np.float32(10.0**exponent)
    matrix = rng.standard_normal((outputs, inputs), np.float32)
    bias = rng.standard_normal(outputs, np.float32) * np.float32(10.0**exponent)
    error = np.abs(linear(x, matrix, bias) - (x @ matrix.T + bias))
    norms = np.outer(np.linalg.norm(x, axis=1), np.linalg.norm(matrix, axis=1))
    assert (error < 0.05 * norms + 1e-6 * np.abs(bias)).all()


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("level", [1, -1])
def test_the_heaviest_weights_on_the_largest_inputs_do_not_overflow(sign, level):
    matrix = sign * np.random.default_rng(0).uniform(0.9, 1, (64, 4096)).astype(np.float32)
    x = np.full((70, 4096), level, np.float32)
    x[:, 0] = -level / 1000
    np.testing.assert_allclose(linear(x, matrix, np.zeros(64, np.float32)), x @ matrix.T, rtol=0.02)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("heavy", [1, 3, 1024])
def test_inputs_that_match_their_weights_exactly_do_not_overflow(sign, heavy):
    matrix = np.random.default_rng(0).standard_normal((64, 1024), np.float32)
    matrix[:, :heavy] *= 1000
    products = linear(sign * matrix, matrix, np.zeros(64, np.float32)).diagonal()
    np.testing.assert_allclose(products, sign * (matrix**2).sum(axis=1), rtol=0.05)


def test_a_loud_frame_costs_a_quiet_one_nothing_and_silence_gives_the_bias():
    rng = np.random.default_rng(0)
    matrix, bias = rng.standard_normal((8, 64), np.float32), np.arange(8, dtype=np.float32)
    x = rng.standard_normal((3, 64), np.float32) * np.float32([[1e4], [1], [0]])
    together = linear(x, matrix, bias)
    np.testing.assert_array_equal(together[1], linear(x[1:2], matrix, bias)[0])
    np.testing.assert_allclose(together[2], bias, atol=1e-6)
