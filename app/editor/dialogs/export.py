"""Choosing formats to write, each shown with what it would lose."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QFileDialog,
    QLayout,
    QLineEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from singline.app.editor.messages import Messages
from singline.app.editor.preferences import Preferences
from singline.app.editor.session import Session
from singline.app.editor.widgets import Dialog, button, capitalised, form, row
from singline.core.base.errors import OutputError
from singline.core.base.places import check_places
from singline.core.base.progress import Progress
from singline.core.formats import embedded, ultrastar
from singline.core.formats.format import Format, Written
from singline.core.formats.losses import Contents
from singline.core.formats.registry import FORMATS
from singline.core.formats.stamps import number
from singline.core.song.document import Song
from singline.core.song.project import SUFFIX
from singline.core.tasks.chart_folder import (
    chart_files,
    chart_name,
    check_chart_folder,
    export_chart_folder,
)
from singline.core.tasks.export import export, wants_notes, with_bpm
from singline.core.tasks.melody import with_notes_for
from singline.core.tasks.recording import files_of, recording_of
from singline.core.tasks.separate import vocals_downloads

_USUAL_FIRST = ("lrc", "elrc", "ass", "srt")
_CHART_FOLDER = "ultrastar-folder"
_ON_BEATS = Written(b"", ("Times between its beats are rounded.",), exact=True)


class Export(Dialog):
    def __init__(self, messages: Messages, session: Session, preferences: Preferences) -> None:
        super().__init__(messages.window())
        self._messages, self._session, self._preferences = messages, session, preferences
        self._contents = Contents(session.song)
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
                self._offer(name, capitalised(format.title), suffix, format)
            if format is ultrastar.FORMAT and session.song.recording:
                self._offer(_CHART_FOLDER, "UltraStar song, ready to play", "a folder", format)
        # Qt's own measure leaves out the style sheet's padding.
        self.formats.setColumnWidth(0, self.formats.sizeHintForColumn(0) + 24)
        self.formats.setColumnWidth(1, 90)
        self.bpm = QLineEdit(placeholderText="For UltraStar; else one that suits the song")
        self.formats.itemChanged.connect(self._enable_bpm)
        self._enable_bpm()
        where = row(self.folder, button("Choose…", self._choose_folder))
        fields: dict[str, QWidget | QLayout] = {"Folder": where, "Name": self.name, "BPM": self.bpm}
        self.arrange("Export", "Export", self.formats, form(fields))
        self.resize(960, 600)
        self.formats.setFocus()

    def settle(self) -> bool:
        song, paths, chart = self._session.song, self._paths(), self._chart_folder()
        if not paths and not chart:
            raise OutputError("Tick at least one format.")
        if not self._session.blocks.timed and (chart or any(FORMATS[name].timed for name in paths)):
            raise OutputError("The song has no times yet, so align it first.")
        bpm = self._bpm()
        at_tempo = song if bpm is None else with_bpm(song, bpm)
        files = list(paths.values())
        check_places(
            files, force=True, protected=files_of(song.recording) if song.recording else []
        )
        charted = chart_files(song, chart) if chart else []
        if chart:
            check_chart_folder(song, chart, force=True, protected=[])
        there = [path for path in files + charted if path.exists()]
        if not self._messages.may_replace(there):
            return False
        listens = bool(chart) or any(wants_notes(song, [paths[n]], n) for n in paths)
        if listens and not self._messages.may_download(vocals_downloads(recording_of(song))):
            return False
        self._preferences.exports = self._ticked()
        self.writers = {
            path.name: partial(_write_file, at_tempo, path, name, path in there)
            for name, path in paths.items()
        }
        if chart:
            force = any(path in there for path in charted)
            write = partial(export_chart_folder, song, chart, bpm=bpm, force=force)
            self.writers[chart.name] = write
        return True

    def _offer(self, name: str, title: str, file: str, format: Format) -> None:
        written = _ON_BEATS if format is ultrastar.FORMAT else Written(b"")
        lost = " ".join(self._contents.lost_in(format, written))
        lost = lost.removeprefix("Not kept: ").rstrip(".")
        item = self.items[name] = QTreeWidgetItem(self.formats, [title, file, lost or "nothing"])
        chosen = name in self._preferences.exports
        item.setCheckState(0, Qt.CheckState.Checked if chosen else Qt.CheckState.Unchecked)
        item.setToolTip(2, lost)

    def _ticked(self) -> list[str]:
        return [n for n, item in self.items.items() if item.checkState(0) == Qt.CheckState.Checked]

    def _enable_bpm(self) -> None:
        self.bpm.setEnabled(bool({ultrastar.FORMAT.name, _CHART_FOLDER} & set(self._ticked())))

    def _bpm(self) -> float | None:
        if not (self.bpm.isEnabled() and (typed := self.bpm.text().strip())):
            return None
        if (bpm := number(typed)) is None:
            raise OutputError(f"“{typed}” is not a tempo; write it as 320 or 287.5.")
        return float(bpm)

    def _chart_folder(self) -> Path | None:
        if _CHART_FOLDER not in self._ticked():
            return None
        return Path(self.folder.text()).expanduser() / chart_name(self._session.song)

    def _paths(self) -> dict[str, Path]:
        """Where two formats share a suffix, their names go into the files' names."""
        ticked = [name for name in self._ticked() if name in FORMATS]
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
    return "" if SUFFIX in format.suffixes else format.suffix


def _write_file(
    song: Song, path: Path, format: str, force: bool, progress: Progress
) -> tuple[str, ...]:
    return export(with_notes_for(song, [path], format, progress), path, format=format, force=force)
