"""Arrays on disk, such as hearings.

Any entry may be missing, damaged or unwritable: that only costs time.
An entry is a header that lists its arrays, the arrays themselves, and a CRC of all that.
"""

import os
import time
import zlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

import msgspec
import numpy as np

from singline.core.base.errors import OutputError
from singline.core.base.files import replacing
from singline.core.base.folders import cache_folder
from singline.core.models.hearing import Array

MAX_BYTES = 2_000_000_000

_HEADER_BYTES = 4096
_ALIGNMENT = 64
_CRC_BYTES = 4
_CHUNK_BYTES = 1 << 20
_ABANDONED_S = 3600

_Header = list[tuple[str, str, tuple[int, ...]]]  # name, type and shape


def hearings_folder() -> Path:
    return cache_folder() / "hearings"


def load(key: str, folder: Path | None = None) -> dict[str, Array] | None:
    """The arrays saved under a key, mapped into memory."""
    path = (folder or hearings_folder()) / key
    try:
        if not _is_intact(path):
            return None
        data = np.asarray(np.memmap(path, mode="c"))
    except OSError:
        return None
    with suppress(OSError):
        os.utime(path)
    arrays, offset = {}, _HEADER_BYTES
    for name, kind, shape in msgspec.json.decode(data[:offset].tobytes(), type=_Header):
        arrays[name] = np.ndarray(shape, kind, data, offset)
        offset += arrays[name].nbytes + -arrays[name].nbytes % _ALIGNMENT
    return arrays


def save(key: str, arrays: Mapping[str, Array], folder: Path | None = None) -> None:
    folder = folder or hearings_folder()
    with suppress(OSError, OutputError):
        folder.mkdir(parents=True, exist_ok=True)
        trim(folder, MAX_BYTES - sum(array.nbytes for array in arrays.values()))
        with replacing(folder / key) as draft, draft.open("wb") as file:
            crc = 0
            for piece in _pieces(arrays):
                file.write(piece)
                crc = zlib.crc32(piece, crc)
            file.write(crc.to_bytes(_CRC_BYTES))


def _pieces(arrays: Mapping[str, Array]) -> Iterator[bytes | memoryview]:
    header: _Header = [(name, array.dtype.str, array.shape) for name, array in arrays.items()]
    yield msgspec.json.encode(header).ljust(_HEADER_BYTES)
    for array in arrays.values():
        yield array.reshape(-1).view(np.uint8).data
        yield bytes(-array.nbytes % _ALIGNMENT)


def _is_intact(path: Path) -> bool:
    with path.open("rb") as file:
        size, crc = os.fstat(file.fileno()).st_size - _CRC_BYTES, 0
        for done in range(0, size, _CHUNK_BYTES):
            crc = zlib.crc32(file.read(min(_CHUNK_BYTES, size - done)), crc)
        return size >= _HEADER_BYTES and file.read() == crc.to_bytes(_CRC_BYTES)


def trim(folder: Path, room: int) -> None:
    """Keep the entries used last that fit, and no draft that a killed run abandoned."""
    entries = []
    for path in folder.iterdir():
        with suppress(OSError):  # another run may be trimming too
            entries.append((path.stat(), path))
    for stat, path in sorted(entries, key=lambda entry: -entry[0].st_mtime):
        if path.suffix == ".part":
            unwanted = time.time() - stat.st_mtime > _ABANDONED_S
        else:
            room -= stat.st_size
            unwanted = room < 0
        if unwanted:
            with suppress(OSError):
                path.unlink()
