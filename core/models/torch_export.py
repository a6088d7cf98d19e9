"""Converts a CTC architecture that has no graph of its own here, by tracing it in torch."""

import tempfile
from pathlib import Path

import numpy as np
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic

from singline.core.base.progress import Progress
from singline.core.models.ctc import Settings
from singline.core.models.hearing import RATE
from singline.core.models.torch_nets import Net


def write_encoder(checkpoint: Path, path: Path, settings: Settings, progress: Progress) -> None:
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        traced = Path(scratch, "traced.onnx")
        progress.step("Converting the model", 0, 2)
        _trace(checkpoint, traced, settings)
        progress.step("Converting the model", 1, 2)
        quantize_dynamic(
            traced,
            path,
            op_types_to_quantize=["MatMul"],
            per_channel=True,
            reduce_range=True,  # see `graph`
            weight_type=QuantType.QInt8,
            use_external_data_format=True,
        )


def _trace(checkpoint: Path, path: Path, settings: Settings) -> None:
    net = Net(checkpoint, "ctc", torch.float32)
    noise = np.random.default_rng(0).standard_normal(2 * RATE, np.float32)
    with torch.no_grad():
        torch.onnx.export(
            net,
            (torch.from_numpy(settings.input(noise))[None],),
            str(path),
            input_names=["features"],
            output_names=list(net.outputs),
            dynamic_axes={name: {1: f"{name}_steps"} for name in ("features", *net.outputs)},
            opset_version=17,
            dynamo=False,
        )
