"""The picture in an audio file's tags."""

from pathlib import Path
from typing import NamedTuple

from tinytag import TinyTag, TinyTagException

_SIGNATURES = {b"\xff\xd8\xff": ".jpg", b"\x89PNG": ".png"}


class Cover(NamedTuple):
    data: bytes
    suffix: str


def cover(path: Path) -> Cover | None:
    """The front cover or else any picture, if it is a JPEG or a PNG."""
    try:
        image = TinyTag.get(path, duration=False, image=True).images.any
    except (TinyTagException, OSError):
        return None
    data = image.data if image else b""
    return next(
        (Cover(data, end) for mark, end in _SIGNATURES.items() if data.startswith(mark)), None
    )
