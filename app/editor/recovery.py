"""Autosave. Each window keeps its unsaved work in a file that outlives it only if it is killed."""

import secrets
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

import msgspec
from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from singline.app.editor.disk import modified
from singline.app.editor.session import Session
from singline.core.base.errors import SinglineError
from singline.core.base.files import write_atomically
from singline.core.base.folders import data_folder
from singline.core.song.document import Song
from singline.core.song.project import SUFFIX, open_project, save_project

_EVERY_MS = 1000


class About(msgspec.Struct):
    name: str
    project: str | None


class Orphan:
    """The unsaved work of a window that was killed. We hold its lock."""

    def __init__(self, path: Path, lock: QLockFile) -> None:
        self._path, self._lock = path, lock
        try:
            about = msgspec.json.decode(path.with_suffix(".json").read_bytes(), type=About)
        except (OSError, msgspec.DecodeError):
            about = About("Untitled", None)
        self.name, self.modified = about.name, modified(path) or 0
        self.project = Path(about.project) if about.project else None

    def song(self) -> Song:
        return open_project(self._path)

    def discard(self) -> None:
        _remove(self._path)
        self._lock.unlock()


class Recovery(QObject):
    failed = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._path = data_folder() / "recovery" / (secrets.token_hex(8) + SUFFIX)
        self._lock = _lock_of(self._path)
        self._writer = ThreadPoolExecutor(1)  # one, so that writes land in order
        self._timer = QTimer(self, singleShot=True, interval=_EVERY_MS)
        self._timer.timeout.connect(self.write)
        session.changed.connect(lambda: self._timer.isActive() or self._timer.start())
        session.saved.connect(self.write)

    def orphans(self) -> list[Orphan]:
        """The oldest first."""
        locks = {path: _lock_of(path) for path in self._path.parent.glob(f"*{SUFFIX}")}
        found = [Orphan(path, lock) for path, lock in locks.items() if lock.tryLock(0)]
        return sorted(found, key=lambda orphan: orphan.modified)

    def adopt(self, orphan: Orphan) -> None:
        """The session holds its song now. Its file goes once ours has taken over."""
        if self._writer.submit(self._writing()).result():
            orphan.discard()

    def write(self) -> None:
        unsaved = self._session.unsaved
        self._writer.submit(self._writing() if unsaved else partial(_remove, self._path))

    def close(self) -> None:
        self._timer.stop()
        self._writer.submit(_remove, self._path).result()
        self._lock.unlock()

    def _writing(self) -> partial[bool]:
        session = self._session
        about = About(session.name, str(session.project) if session.project else None)
        return partial(self._write, session.song, about)

    def _write(self, song: Song, about: About) -> bool:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            if not self._lock.isLocked():
                self._lock.tryLock(0)
            write_atomically(self._path.with_suffix(".json"), msgspec.json.encode(about))
            save_project(song, self._path)
        except (OSError, UnicodeError, SinglineError) as error:
            self.failed.emit(f"Autosave is not working, so save often. {error}")
            return False
        return True


def _lock_of(path: Path) -> QLockFile:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale only when its process is gone, however old it is
    return lock


def _remove(path: Path) -> None:
    for each in (path, path.with_suffix(".json")):
        with suppress(OSError):
            each.unlink()
