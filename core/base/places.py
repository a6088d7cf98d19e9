"""Where an output may go: never over an input, and over another file only if asked."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from singline.core.base.errors import OutputError


def check_places(paths: Sequence[Path], *, force: bool, protected: Iterable[Path]) -> None:
    """Each path must be a file of its own, in a folder that can be written, and no input."""
    inputs = list(protected)
    for at, path in enumerate(paths):
        folder = Path(os.path.realpath(path)).parent
        if any(same_file(path, other) for other in inputs):
            raise OutputError(f"{path} is an input, and Singline never replaces an input.")
        if any(same_file(path, other) for other in paths[:at]):
            raise OutputError(f"{path} is named as an output twice.")
        if not os.path.isdir(folder):  # noqa: PTH112 (pathlib raises on a name that is too long)
            raise OutputError(f"Cannot write {path}: the folder {folder} does not exist.")
        if not os.access(folder, os.W_OK):
            raise OutputError(f"Cannot write {path}: its folder is read-only.")
        if os.path.lexists(path) and not os.path.isfile(path):  # noqa: PTH113
            raise OutputError(f"Cannot write {path}: it is there already, and is not a file.")
        if os.path.lexists(path) and not force:
            raise OutputError(f"{path} already exists; use --force to replace it.")


def same_file(one: Path, other: Path) -> bool:
    # Letter case never tells two files apart, since on most people's disks it cannot.
    if os.path.realpath(one).casefold() == os.path.realpath(other).casefold():
        return True
    try:
        return one.samefile(other)
    except OSError:
        return False
