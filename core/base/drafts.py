"""Clearing away the drafts of runs that were killed.

Each draft has a note in Singline's own folder, locked by its writer. The system frees the lock
however the writer ends. The draft itself is not locked, since on a network drive that would shut
out the program that fills it.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from singline.core.base.folders import data_folder

_SUFFIX = ".part"


@contextmanager
def draft_for(target: Path) -> Iterator[Path]:
    """A new hidden file beside `target`. It is deleted afterwards, or else by a later run."""
    token = os.urandom(4).hex()
    draft = target.with_name(f".{target.name[:40]}.{token}{_SUFFIX}")
    with ExitStack() as stack:
        with suppress(OSError):  # no user's file may depend on Singline's folder
            notes = data_folder() / "drafts"
            notes.mkdir(parents=True, exist_ok=True)
            _sweep(notes)
            stack.callback(_delete, notes / token)
            note = stack.enter_context((notes / token).open("xb", buffering=0))
            _lock(note.fileno())
            note.write(os.fsencode(draft))
        draft.touch(exist_ok=False)
        stack.callback(_delete, draft)
        yield draft


def _sweep(notes: Path) -> None:
    for path in notes.iterdir():
        with suppress(OSError, ValueError):
            with path.open("rb+") as note:
                _lock(note.fileno())
                draft = Path(os.fsdecode(note.read()))
            if draft.suffix == _SUFFIX:
                _delete(draft)
            path.unlink()


def _lock(descriptor: int) -> None:
    """Raises `OSError` if the file is held."""
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _delete(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
