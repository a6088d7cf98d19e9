"""Autosave. Each window keeps its unsaved work in a file that outlives it only if it is killed."""

import secrets
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import msgspec
from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from singline.app.editor.disk import modified
from singline.app.editor.session import Session
from singline.core.base.errors import SinglineError
from singline.core.base.files import make_folder, read_bytes, write_atomically
from singline.core.base.folders import data_folder
from singline.core.song.document import Song

_EVERY_MS = 1000


class Work(msgspec.Struct):
    """Plain JSON, since laying a long song out as a project file would be felt while typing."""

    name: str
    project: str | None
    song: Song


class Orphan:
    """The unsaved work of a window that was killed. We hold its lock."""

    def __init__(self, path: Path, lock: QLockFile) -> None:
        self._path, self._lock = path, lock
        work = msgspec.json.decode(read_bytes(path), type=Work)
        self.name, self.song, self.modified = work.name, work.song, modified(path) or 0
        self.project = Path(work.project) if work.project else None

    def discard(self) -> None:
        _remove(self._path)
        self._lock.unlock()


class Recovery(QObject):
    failed = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._path = data_folder() / "recovery" / f"{secrets.token_hex(8)}.json"
        self._lock = _lock_of(self._path)
        self._writer = ThreadPoolExecutor(1)  # one, so that writes land in order
        self._timer = QTimer(self, singleShot=True, interval=_EVERY_MS)
        self._timer.timeout.connect(self._update)
        session.changed.connect(lambda: self._timer.isActive() or self._timer.start())
        session.saved.connect(self._update)

    def orphans(self) -> list[Orphan]:
        """The oldest first. A file that cannot be read is left where it is."""
        found = []
        for path in self._path.parent.glob("*.json"):
            with suppress(SinglineError, msgspec.DecodeError):
                if (lock := _lock_of(path)).tryLock(0):
                    found.append(Orphan(path, lock))
        return sorted(found, key=lambda orphan: orphan.modified)

    def adopt(self, orphan: Orphan) -> None:
        """The session holds its song now. Its file goes once ours has taken over."""
        if self._keep().result():
            orphan.discard()

    def close(self) -> None:
        self._timer.stop()
        self._writer.submit(_remove, self._path).result()
        self._lock.unlock()

    def _update(self) -> None:
        if self._session.unsaved:
            self._keep()
        else:
            self._writer.submit(_remove, self._path)

    def _keep(self) -> Future[bool]:
        session = self._session
        project = str(session.project) if session.project else None
        return self._writer.submit(self._write, Work(session.name, project, session.song))

    def _write(self, work: Work) -> bool:
        try:
            make_folder(self._path.parent)
            if not self._lock.isLocked():
                self._lock.tryLock(0)
            write_atomically(self._path, msgspec.json.encode(work))
        except (UnicodeError, SinglineError) as error:
            self.failed.emit(f"Autosave is not working, so save often. {error}")
            return False
        return True


def _lock_of(path: Path) -> QLockFile:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale only when its process is gone, however old it is
    return lock


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
