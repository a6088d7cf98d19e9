"""The folder that a long job fills and resumes in, which must never be someone else's."""

from pathlib import Path

from singline.core.base.errors import OutputError
from singline.core.base.files import make_folder, write_atomically

_MARK = ".singline-{}"


def check_folder(folder: Path, kind: str) -> None:
    """It must be new, empty, or an earlier run's of this kind."""
    try:
        taken = folder.exists() and any(not p.name.startswith(".") for p in folder.iterdir())
    except OSError as error:
        raise OutputError(f"Cannot write in {folder}: {error.strerror}.") from error
    if taken and not _mark_of(folder, kind).exists():
        raise OutputError(f"{folder} holds other files; name a new or empty folder.")


def claim_folder(folder: Path, kind: str) -> None:
    make_folder(folder)
    if not _mark_of(folder, kind).exists():
        write_atomically(_mark_of(folder, kind), b"")


def _mark_of(folder: Path, kind: str) -> Path:
    return folder / _MARK.format(kind)
