"""Converted models on disk: a folder for each model, and in it one for each runtime."""

import hashlib
import platform
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import msgspec

from singline.core.base.errors import ModelError
from singline.core.base.folders import cache_folder
from singline.core.models.catalog import WHISPER_CANNOT_ALIGN, repository_of
from singline.core.models.devices import Device
from singline.core.models.families.ctc import Ctc
from singline.core.models.families.parakeet import INNER_LAYERS, Parakeet
from singline.core.models.hearing import Engine
from singline.core.models.windows import WINDOW_S

# Raise this whenever converted files or hearings would come out differently.
PIPELINE_VERSION = 3

Family = Literal["parakeet", "ctc", "whisper"]

_MANIFEST = "manifest.json"
_DOWNLOADED = "downloaded"
_CHECKED_BYTES = 2**18  # at each end of a file; reading gigabytes would slow every run


class Manifest(msgspec.Struct, frozen=True):
    name: str
    family: Family
    revision: str
    machine: str  # a cache that moved to another kind of processor must be converted again
    checkpoint: str  # the folder of the original weights, which torch reads
    sizes: tuple[tuple[str, int], ...]  # of the converted files
    checksum: int  # of their ends, where the headers are


class Converted(msgspec.Struct, frozen=True):
    folder: Path
    manifest: Manifest

    def engine(self) -> Engine:
        if self.manifest.family == "whisper":
            raise ModelError(WHISPER_CANNOT_ALIGN)
        return Parakeet(self.folder) if self.manifest.family == "parakeet" else Ctc(self.folder)


def models_folder() -> Path:
    return cache_folder() / "models"


def home_of(name: str) -> Path:
    readable = re.sub(r"\W", "-", Path(name).name, flags=re.ASCII)[:40]
    return models_folder() / f"{readable}-{digest(name)[:8]}"


def runtime_of(device: Device) -> str:
    return "torch" if device.uses_torch else "onnx"


def folder_of(name: str, device: Device) -> Path:
    """Named after all that goes into a conversion, so that a stale one is never found."""
    source = None if repository_of(name) else folder_revision(Path(name))
    recipe = digest(PIPELINE_VERSION, INNER_LAYERS, WINDOW_S, source)
    return home_of(name) / f"{runtime_of(device)}-{recipe[:12]}"


def find(name: str, device: Device) -> Converted | None:
    """The model as converted for this device, if all of it is there."""
    try:
        folder = folder_of(name, device)
        manifest = msgspec.json.decode((folder / _MANIFEST).read_bytes(), type=Manifest)
        whole = (manifest.sizes, manifest.machine) == (_sizes(folder), platform.machine())
        whole = whole and manifest.checksum == _checksum(folder)
    except (OSError, msgspec.DecodeError):
        return None
    if device.uses_torch and not any(Path(manifest.checkpoint).glob("model*.safetensors")):
        return None
    return Converted(folder, manifest) if whole else None


def write_manifest(folder: Path, name: str, family: Family, checkpoint: Path) -> Manifest:
    revision = checkpoint.name if repository_of(name) else folder_revision(checkpoint)
    machine, sizes, checksum = platform.machine(), _sizes(folder), _checksum(folder)
    manifest = Manifest(name, family, revision, machine, str(checkpoint), sizes, checksum)
    (folder / _MANIFEST).write_bytes(msgspec.json.encode(manifest))
    return manifest


def note_download(name: str) -> None:
    """Remember that Singline put this model in the hub's cache, and so may take it out."""
    home_of(name).mkdir(parents=True, exist_ok=True)
    (home_of(name) / _DOWNLOADED).touch()


def was_downloaded(name: str) -> bool:
    return (home_of(name) / _DOWNLOADED).exists()


def converted_names() -> Iterator[str]:
    for path in sorted(models_folder().glob(f"*/*/{_MANIFEST}")):
        try:
            yield msgspec.json.decode(path.read_bytes(), type=Manifest).name
        except (OSError, msgspec.DecodeError):
            continue


def folder_revision(checkpoint: Path) -> str:
    files = sorted([*checkpoint.glob("*.json"), *checkpoint.glob("*.safetensors")])
    return digest(*((path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files))


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


def _files(folder: Path) -> list[Path]:
    # File managers leave hidden files in whatever they show.
    return sorted(p for p in folder.rglob("[!.]*") if p.is_file() and p.name != _MANIFEST)


def _sizes(folder: Path) -> tuple[tuple[str, int], ...]:
    return tuple(sorted((path.name, path.stat().st_size) for path in _files(folder)))


def _checksum(folder: Path) -> int:
    crc = 0
    for path in _files(folder):
        with path.open("rb") as file:
            crc = zlib.crc32(file.read(_CHECKED_BYTES), crc)
            file.seek(max(path.stat().st_size - _CHECKED_BYTES, file.tell()))
            crc = zlib.crc32(file.read(), crc)
    return crc
