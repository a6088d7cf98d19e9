"""The innermost loop of `avx2.linear`, in LLVM's own terms, since numba has no word for it."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

COLUMNS = 64  # outputs whose sums stay in registers
BLOCK = 128  # inputs that are summed in 16 bits, in two lanes

_I32, _I64 = ir.IntType(32), ir.IntType(64)
_BYTES = ir.VectorType(ir.IntType(8), 32)
_SHORTS = ir.VectorType(ir.IntType(16), 16)
_INTS = ir.VectorType(_I32, 8)


@intrinsic
def add_products(_: Any, inputs: Any, tile: Any, sums: Any) -> Any:
    """Of one block of a row with `COLUMNS` outputs' weights. All three are addresses.

    The inputs are `BLOCK` bytes and then each lane's own term. The tile is the same for each
    output, interleaved four bytes at a time.
    """
    return types.void(*[types.int64] * 3), _emit


def _emit(_context: Any, build: Any, _signature: Any, arguments: Any) -> None:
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
