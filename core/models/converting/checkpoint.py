"""Reads a Hugging Face checkpoint's settings and weights without torch."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open

from singline.core.base.errors import ModelError
from singline.core.models.hearing import Floats

Weights = Callable[[str], Floats]

AUX_HEADS = "aux_heads.safetensors"

_INDEX = "model.safetensors.index.json"


class Checkpoint:
    def __init__(self, folder: Path) -> None:
        import ml_dtypes  # noqa: F401  (teaches NumPy bfloat16)

        self.folder = folder
        self.config = self.settings("config.json")
        self.files: dict[str, Path] = {}
        for path in [*_weight_files(folder), *folder.glob(AUX_HEADS)]:
            if not path.is_file():
                raise ModelError(f"{folder} has no {path.name}, and only safetensors are loaded.")
            with safe_open(path, "np") as file:
                self.files |= dict.fromkeys(file.keys(), path)

    def settings(self, name: str) -> dict[str, Any]:
        """A JSON file's content, or nothing if there is no such file."""
        path = self.folder / name
        return dict(json.loads(path.read_bytes())) if path.is_file() else {}

    def tensor(self, name: str) -> Floats:
        # Opened anew each time, so that what has been read does not stay mapped in memory.
        with safe_open(self.files[name], "np") as file:
            return np.asarray(file.get_tensor(name), np.float32)

    def under(self, prefix: str) -> Weights:
        return lambda name: self.tensor(f"{prefix}.{name}")


def is_complete(folder: Path) -> bool:
    """Whether the weights and the settings of the tokenizer and the features are all there."""
    kinds = [
        ("vocab.json", "tokenizer.json"),
        ("preprocessor_config.json", "processor_config.json"),
    ]
    settings = all(any((folder / name).is_file() for name in names) for names in kinds)
    return settings and all(path.is_file() for path in _weight_files(folder))


def _weight_files(folder: Path) -> list[Path]:
    if not (folder / _INDEX).is_file():
        return [folder / "model.safetensors"]
    shards = json.loads((folder / _INDEX).read_bytes())["weight_map"].values()
    return [folder / Path(name).name for name in sorted(set(shards))]
