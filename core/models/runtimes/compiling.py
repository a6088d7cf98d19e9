"""Compiles a `compiled.Loop`, the first time that it runs on this computer."""

from collections.abc import Callable
from importlib import import_module
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import binding

from singline.core.models.runtimes.compiled import Kind

_Function = TypeVar("_Function", bound=Callable[..., None])

# With no reference counts and no exceptions, the code needs nothing of numba's when it runs.
_STANDALONE: dict[str, Any] = {"_nrt": False, "error_model": "numpy"}


def standalone(*, fastmath: bool = False) -> Callable[[_Function], _Function]:
    """Decorates a loop."""
    return cast("Callable[[_Function], _Function]", numba.njit(fastmath=fastmath, **_STANDALONE))


def machine_code(
    module: str, name: str, kinds: tuple[Kind, ...], machine: binding.TargetMachine
) -> bytes:
    """An object file with one function of that name, in numba's calling convention."""
    loop = getattr(import_module(module), name)
    types = [
        numba.types.Array(numba.from_dtype(np.dtype(kind[0])), kind[1], "C") if kind else numba.intp
        for kind in kinds
    ]

    def entry(arguments: Any) -> None:
        loop(*arguments[0])

    signature = numba.void(numba.types.CPointer(numba.types.Tuple(types)))
    function = numba.cfunc(signature, **_STANDALONE)(entry)
    compiled = binding.parse_assembly(function.inspect_llvm(), binding.create_context())
    # The C wrapper goes, since it would report errors through numba.
    for part in (*compiled.functions, *compiled.global_variables):
        if part.name == function.native_name.removeprefix("cfunc."):
            part.name, part.linkage = name, "external"
        elif not part.is_declaration:
            part.linkage = "internal"
    passes = binding.create_new_module_pass_manager()
    passes.add_global_dead_code_eliminate_pass()
    passes.run(compiled, binding.create_pass_builder(machine, binding.PipelineTuningOptions()))
    if needed := [it.name for it in compiled.functions if it.name.startswith(("numba_", "NRT_"))]:
        raise TypeError(f"{name} cannot run without numba: it calls {needed}")
    return bytes(machine.emit_object(compiled))
