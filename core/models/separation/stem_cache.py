"""Separated stems on disk: two FLAC files an entry, and their fingerprints to vouch for them."""

from collections.abc import Iterable
from contextlib import ExitStack, suppress
from pathlib import Path

from singline.core.audio.decode import Samples, fingerprint
from singline.core.audio.encode import encoding
from singline.core.base.errors import AudioError, OutputError
from singline.core.base.files import replacing, write_atomically
from singline.core.base.folders import cache_folder
from singline.core.models.cache import trim

MAX_BYTES = 4_000_000_000

Pairs = Iterable[tuple[Samples, Samples]]  # blocks of vocals and of accompaniment

_NAMES = ("vocals", "accompaniment")


def stem_path(key: str, name: str) -> Path:
    return _folder() / f"{key}.{name}.flac"


def holds(key: str) -> bool:
    """Whether both stems are there and whole. Asking counts as a use."""
    with suppress(OSError, AudioError):
        if _seal_path(key).read_bytes() == _seal(key):
            with suppress(OSError):
                for path in _folder().glob(f"{key}.*"):
                    path.touch()
            return True
    return False


def save(key: str, rate: int, pairs: Pairs) -> None:
    try:
        _folder().mkdir(parents=True, exist_ok=True)
        trim(_folder(), MAX_BYTES)
    except OSError as error:
        raise OutputError(f"Cannot keep stems in {_folder()}: {error.strerror}.") from error
    with ExitStack() as stack:
        drafts = [stack.enter_context(replacing(stem_path(key, name))) for name in _NAMES]
        writers = [stack.enter_context(encoding(draft, "flac", rate)) for draft in drafts]
        for pair in pairs:
            for append, block in zip(writers, pair, strict=True):
                append(block)
    write_atomically(_seal_path(key), _seal(key))


def _seal(key: str) -> bytes:
    return " ".join(fingerprint(stem_path(key, name)) for name in _NAMES).encode()


def _seal_path(key: str) -> Path:
    return _folder() / f"{key}.seal"


def _folder() -> Path:
    return cache_folder() / "stems"
