"""Writing the project, without ever losing what another window or program wrote to it."""

from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from singline.app.editor.messages import Messages
from singline.app.editor.preferences import Preferences
from singline.app.editor.session import Session
from singline.core.base.errors import SinglineError
from singline.core.base.files import read_bytes
from singline.core.song.project import SUFFIX, save_project

_BANNER = "project"
_CHANGED = "{} was changed by another window or program."


class Saving:
    def __init__(self, session: Session, messages: Messages, preferences: Preferences) -> None:
        self._session, self._messages, self._preferences = session, messages, preferences
        self._known: bytes | None = None  # the project's content when we last read or wrote it
        self._noticed: bytes | None = None
        session.opened.connect(self._note_file)

    def may_close(self) -> bool:
        self._session.settling.emit()
        if not self._session.unsaved:
            return True
        question = f"Save the changes to “{self._session.name}”?"
        answer = self._messages.ask(question, "Save", "Discard")
        return answer == "Discard" or (answer == "Save" and self.save())

    def save(self) -> bool:
        path = self._session.project
        if path is None:
            return self.save_as()
        if _digest(path) in (None, self._known):
            return self._write(path, backup=False)
        question = f"{_CHANGED.format(path.name)} Replace it, and keep a backup?"
        return bool(self._messages.ask(question, "Replace")) and self._write(path, backup=True)

    def save_as(self) -> bool:
        session = self._session
        usual = session.place.with_suffix(SUFFIX) if session.place else Path("Untitled" + SUFFIX)
        name, _ = QFileDialog.getSaveFileName(
            self._messages,
            "Save the Project",
            str(usual),
            f"Singline project (*{SUFFIX})",
            options=QFileDialog.Option.DontConfirmOverwrite,  # the suffix is settled first
        )
        if not name:
            return False
        path = Path(name if name.lower().endswith(SUFFIX) else name + SUFFIX)
        other = path.exists() and (path != session.project or _digest(path) != self._known)
        if other and not self._messages.ask(f"Replace {path.name}, and keep a backup?", "Replace"):
            return False
        return self._write(path, backup=other)

    def distrust_file(self) -> None:
        """The open song is not what the project holds, so saving over that must ask."""
        self._known = None

    def check_file(self, reopen: Callable[[Path], object]) -> None:
        """Say so, once, if the project was written while the window was in the background."""
        path = self._session.project
        if path and (content := _digest(path)) not in (None, self._noticed):
            self._noticed = content
            choices = {"Open It Again": lambda: reopen(path)}
            self._messages.banner(_BANNER, _CHANGED.format(path.name), choices)

    def _note_file(self) -> None:
        path = self._session.project
        self._known = self._noticed = _digest(path) if path else None
        self._messages.withdraw(_BANNER)

    def _write(self, path: Path, *, backup: bool) -> bool:
        try:
            save_project(self._session.song, path, backup=backup)
        except SinglineError as error:
            self._messages.tell(str(error))
            return False
        self._session.mark_saved(path)
        self._note_file()
        self._preferences.note_recent(path)
        self._messages.say(f"Saved {path.name}.")
        return True


def _digest(path: Path) -> bytes | None:
    """By content, since a memory stick keeps times only to two seconds. None if it is gone."""
    with suppress(SinglineError):
        return sha256(read_bytes(path)).digest()
    return b"unreadable" if path.exists() else None
