"""An int8 linear layer for x86 processors that have AVX2 but no dot-product instruction.

Those multiply slowly and add quickly, so this halves the multiplications by Winograd's identity:

    (x + w') (x' + w) = (x w + x' w') + x x' + w w'

The last two terms belong to the input or to the weights alone, and are worked out beforehand.
Sums wrap around in 16 bits, which is harmless as long as a block's true sum fits: inputs and
weights are scaled so that their norms see to that. Both are first turned by the same orthogonal
matrix, which changes no product and spreads out the large values that would waste the few bits.
"""

import numpy as np
from llvmlite import binding
from numba import njit

from singline.core.models.avx2_tile import BLOCK, COLUMNS, add_products
from singline.core.models.hearing import Array, Floats

_STRIDE = BLOCK + 4  # bytes of a block and its two lanes' own terms
_LARGEST = 63  # so that an input and a weight add up to a byte
_LONGEST = 177  # a lane's norm, which rounding leaves under the root of 2 ** 15
_UNSIGNED = 128  # added to the first factor, as the instruction wants
_MIXES = 6  # so that each value is spread over 64

_IN_FIRST_LANE = np.resize(np.array([1, 1, 0, 0], np.float32), BLOCK)
_SHIFTS = np.resize(np.repeat([_UNSIGNED, 0], 4), BLOCK).astype(np.int16)
_FIRST_FACTORS = np.array(
    [np.resize(np.arange(8) // 2 == lane, BLOCK) for lane in (0, 1)], np.int16
)
_SIGNS = np.random.RandomState(0).choice([-1, 1], BLOCK).astype(np.float32)  # a frozen stream


def suits_this_processor() -> bool:
    features = binding.get_host_cpu_features()
    return bool(features.get("avx2") and not (features.get("avxvnni") or features.get("avx512bw")))


def pack(matrix: Floats, bias: Floats) -> tuple[Array, Floats]:
    """Tiles of weights, and a table of each output's scale and bias."""
    integers, scales = _quantise(np.pad(matrix, [(0, -len(matrix) % COLUMNS), (0, 0)]))
    blocks = integers.reshape(len(integers), -1, BLOCK)
    # Axes: output, block, step, factor, lane, place in the lane.
    steps = blocks.reshape(*blocks.shape[:2], -1, 2, 2, 2).astype(np.int16)
    own = np.einsum("obslp,obslp->obl", steps[:, :, :, 0], -_UNSIGNED - steps[:, :, :, 1])
    fours = np.concatenate([blocks.view(np.int32), own.copy().view(np.int32)], axis=2)
    tiles = fours.reshape(-1, COLUMNS, *fours.shape[1:]).transpose(0, 2, 3, 1)
    return np.ascontiguousarray(tiles), np.array([scales[: len(bias)], bias], np.float32)


@njit(cache=True, nogil=True, fastmath=True)
def linear(x: Floats, tiles: Array, table: Floats, out: Floats) -> None:
    """`out = x @ matrix.T + bias`, given what `pack` made of those."""
    integers, steps = _quantise(x)
    inputs = _with_own_terms(integers)
    blocks, rows = inputs.shape[:2]
    sums = np.empty((rows, COLUMNS), np.int32)
    for panel in range(len(tiles)):
        sums[:] = 0
        for block in range(blocks):
            for row in range(rows):
                add_products(  # type: ignore[call-arg]  # numba supplies the first
                    np.int64(inputs.ctypes.data) + (block * rows + row) * _STRIDE,
                    np.int64(tiles.ctypes.data) + (panel * blocks + block) * _STRIDE * COLUMNS,
                    np.int64(sums.ctypes.data) + 4 * row * COLUMNS,
                )
        part = slice(panel * COLUMNS, (panel + 1) * COLUMNS)
        scale, bias = table[0][part], table[1][part]
        for row in range(rows):
            source, target, step = sums[row], out[row][part], steps[row]
            for n in range(len(target)):
                target[n] = np.float32(source[n]) * step * scale[n] + bias[n]


@njit(cache=True, nogil=True, fastmath=True)
def _quantise(x: Floats) -> tuple[Array, Floats]:
    """Each row turned and rounded, and the size of its steps."""
    depth = -(-x.shape[1] // BLOCK) * BLOCK
    integers, steps = np.empty((len(x), depth), np.int8), np.empty(len(x), np.float32)
    values, spare = np.empty(depth, np.float32), np.empty(depth, np.float32)
    signs = np.resize(_SIGNS, depth)
    for row in range(len(x)):
        source, target = x[row], integers[row]
        for n in range(len(source)):
            values[n] = source[n] * signs[n]
        values[len(source) :] = 0
        for _ in range(_MIXES // 2):
            _mix(values, spare)
            _mix(spare, values)
        step = max(_largest(values) / _LARGEST, _longest_lane(values) / _LONGEST, 1e-20)
        gain = np.float32(1 / step)
        for n in range(depth):
            target[n] = np.int32(np.rint(values[n] * gain))
        steps[row] = step / 2 ** (_MIXES // 2)
    return integers, steps


@njit(inline="always")
def _mix(source: Floats, target: Floats) -> None:
    """One pass of a Hadamard transform, which doubles the squared norm."""
    half = len(source) // 2
    low, high = target[:half], target[half:]
    for n in range(half):
        low[n], high[n] = source[2 * n] + source[2 * n + 1], source[2 * n] - source[2 * n + 1]


@njit(inline="always")
def _largest(values: Floats) -> float:
    # Sizes are ordered as their bits are, and only integer extremes vectorise.
    bits, top = values.view(np.int32), np.int32(0)
    for n in range(len(bits)):
        top = max(top, np.int32(bits[n] & np.int32(2**31 - 1)))
    return float(np.int32(top).view(np.float32))


@njit(inline="always")
def _longest_lane(values: Floats) -> float:
    longest = np.float32(0)
    for at in range(0, len(values), BLOCK):
        block = values[at : at + BLOCK]
        both = first = np.float32(0)
        for n in range(BLOCK):
            both += block[n] * block[n]
            first += block[n] * block[n] * _IN_FIRST_LANE[n]
        longest = max(longest, first, both - first)
    return float(np.sqrt(longest))


@njit(cache=True, nogil=True)
def _with_own_terms(integers: Array) -> Array:
    """(blocks, rows, bytes), as `add_products` reads them."""
    inputs = np.empty((integers.shape[1] // BLOCK, len(integers), _STRIDE), np.uint8)
    for block in range(len(inputs)):
        for row in range(len(integers)):
            source, target = integers[row, block * BLOCK :], inputs[block, row]
            for n in range(BLOCK):
                target[n] = source[n] + _SHIFTS[n]
            for lane in range(2):
                own, chosen = np.int16(0), _FIRST_FACTORS[lane]
                for n in range(BLOCK - 4):
                    own = np.int16(own + target[n] * source[n + 4] * chosen[n])
                target[BLOCK + 2 * lane], target[BLOCK + 2 * lane + 1] = own, own >> 8
    return inputs
