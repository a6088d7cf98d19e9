"""The file that describes a converted encoder: ONNX graphs, with AVX2 layers between them."""

import msgspec

STAGES = "encoder.stages"
WEIGHTS = "encoder.weights"
FEATURES = "features"  # the name of every encoder's input


class Stored(msgspec.Struct, frozen=True):
    """An array in the weights file."""

    offset: int
    kind: str
    shape: tuple[int, ...]


class Subgraph(msgspec.Struct, frozen=True, tag=True):
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    onnx: bytes


class Linear(msgspec.Struct, frozen=True, tag=True):
    inputs: tuple[str]
    outputs: tuple[str]
    panels: Stored
    table: Stored


class Stages(msgspec.Struct, frozen=True):
    outputs: tuple[str, ...]
    stages: list[Subgraph | Linear]
