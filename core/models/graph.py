"""Writes an int8 ONNX graph straight from a checkpoint's weights, one matrix at a time.

This needs no torch, takes seconds, and holds no more than one matrix in memory.
"""

from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import ArrayLike
from onnx import TensorProto, helper, numpy_helper

from singline.core.models.hearing import Array

_RUNTIME = "com.microsoft"
_RUNTIME_OPS = {"DynamicQuantizeMatMul", "MultiHeadAttention", "QuickGelu"}
# Seven bits: AVX2 adds pairs of products in 16 bits, which full-range weights would overflow.
_WEIGHT_LIMIT = 63
_PAGE = 1 << 16  # weights that start on a page can be mapped instead of read
_END = np.iinfo(np.int64).max


class Graph:
    """Values are named by strings. Any other argument of `op` becomes a constant."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._data = path.with_suffix(".weights")
        self._data.write_bytes(b"")
        self._names = (f"v{n}" for n in count())
        self._proto = helper.make_graph([], path.stem, [], [])

    def input(self, name: str, *shape: int | str) -> str:
        self._proto.input.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, shape))
        return name

    def output(self, name: str, value: str) -> None:
        self._proto.node.append(helper.make_node("Identity", [value], [name]))
        self._proto.output.add(name=name)

    def op(self, kind: str, *inputs: ArrayLike, **attributes: Any) -> str:
        return self.op_with_outputs(kind, 1, *inputs, **attributes)[0]

    def op_with_outputs(
        self, kind: str, outputs: int, *inputs: ArrayLike, **attributes: Any
    ) -> list[str]:
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        results = [next(self._names) for _ in range(outputs)]
        domain = _RUNTIME if kind in _RUNTIME_OPS else ""
        self._proto.node.append(helper.make_node(kind, names, results, domain=domain, **attributes))
        return results

    def constant(self, value: ArrayLike) -> str:
        array = np.asarray(value)
        if array.dtype.kind == "f":
            array = array.astype(np.float32, copy=False)
        name = next(self._names)
        if array.nbytes < _PAGE:
            self._proto.initializer.append(numpy_helper.from_array(array, name))
            return name
        with self._data.open("ab") as file:
            file.write(bytes(-file.tell() % _PAGE))
            place = {"location": self._data.name, "offset": file.tell(), "length": array.nbytes}
            file.write(array.tobytes())
        tensor = self._proto.initializer.add(
            name=name,
            dims=array.shape,
            data_type=helper.np_dtype_to_tensor_dtype(array.dtype),
            data_location=TensorProto.EXTERNAL,
        )
        for key, setting in place.items():
            tensor.external_data.add(key=key, value=str(setting))
        return name

    def linear(self, x: str, weight: Array, bias: Array | None = None) -> str:
        """`x @ weight.T + bias` in int8, with a scale per output. Takes 1x1 convolutions too."""
        matrix = weight.reshape(len(weight), -1).astype(np.float32, copy=False)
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
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
        onnx.save(helper.make_model(self._proto, opset_imports=versions, ir_version=9), self._path)
