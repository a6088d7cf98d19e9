"""An int8 linear layer for x86 processors that have AVX2 but no dot-product instruction.

ONNX Runtime widens every pair of products to 32 bits, which takes a second multiplication.
Here the weights are scaled so that `_RUN` pairs can never overflow 16 bits, and a run is widened
once. The sums are exact.
"""

from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic

from singline.core.models.hearing import Array, Floats

_RUN = 4
_ROWS, _COLUMNS = 4, 8  # of the tile of sums that stays in registers
_DEPTH = 4 * _RUN  # inputs that one run consumes, two pairs at a step
_BLOCK_BYTES = 1 << 17  # of quantised input, to stay in the second-level cache

_I32, _I64 = ir.IntType(32), ir.IntType(64)
_BYTES = ir.VectorType(ir.IntType(8), 32)
_SHORTS = ir.VectorType(ir.IntType(16), 16)
_INTS = ir.VectorType(_I32, 8)


def suits_this_processor() -> bool:
    features = binding.get_host_cpu_features()
    return bool(features.get("avx2") and not (features.get("avxvnni") or features.get("avx512bw")))


def pack(matrix: Floats, bias: Floats) -> tuple[Array, Floats]:
    """Panels of weights, four to an int32, and a table of each output's scale, sum and bias."""
    outputs, inputs = matrix.shape
    padded = np.pad(matrix, [(0, -outputs % _COLUMNS), (0, -inputs % _DEPTH)])
    # Inputs run from 0 to 255, so a run's positive weights may add up to 128, and so may its
    # negative ones.
    scale = np.maximum(_heaviest_run(padded), 1e-12) / 127
    integers = np.rint(padded / scale[:, None])
    while (over := _heaviest_run(integers) > 128).any():  # rounding went up too often
        scale[over] *= 1.01
        integers[over] = np.rint(padded[over] / scale[over, None])
    fours = integers.astype(np.int8).view(np.int32).reshape(-1, _COLUMNS, padded.shape[1] // 4)
    table = np.array([scale[:outputs], (integers.sum(axis=1) * scale)[:outputs], bias], np.float32)
    return np.ascontiguousarray(fours.swapaxes(1, 2)), table


@njit(cache=True)
def _heaviest_run(matrix: Floats) -> Floats:
    """For each row, the most that weights of one sign add up to in a 16-bit lane."""
    heaviest = np.zeros(len(matrix), np.float32)
    for row, weights in enumerate(matrix):
        for run in range(0, len(weights), _DEPTH):
            for lane in (run, run + 2):
                total = size = np.float32(0)
                for at in range(lane, lane + _DEPTH, 4):
                    total += weights[at] + weights[at + 1]
                    size += abs(weights[at]) + abs(weights[at + 1])
                heaviest[row] = max(heaviest[row], (size + abs(total)) / 2)
    return heaviest


@njit(cache=True, nogil=True, fastmath=True)
def linear(x: Floats, panels: Array, table: Floats, out: Floats) -> None:
    """`out = x @ matrix.T + bias`, given what `pack` made of those."""
    depth, width = 4 * panels.shape[1], _COLUMNS * len(panels)
    block = max(1, _BLOCK_BYTES // depth // _ROWS) * _ROWS
    quantised = np.zeros((block, depth), np.uint8)
    sums = np.empty((block, width), np.int32)
    lows, steps = np.empty(block, np.float32), np.empty(block, np.float32)
    scale, total, bias = table[0], table[1], table[2]
    for first in range(0, len(x), block):
        rows = min(block, len(x) - first)
        for row in range(rows):
            lows[row], steps[row] = _quantise(x[first + row], quantised[row])
        for panel in range(len(panels)):
            for row in range(0, rows, _ROWS):
                _tile(  # type: ignore[call-arg]  # numba supplies the first
                    np.int64(quantised.ctypes.data) + row * depth,
                    np.int64(panels.ctypes.data) + panel * _COLUMNS * depth,
                    np.int64(sums.ctypes.data) + 4 * (row * width + panel * _COLUMNS),
                    depth,
                    width,
                )
        for row in range(rows):
            source, target, low, step = sums[row], out[first + row], lows[row], steps[row]
            for n in range(len(target)):
                target[n] = np.float32(source[n]) * step * scale[n] + low * total[n] + bias[n]


@njit(cache=True, nogil=True, fastmath=True)
def _quantise(values: Floats, out: Array) -> tuple[np.float32, np.float32]:
    """Fills `out` so that `values` is about `low + step * out`. Zero stays exactly zero."""
    # Floats of one sign are ordered as their bits are, and only integer extremes vectorise.
    bits = values.view(np.int32)
    top, bottom = np.int32(0), np.int32(0)
    for n in range(len(bits)):
        top = max(top, bits[n])
        bottom = max(bottom, np.int32(bits[n] ^ np.int32(-(2**31))))
    high, deep = np.int32(top).view(np.float32), np.int32(bottom).view(np.float32)
    step = np.float32((high + deep + 1e-20) / 254)
    zero = np.float32(np.ceil(deep / step))
    gain, shift = np.float32(1 / step), np.float32(zero + 0.5)
    for n in range(len(values)):
        out[n] = np.int32(values[n] * gain + shift)
    return -zero * step, step


@intrinsic
def _tile(_: Any, rows: Any, panel: Any, sums: Any, depth: Any, width: Any) -> Any:
    """The sums of `_ROWS` rows of bytes with one panel. The first three are addresses."""
    return types.void(*[types.int64] * 5), _emit_tile


def _emit_tile(_context: Any, build: Any, _signature: Any, arguments: Any) -> None:
    rows, panel, sums, depth, width = arguments

    def at(address: Any, offset: int, kind: Any) -> Any:
        return build.inttoptr(build.add(address, _I64(offset)), kind.as_pointer())

    def instruction(name: str, result: Any, left: Any, right: Any) -> Any:
        kind = ir.FunctionType(result, [left.type, right.type])
        function = cgutils.get_or_insert_function(build.module, kind, f"llvm.x86.avx2.{name}")
        return build.call(function, [left, right])

    def broadcast(address: Any, offset: int) -> Any:
        four = build.load(at(address, offset, _I32), align=1)
        vector = build.insert_element(_INTS(None), four, _I32(0))
        return build.bitcast(build.shuffle_vector(vector, vector, _INTS(None)), _BYTES)

    totals = [cgutils.alloca_once_value(build, _INTS(None)) for _ in range(_ROWS)]
    with cgutils.for_range_slice(build, _I64(0), depth, _I64(_DEPTH)) as (done, _):
        weights = build.add(panel, build.mul(done, _I64(_COLUMNS)))
        runs = [_SHORTS(None)] * _ROWS
        for step in range(_RUN):
            column = build.load(at(weights, 32 * step, _BYTES), align=1)
            for row in range(_ROWS):
                inputs = build.add(build.add(rows, done), build.mul(depth, _I64(row)))
                pairs = instruction("pmadd.ub.sw", _SHORTS, broadcast(inputs, 4 * step), column)
                runs[row] = build.add(runs[row], pairs)
        for run, total in zip(runs, totals, strict=True):
            widened = instruction("pmadd.wd", _INTS, run, _SHORTS([1] * 16))
            build.store(build.add(build.load(total), widened), total)
    for row, total in enumerate(totals):
        line = build.add(sums, build.mul(width, _I64(4 * row)))
        build.store(build.load(total), at(line, 0, _INTS), align=1)
