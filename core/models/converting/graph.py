"""Writes an int8 encoder straight from a checkpoint's weights, one matrix at a time.

This needs no torch, takes seconds, and holds no more than one matrix in memory.
"""

from collections.abc import Sequence
from itertools import count, groupby
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import ArrayLike
from onnx import NodeProto, TensorProto, helper, numpy_helper

from singline.core.models.hearing import Array
from singline.core.models.runtimes import avx2
from singline.core.models.runtimes.stages import STAGES, WEIGHTS, Linear, Stages, Stored, Subgraph

_RUNTIME = "com.microsoft"
_RUNTIME_OPS = {"DynamicQuantizeMatMul", "MultiHeadAttention", "QuickGelu"}
_VERSIONS = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
# Seven bits: x86 adds pairs of products in 16 bits, which full-range weights would overflow.
_WEIGHT_LIMIT = 63
_PAGE = 1 << 16  # weights that start on a page can be mapped instead of read
_END = np.iinfo(np.int64).max


class Graph:
    """Values are named by strings. Any other argument of `op` becomes a constant."""

    def __init__(self, folder: Path, *, use_avx2: bool) -> None:
        self._folder = folder
        self._use_avx2 = use_avx2
        self._names = (f"v{n}" for n in count())
        self._steps: list[NodeProto | Linear] = []
        self._constants: dict[str, TensorProto] = {}
        self._types: dict[str, int] = {}  # of the values that are not float
        self._outputs: list[str] = []
        (folder / WEIGHTS).write_bytes(b"")

    def output(self, name: str, value: str) -> None:
        self._steps.append(helper.make_node("Identity", [value], [name]))
        self._outputs.append(name)

    def op(self, kind: str, *inputs: ArrayLike, **attributes: Any) -> str:
        return self.op_with_outputs(kind, 1, *inputs, **attributes)[0]

    def op_with_outputs(
        self, kind: str, outputs: int, *inputs: ArrayLike, **attributes: Any
    ) -> list[str]:
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        results = [next(self._names) for _ in range(outputs)]
        domain = _RUNTIME if kind in _RUNTIME_OPS else ""
        self._steps.append(helper.make_node(kind, names, results, domain=domain, **attributes))
        like_input = TensorProto.INT64 if kind == "Shape" else self._type_of(names[0])
        self._types |= dict.fromkeys(results, attributes.get("to", like_input))
        return results

    def constant(self, value: ArrayLike) -> str:
        array = np.asarray(value)
        if array.dtype.kind == "f":
            array = array.astype(np.float32, copy=False)
        name = next(self._names)
        self._types[name] = kind = helper.np_dtype_to_tensor_dtype(array.dtype)
        if array.nbytes < _PAGE:
            self._constants[name] = numpy_helper.from_array(array, name)
            return name
        self._constants[name] = tensor = TensorProto(
            name=name, dims=array.shape, data_type=kind, data_location=TensorProto.EXTERNAL
        )
        place = {"location": WEIGHTS, "offset": self._store(array).offset, "length": array.nbytes}
        for key, setting in place.items():
            tensor.external_data.add(key=key, value=str(setting))
        return name

    def linear(self, x: str, weight: Array, bias: Array | None = None) -> str:
        """`x @ weight.T + bias` in int8, with a scale per output. Takes 1x1 convolutions too."""
        matrix = weight.reshape(len(weight), -1)
        if self._use_avx2:
            panels, table = avx2.pack(matrix, np.zeros_like(matrix[:, 0]) if bias is None else bias)
            result = next(self._names)
            self._steps.append(Linear((x,), (result,), self._store(panels), self._store(table)))
            return result
        scale = np.maximum(np.abs(matrix).max(axis=1), 1e-12) / _WEIGHT_LIMIT
        integers = np.rint(matrix / scale[:, None]).astype(np.int8).T
        offset = () if bias is None else ("", bias)
        return self.op("DynamicQuantizeMatMul", x, integers, scale, *offset)

    def layer_norm(self, x: str, weight: Array, bias: Array, epsilon: float = 1e-5) -> str:
        return self.op("LayerNormalization", x, weight, bias, axis=-1, epsilon=epsilon)

    def depthwise(self, x: str, kernel: Array, bias: Array, before: int, after: int) -> str:
        """Convolves each channel of (1, n, channels) in time, padded by so many frames."""
        # As a picture one row high, because only two-dimensional convolutions have a fast kernel.
        x = self.op("Transpose", self.op("Unsqueeze", x, [1]), perm=[0, 3, 1, 2])
        x = self.op("Conv", x, kernel[:, None], bias, group=len(kernel), pads=[0, before, 0, after])
        return self.op("Squeeze", self.op("Transpose", x, perm=[0, 2, 3, 1]), [1])

    def silu(self, x: str) -> str:
        return self.op("QuickGelu", x, alpha=1.0)

    def glu(self, x: str) -> str:
        value, gate = self.op_with_outputs("Split", 2, x, axis=-1)
        return self.op("Mul", value, self.op("Sigmoid", gate))

    def slice(self, x: str, axis: int, start: ArrayLike, end: ArrayLike = (_END,)) -> str:
        return self.op("Slice", x, start, end, [axis])

    def save(self) -> None:
        """Works backwards, so that each subgraph gives only the values that a later stage reads."""
        stages: list[Subgraph | Linear] = []
        wanted = set(self._outputs)
        for _, group in groupby(reversed(self._steps), type):
            steps = list(group)
            nodes = [step for step in reversed(steps) if isinstance(step, NodeProto)]
            linears = [step for step in steps if isinstance(step, Linear)]
            found: Sequence[Subgraph | Linear] = linears or [self._subgraph(nodes, wanted)]
            for stage in found:
                stages.insert(0, stage)
                wanted.update(stage.inputs)
        encoded = msgspec.msgpack.encode(Stages(tuple(self._outputs), stages))
        (self._folder / STAGES).write_bytes(encoded)

    def _subgraph(self, nodes: list[NodeProto], wanted: set[str]) -> Subgraph:
        made = {name for node in nodes for name in node.output}
        read = sorted({name for node in nodes for name in node.input if name} - made)
        inputs = tuple(name for name in read if name not in self._constants)
        outputs = tuple(sorted(made & wanted))
        graph = helper.make_graph(
            nodes,
            "stage",
            [helper.make_tensor_value_info(name, self._type_of(name), None) for name in inputs],
            [helper.make_tensor_value_info(name, self._type_of(name), None) for name in outputs],
            [self._constants[name] for name in read if name in self._constants],
        )
        model = helper.make_model(graph, opset_imports=_VERSIONS, ir_version=9)
        return Subgraph(inputs, outputs, model.SerializeToString())

    def _type_of(self, name: str) -> int:
        return self._types.get(name, TensorProto.FLOAT)

    def _store(self, array: Array) -> Stored:
        with (self._folder / WEIGHTS).open("ab") as file:
            file.write(bytes(-file.tell() % _PAGE))
            stored = Stored(file.tell(), array.dtype.str, array.shape)
            file.write(array.tobytes())
        return stored
