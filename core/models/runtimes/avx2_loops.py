"""The inner loops of `avx2`."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic

from singline.core.models.hearing import Array, Floats
from singline.core.models.runtimes.avx2 import BLOCK, COLUMNS, STRIDE, UNSIGNED
from singline.core.models.runtimes.compiling import standalone

_LARGEST = 63  # so that an input and a weight add up to a byte
_LONGEST = 177  # a lane's norm, which rounding leaves under the root of 2 ** 15
_MIXES = 6  # so that each value is spread over 64

_IN_FIRST_LANE = np.resize(np.array([1, 1, 0, 0], np.float32), BLOCK)
_SHIFTS = np.resize(np.repeat([UNSIGNED, 0], 4), BLOCK).astype(np.int16)
_FIRST_FACTORS = np.array(
    [np.resize(np.arange(8) // 2 == lane, BLOCK) for lane in (0, 1)], np.int16
)
_SIGNS = np.random.RandomState(0).choice([-1, 1], BLOCK).astype(np.float32)  # a frozen stream

_I32, _I64 = ir.IntType(32), ir.IntType(64)
_BYTES = ir.VectorType(ir.IntType(8), 32)
_SHORTS = ir.VectorType(ir.IntType(16), 16)
_INTS = ir.VectorType(_I32, 8)


@standalone(fastmath=True)
def multiply(
    inputs: Array, steps: Floats, tiles: Array, table: Floats, sums: Array, out: Floats
) -> None:
    """`sums` is room for `COLUMNS` integers a row."""
    blocks, rows = inputs.shape[:2]
    for panel in range(len(tiles)):
        sums[:] = 0
        for block in range(blocks):
            for row in range(rows):
                _add_products(  # type: ignore[call-arg]  # numba supplies the first
                    np.int64(inputs.ctypes.data) + (block * rows + row) * STRIDE,
                    np.int64(tiles.ctypes.data) + (panel * blocks + block) * STRIDE * COLUMNS,
                    np.int64(sums.ctypes.data) + 4 * row * COLUMNS,
                )
        part = slice(panel * COLUMNS, (panel + 1) * COLUMNS)
        scale, bias = table[0][part], table[1][part]
        for row in range(rows):
            source, target, step = sums[row], out[row][part], steps[row]
            for n in range(len(target)):
                target[n] = np.float32(source[n]) * step * scale[n] + bias[n]


@standalone(fastmath=True)
def quantise(x: Floats, room: Floats, integers: Array, steps: Floats) -> None:
    """Each row turned and rounded, and the size of its steps. `room` is three rows to work in."""
    depth, values, spare, signs = integers.shape[1], room[0], room[1], room[2]
    for n in range(depth):
        signs[n] = _SIGNS[n % BLOCK]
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


@standalone()
def add_own_terms(integers: Array, inputs: Array) -> None:
    """`inputs` is (blocks, rows, bytes), as `_add_products` reads them."""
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


@intrinsic
def _add_products(_: Any, inputs: Any, tile: Any, sums: Any) -> Any:
    """Of one block of a row with `COLUMNS` outputs' weights. All three are addresses.

    The inputs are `BLOCK` bytes and then each lane's own term. The tile is the same for each
    output, interleaved four bytes at a time.
    """
    return types.void(*[types.int64] * 3), _emit


def _emit(_context: Any, build: Any, _signature: Any, arguments: Any) -> None:
    """In LLVM's own terms, since numba has no word for these instructions."""
    inputs, tile, sums = arguments

    def at(address: Any, offset: int, kind: Any) -> Any:
        return build.inttoptr(build.add(address, _I64(offset)), kind.as_pointer())

    def load(address: Any, offset: int, kind: Any) -> Any:
        return build.load(at(address, offset, kind), align=1)

    def instruction(name: str, result: Any, left: Any, right: Any) -> Any:
        kind = ir.FunctionType(result, [left.type, right.type])
        function = cgutils.get_or_insert_function(build.module, kind, f"llvm.x86.avx2.{name}")
        return build.call(function, [left, right])

    def broadcast(address: Any, offset: int, kind: Any) -> Any:
        vector = build.insert_element(_INTS(None), load(address, offset, _I32), _I32(0))
        return build.bitcast(build.shuffle_vector(vector, vector, _INTS(None)), kind)

    totals = {column: cgutils.alloca_once(build, _SHORTS) for column in range(0, 4 * COLUMNS, 32)}
    own = broadcast(inputs, BLOCK, _SHORTS)
    for column, total in totals.items():
        build.store(build.sub(load(tile, BLOCK * COLUMNS + column, _SHORTS), own), total)
    with cgutils.for_range_slice(build, _I64(0), _I64(BLOCK), _I64(8)) as (done, _):
        first, second = (broadcast(build.add(inputs, done), half, _BYTES) for half in (0, 4))
        weights = build.add(tile, build.mul(done, _I64(COLUMNS)))
        for column, total in totals.items():
            left = build.add(first, load(weights, 4 * COLUMNS + column, _BYTES))
            right = build.add(second, load(weights, column, _BYTES))
            pairs = instruction("pmadd.ub.sw", _SHORTS, left, right)
            build.store(build.add(build.load(total), pairs), total)
    for column, total in totals.items():
        widened = instruction("pmadd.wd", _INTS, build.load(total), _SHORTS([1] * 16))
        build.store(build.add(load(sums, column, _INTS), widened), at(sums, column, _INTS), align=1)
