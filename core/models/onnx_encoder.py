"""Runs a converted encoder on the CPU."""

from collections.abc import Sequence
from pathlib import Path

import onnxruntime

from singline.core.base.progress import Progress
from singline.core.models.hearing import Floats, Tracks

_FATAL_ONLY = 4  # errors arrive as exceptions, and a cancelled run is not one to print


class OnnxEncoder:
    def __init__(self, path: Path, threads: int) -> None:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = _FATAL_ONLY
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        self._outputs = [output.name for output in self._session.get_outputs()]

    def __call__(self, batch: Sequence[Floats], progress: Progress) -> list[Tracks]:
        options = onnxruntime.RunOptions()
        options.log_severity_level = _FATAL_ONLY
        with progress.interrupting(lambda: setattr(options, "terminate", True)):
            runs = [self._session.run(None, {"features": x[None]}, options) for x in batch]
        return [{name: y[0] for name, y in zip(self._outputs, run, strict=True)} for run in runs]
