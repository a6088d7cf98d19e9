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

from singline.core.models.hearing import Array, Floats
from singline.core.models.runtimes.compiled import Loop

COLUMNS = 64  # outputs whose sums stay in registers
BLOCK = 128  # inputs that are summed in 16 bits, in two lanes
STRIDE = BLOCK + 4  # bytes of a block and its two lanes' own terms
UNSIGNED = 128  # added to the first factor, as the instruction wants

_quantise = Loop(__name__, "quantise")
_add_own_terms = Loop(__name__, "add_own_terms")
_multiply = Loop(__name__, "multiply")


def suits_this_processor() -> bool:
    features = binding.get_host_cpu_features()
    return bool(features.get("avx2") and not (features.get("avxvnni") or features.get("avx512bw")))


def pack(matrix: Floats, bias: Floats) -> tuple[Array, Floats]:
    """Tiles of weights, and a table of each output's scale and bias."""
    integers, scales = _quantised(np.pad(matrix, [(0, -len(matrix) % COLUMNS), (0, 0)]))
    blocks = integers.reshape(len(integers), -1, BLOCK)
    # Axes: output, block, step, factor, lane, place in the lane.
    steps = blocks.reshape(*blocks.shape[:2], -1, 2, 2, 2).astype(np.int16)
    own = np.einsum("obslp,obslp->obl", steps[:, :, :, 0], -UNSIGNED - steps[:, :, :, 1])
    fours = np.concatenate([blocks.view(np.int32), own.copy().view(np.int32)], axis=2)
    tiles = fours.reshape(-1, COLUMNS, *fours.shape[1:]).transpose(0, 2, 3, 1)
    return np.ascontiguousarray(tiles), np.array([scales[: len(bias)], bias], np.float32)


def linear(x: Floats, tiles: Array, table: Floats, out: Floats) -> None:
    """`out = x @ matrix.T + bias`, given what `pack` made of those."""
    integers, steps = _quantised(x)
    inputs = np.empty((integers.shape[1] // BLOCK, len(x), STRIDE), np.uint8)
    _add_own_terms(integers, inputs)
    _multiply(inputs, steps, tiles, table, np.empty((len(x), COLUMNS), np.int32), out)


def _quantised(x: Floats) -> tuple[Array, Floats]:
    depth = -(-x.shape[1] // BLOCK) * BLOCK
    integers, steps = np.empty((len(x), depth), np.int8), np.empty(len(x), np.float32)
    _quantise(np.ascontiguousarray(x), np.empty((3, depth), np.float32), integers, steps)
    return integers, steps
