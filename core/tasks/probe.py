"""A recording's length and picture size. They are cached, since finding them reads all of it."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from singline.core.audio.decode import duration_ms
from singline.core.base.errors import OutputError
from singline.core.base.files import write_own_file
from singline.core.base.folders import cache_folder
from singline.core.models.cache import trim

_KEPT_BYTES = 20_000  # about a thousand recordings


class Probe(NamedTuple):
    duration_ms: int
    picture: tuple[int, int] | None


def probe(path: Path, content: str, track: int | None) -> Probe:
    """`content` is the file's `fingerprint`."""
    entry = cache_folder() / "probes" / f"{content}-{track}"
    with suppress(OSError, msgspec.DecodeError):
        return msgspec.json.decode(entry.read_bytes(), type=Probe)
    from singline.core.render.footage import picture_size

    found = Probe(duration_ms(path, track), picture_size(path))
    with suppress(OSError, OutputError):
        write_own_file(entry, msgspec.json.encode(found))
        trim(entry.parent, _KEPT_BYTES)
    return found
