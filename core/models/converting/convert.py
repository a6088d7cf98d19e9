"""Turns a checkpoint of any family into the files that an engine and an encoder read."""

from pathlib import Path

import numpy as np

from singline.core.base.errors import ModelError
from singline.core.base.progress import Progress
from singline.core.models.converting import (
    ctc_tables,
    parakeet_graph,
    w2v_bert_graph,
    whisper_graph,
)
from singline.core.models.converting.checkpoint import Checkpoint
from singline.core.models.converting.graph import Graph
from singline.core.models.devices import Device
from singline.core.models.listener import Listener
from singline.core.models.runtimes import avx2
from singline.core.models.store import Converted, Family, write_manifest


def convert(name: str, source: Path, folder: Path, device: Device, progress: Progress) -> None:
    progress.step("Converting the model")
    checkpoint = Checkpoint(source)
    family = _family_of(name, checkpoint)
    if family == "whisper":
        whisper_graph.write_settings(checkpoint, folder)
        if not device.uses_torch:
            whisper_graph.write_graphs(checkpoint, folder, _graph, progress)
    elif family == "parakeet":
        parakeet_graph.write_tables(checkpoint, folder)
        if not device.uses_torch:
            parakeet_graph.write_encoder(checkpoint, _graph(folder), progress)
    else:
        _convert_ctc(checkpoint, folder, device, progress)
    manifest = write_manifest(folder, name, family, source)
    if family != "whisper" and not device.uses_torch:
        # A trial, which also compiles the kernel while that can still be cancelled.
        Listener(Converted(folder, manifest), device).hear(np.zeros(1, np.float32), Progress())


def _graph(folder: Path) -> Graph:
    return Graph(folder, use_avx2=avx2.suits_this_processor())


def _family_of(name: str, checkpoint: Checkpoint) -> Family:
    architectures = checkpoint.config.get("architectures") or []
    if "ParakeetForTDT" in architectures:
        return "parakeet"
    if checkpoint.config.get("model_type") == "whisper":
        return "whisper"
    if any(architecture.endswith("ForCTC") for architecture in architectures):
        return "ctc"
    raise ModelError(f"{name} is neither a CTC model, a Parakeet transducer nor a Whisper model.")


def _convert_ctc(checkpoint: Checkpoint, folder: Path, device: Device, progress: Progress) -> None:
    settings = ctc_tables.write_tables(checkpoint, folder)
    if device.uses_torch:
        return
    if w2v_bert_graph.can_write(checkpoint.config):
        w2v_bert_graph.write_encoder(checkpoint, _graph(folder), progress)
    else:
        from singline.core.models.converting import torch_export

        torch_export.write_encoder(checkpoint.folder, folder, settings, progress)
