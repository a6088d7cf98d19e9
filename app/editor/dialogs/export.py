"""Choosing formats to write, each shown with what it would lose."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QLineEdit, QTreeWidget, QTreeWidgetItem

from singline.app.editor.messages import Messages
from singline.app.editor.preferences import Preferences
from singline.app.editor.session import Session
from singline.app.editor.widgets import Dialog, attempt, button, form, row
from singline.core.base.errors import OutputError, SinglineError
from singline.core.base.progress import Progress
from singline.core.formats import embedded
from singline.core.formats.format import Format, Written
from singline.core.formats.losses import losses
from singline.core.formats.registry import FORMATS
from singline.core.song.document import Song
from singline.core.song.project import SUFFIX
from singline.core.tasks.export import check_places, export

_USUAL_FIRST = ("lrc", "elrc", "ass", "srt")


class Export(Dialog):
    def __init__(self, messages: Messages, session: Session, preferences: Preferences) -> None:
        super().__init__(messages.window())
        self._messages, self._session, self._preferences = messages, session, preferences
        place = session.place or Path.home() / "Untitled"
        self.folder, self.name = QLineEdit(str(place.absolute().parent)), QLineEdit(place.stem)
        self.folder.setAccessibleName("Folder")
        self.formats = QTreeWidget()
        self.formats.setRootIsDecorated(False)
        self.formats.setAccessibleName("Formats")
        self.formats.setHeaderLabels(["Format", "File", "What this song would lose"])
        self.items: dict[str, QTreeWidgetItem] = {}
        for name, format in sorted(FORMATS.items(), key=lambda pair: pair[0] not in _USUAL_FIRST):
            if suffix := _suffix(format, session.song):
                lost = (
                    " ".join(losses(session.song, format, Written(b"")))
                    .removeprefix("Not kept: ")
                    .rstrip(".")
                )
                title = format.title[0].upper() + format.title[1:]
                item = QTreeWidgetItem(self.formats, [title, suffix, lost or "nothing"])
                chosen = name in preferences.exports
                item.setCheckState(0, Qt.CheckState.Checked if chosen else Qt.CheckState.Unchecked)
                item.setToolTip(2, lost)
                self.items[name] = item
        self.formats.resizeColumnToContents(0)
        self.formats.setColumnWidth(1, 90)
        where = row(self.folder, button("Choose…", self._choose_folder))
        self.arrange("Export", "Export", self.formats, form({"Folder": where, "Name": self.name}))
        self.resize(880, 560)
        self.formats.setFocus()

    def accept(self) -> None:
        attempt(self, self._settle)

    def _settle(self) -> None:
        song, paths = self._session.song, self._paths()
        if not paths:
            raise OutputError("Tick at least one format.")
        if not self._session.blocks.timed and any(FORMATS[name].timed for name in paths):
            raise OutputError("The song has no times yet, so align it first.")
        audio = [Path(song.recording.path)] if song.recording else []
        check_places(list(paths.values()), force=True, protected=audio)
        there = [path for path in paths.values() if path.exists()]
        names = ", ".join(path.name for path in there)
        if there and not self._messages.ask(f"Replace {names}?", "Replace"):
            return
        self._preferences.exports = list(paths)
        self.work = partial(_write, song, paths, there)
        super().accept()

    def _paths(self) -> dict[str, Path]:
        """Where two formats share a suffix, their names go into the files' names."""
        ticked = [
            n for n, item in self.items.items() if item.checkState(0) == Qt.CheckState.Checked
        ]
        suffixes = [self.items[name].text(1) for name in ticked]
        stem, folder = self.name.text().strip() or "Untitled", Path(self.folder.text()).expanduser()
        return {
            name: folder / f"{stem}{f'.{name}' if suffixes.count(suffix) > 1 else ''}{suffix}"
            for name, suffix in zip(ticked, suffixes, strict=True)
        }

    def _choose_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Export To", self.folder.text()):
            self.folder.setText(folder)


def _suffix(format: Format, song: Song) -> str:
    """What ends the file's name; nothing for a format that this dialog does not offer."""
    if format is embedded.FORMAT:
        own = Path(song.recording.path).suffix.lower() if song.recording else ""
        return f".lyrics{own}" if own in format.suffixes else ""
    return "" if SUFFIX in format.suffixes else format.suffixes[0]


def _write(
    song: Song, paths: dict[str, Path], replaceable: list[Path], progress: Progress
) -> tuple[dict[str, tuple[str, ...]], list[str]]:
    """What each written file lost, and why any other was not written."""
    refusals: list[str] = []
    lost: dict[str, tuple[str, ...]] = {}
    for name, path in paths.items():
        progress.step("Exporting", len(lost) + len(refusals), len(paths))
        try:
            lost[path.name] = export(song, path, format=name, force=path in replaceable)
        except SinglineError as error:
            refusals.append(str(error))  # the other formats can still be written
    return lost, refusals
