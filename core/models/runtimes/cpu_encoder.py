"""Runs a converted encoder on the CPU."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property
from pathlib import Path
from weakref import WeakSet

import msgspec
import numpy as np
import onnxruntime

from singline.core.base.progress import Progress
from singline.core.models.devices import cores
from singline.core.models.hearing import Array, Floats, Tracks
from singline.core.models.runtimes.stages import FEATURES, STAGES, WEIGHTS, Linear, Stages, Subgraph

_Step = Callable[[list[Array], onnxruntime.RunOptions], list[Array]]

_SAME_AS_REQUESTED = 1  # how an arena grows
_FATAL_ONLY = 4  # errors arrive as exceptions, and a cancelled run is not one to print


class CpuEncoder:
    """Several threads may call it at once."""

    def __init__(self, folder: Path) -> None:
        onnxruntime.disable_telemetry_events()
        plan = msgspec.msgpack.decode((folder / STAGES).read_bytes(), type=Stages)
        self._folder = folder
        self._outputs = plan.outputs
        self._pool = ThreadPoolExecutor(cores())
        self._runs: WeakSet[onnxruntime.RunOptions] = WeakSet()  # those under way
        self._whole = len(plan.stages) == 1
        self._last_reader = {name: n for n, it in enumerate(plan.stages) for name in it.inputs}
        self._steps = [(stage.inputs, stage.outputs, self._load(stage)) for stage in plan.stages]

    def __call__(self, batch: Sequence[Floats], progress: Progress) -> list[Tracks]:
        results = (self.run({FEATURES: features[None]}, progress) for features in batch)
        return [{name: rows[0] for name, rows in result.items()} for result in results]

    def run(self, given: Tracks, progress: Progress) -> dict[str, Array]:
        """Every output of the graph, from its named inputs."""
        options = onnxruntime.RunOptions()
        options.log_severity_level = _FATAL_ONLY
        self._runs.add(options)
        values = dict(given)
        with progress.interrupting(lambda: setattr(options, "terminate", True)):
            for n, (inputs, outputs, step) in enumerate(self._steps):
                read = [values.pop(x) if self._last_reader[x] == n else values[x] for x in inputs]
                values.update(zip(outputs, step(read, options), strict=True))
        return {name: values[name] for name in self._outputs}

    def _load(self, stage: Subgraph | Linear) -> _Step:
        return self._linear(stage) if isinstance(stage, Linear) else self._subgraph(stage)

    @cached_property
    def _weights(self) -> Array:
        return np.memmap(self._folder / WEIGHTS, mode="r")

    def _linear(self, stage: Linear) -> _Step:
        from singline.core.models.runtimes import avx2

        pool, runs, all_cores = self._pool, self._runs, cores()
        panels, table = (
            np.ndarray(stored.shape, stored.kind, self._weights, stored.offset)
            for stored in (stage.panels, stage.table)
        )

        def run(given: list[Array], _: object) -> list[Array]:
            x = given[0].reshape(-1, given[0].shape[-1])
            out = np.empty((len(x), table.shape[1]), np.float32)
            # Each share streams all the weights again, so only spare cores get one.
            shares = -(-all_cores // len(runs))
            own, *others = zip(np.array_split(x, shares), np.array_split(out, shares), strict=True)
            jobs = [pool.submit(avx2.linear, rows, panels, table, to) for rows, to in others]
            avx2.linear(own[0], panels, table, own[1])
            for job in jobs:
                job.result()
            return [out.reshape(*given[0].shape[:-1], -1)]

        return run

    def _subgraph(self, stage: Subgraph) -> _Step:
        options = onnxruntime.SessionOptions()
        options.log_severity_level = _FATAL_ONLY
        # Each of many small sessions would otherwise keep threads and memory of its own.
        options.intra_op_num_threads = cores() if self._whole else 1
        if not self._whole:
            _register_shared_arena()
            options.add_session_config_entry("session.use_env_allocators", "1")
        options.enable_mem_pattern = False
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.add_session_config_entry(
            "session.model_external_initializers_file_folder_path", str(self._folder)
        )
        session = onnxruntime.InferenceSession(stage.onnx, options, ["CPUExecutionProvider"])
        names = stage.inputs
        return lambda given, run: session.run(None, dict(zip(names, given, strict=True)), run)


@cache
def _register_shared_arena() -> None:
    """With no arena at all, aligned blocks fragment the heap by hundreds of megabytes."""
    memory = onnxruntime.OrtMemoryInfo(
        "Cpu", onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, onnxruntime.OrtMemType.DEFAULT
    )
    growth = onnxruntime.OrtArenaCfg({"arena_extend_strategy": _SAME_AS_REQUESTED})
    onnxruntime.create_and_register_allocator(memory, growth)
