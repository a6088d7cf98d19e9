"""Runs numba's loops from their stored machine code, since starting numba takes most of a second.

The loops of a module `x` live in `x_loops`, which is imported only to compile them. A loop takes
arrays and integers, returns nothing and allocates nothing: its caller brings the arrays to fill.
"""

import ctypes
import hashlib
import os
import struct
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from threading import Lock

import llvmlite
import numpy as np
from llvmlite import binding

from singline.core.base.folders import cache_folder
from singline.core.models import cache as entries
from singline.core.models.hearing import Array
from singline.core.models.store import digest

Kind = tuple[str, int] | None  # an array's type and its number of axes, or None for an integer

_COMPILER = "singline.core.models.runtimes.compiling"
_LLVM_TURN = Lock()
# Takes room for a result, room for an exception, and the arguments; returns a status.
_Function = ctypes.CFUNCTYPE(ctypes.c_int, *[ctypes.c_void_p] * 3)
_RETURNED = (0, -2)  # with a value, or with None


class Loop:
    """One of that module's loops. It runs without the interpreter's lock."""

    def __init__(self, module: str, name: str) -> None:
        self._module, self._name = module, name
        self._loaded: dict[tuple[Kind, ...], Callable[..., int]] = {}

    def __call__(self, *arguments: Array | int) -> None:
        kinds: list[Kind] = []
        words: list[int] = []
        for x in arguments:
            if isinstance(x, int):
                kinds.append(None)
                words.append(x)
            elif x.flags.c_contiguous:
                kinds.append((x.dtype.str, x.ndim))
                # As numba lays out an array, with no owner to count references to.
                words += 0, 0, x.size, x.itemsize, x.ctypes.data, *x.shape, *x.strides
            else:
                raise ValueError(f"{self._name} needs contiguous arrays")
        if (signature := tuple(kinds)) not in self._loaded:
            with _LLVM_TURN:
                self._loaded[signature] = _load(self._module, self._name, signature)[0]
        room, packed = ctypes.create_string_buffer(8), struct.pack(f"{len(words)}q", *words)
        if self._loaded[signature](room, room, packed) not in _RETURNED:
            raise RuntimeError(f"{self._name} raised an exception")


def code_folder() -> Path:
    return Path(os.environ.get("NUMBA_CACHE_DIR") or cache_folder()) / "loops"


@cache
def _load(
    module: str, name: str, kinds: tuple[Kind, ...]
) -> tuple[Callable[..., int], binding.ExecutionEngine]:
    """The function, and the engine that holds its code for as long as it is kept."""
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    processor, features = binding.get_host_cpu_name(), binding.get_host_cpu_features().flatten()
    target = binding.Target.from_triple(binding.get_process_triple())
    machine = target.create_target_machine(processor, features, opt=3, jit=True)
    loops = f"{module}_loops"
    sources = [_source_digest(each) for each in (module, loops, _COMPILER)]
    key = digest(name, kinds, sources, llvmlite.__version__, machine.triple, processor, features)
    if not (entry := entries.load(key, code_folder())):
        from singline.core.models.runtimes.compiling import machine_code

        code = machine_code(loops, name, kinds, machine)
        entries.save(key, entry := {name: np.frombuffer(code, np.uint8)}, code_folder())
    engine = binding.create_mcjit_compiler(binding.parse_assembly(""), machine)
    engine.add_object_file(binding.ObjectFileRef.from_data(entry[name].tobytes()))
    engine.finalize_object()
    return _Function(engine.get_function_address(name)), engine


def _source_digest(module: str) -> bytes:
    spec = find_spec(module)
    assert spec
    return hashlib.sha256(Path(str(spec.origin)).read_bytes()).digest()
