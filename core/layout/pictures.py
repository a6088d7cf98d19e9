"""Backgrounds and logos. A style names a copy that Singline keeps, never a path."""

import hashlib
import re
from pathlib import Path

from singline.core.base.errors import SinglineError
from singline.core.base.files import read_bytes, write_own_file
from singline.core.base.folders import data_folder

_SIGNATURES = {
    ".png": rb"\x89PNG",
    ".jpg": rb"\xff\xd8\xff",
    ".webp": rb"RIFF....WEBP",
    ".bmp": rb"BM",
}
SUFFIXES = (*_SIGNATURES, ".jpeg")


def keep_picture(path: Path) -> str:
    """Copy a picture that the user chose, and give the name for `Style` to hold."""
    data = read_bytes(path)
    kinds = [suffix for suffix, mark in _SIGNATURES.items() if re.match(mark, data, re.DOTALL)]
    if not kinds:
        raise SinglineError(f"{path} is not a PNG, JPEG, WebP or BMP picture.")
    copy = data_folder() / "pictures" / (hashlib.sha256(data).hexdigest()[:32] + kinds[0])
    write_own_file(copy, data)
    return copy.name


def picture_path(name: str) -> Path | None:
    """None for no name, or for a picture that was chosen on another computer."""
    path = data_folder() / "pictures" / Path(name).name
    return path if path.is_file() else None
