"""Converts a CTC architecture that has no graph of its own here, by tracing it in torch."""

import tempfile
from pathlib import Path

import msgspec
import numpy as np
import onnx
import torch
from onnx.external_data_helper import convert_model_to_external_data, write_external_data_tensors
from onnxruntime.quantization import QuantType, quantize_dynamic

from singline.core.base.progress import Progress
from singline.core.models.families.ctc import Settings
from singline.core.models.hearing import RATE
from singline.core.models.runtimes.stages import FEATURES, STAGES, WEIGHTS, Stages, Subgraph
from singline.core.models.runtimes.torch_nets import Net


def write_encoder(checkpoint: Path, folder: Path, settings: Settings, progress: Progress) -> None:
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        traced, quantised = Path(scratch, "traced.onnx"), Path(scratch, "int8.onnx")
        progress.step("Converting the model", 0, 2)
        outputs = _trace(checkpoint, traced, settings)
        progress.step("Converting the model", 1, 2)
        quantize_dynamic(
            traced,
            quantised,
            op_types_to_quantize=["MatMul"],
            per_channel=True,
            reduce_range=True,  # the seven bits that `graph` explains
            weight_type=QuantType.QInt8,
            use_external_data_format=True,
        )
        model = onnx.load(quantised)
    convert_model_to_external_data(model, location=WEIGHTS)
    write_external_data_tensors(model, str(folder))
    stages = Stages(outputs, [Subgraph((FEATURES,), outputs, model.SerializeToString())])
    (folder / STAGES).write_bytes(msgspec.msgpack.encode(stages))


def _trace(checkpoint: Path, path: Path, settings: Settings) -> tuple[str, ...]:
    net = Net(checkpoint, "ctc", torch.float32)
    noise = np.random.default_rng(0).standard_normal(2 * RATE, np.float32)
    with torch.no_grad():
        torch.onnx.export(
            net,
            (torch.from_numpy(settings.input(noise))[None],),
            str(path),
            input_names=[FEATURES],
            output_names=list(net.outputs),
            dynamic_axes={name: {1: f"{name}_steps"} for name in (FEATURES, *net.outputs)},
            opset_version=17,
            dynamo=False,
        )
    return net.outputs
