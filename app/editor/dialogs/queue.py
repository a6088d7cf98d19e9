"""The list of a folder's songs, each with how it stands. It stays open beside the editor."""

from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QTreeWidget,
    QTreeWidgetItem,
)

from singline.app.editor.dialogs.models import Models
from singline.app.editor.theme import theme_of
from singline.app.editor.widgets import (
    StepBar,
    attempt,
    button,
    capitalised,
    column,
    form,
    label,
    row,
)
from singline.core.base.progress import Step
from singline.core.batch.items import Item, Status, tally
from singline.core.formats.registry import FORMATS

if TYPE_CHECKING:
    from singline.app.editor.control.queue import Queue
    from singline.app.editor.window import Window

_SONG, _STATUS, _NOTE = range(3)
_AUDIO = Qt.ItemDataRole.UserRole
_ADVICE = "Open a held song, check it and save it; then Start writes it."


class QueueView(QDialog):
    def __init__(self, window: "Window", queue: "Queue") -> None:
        super().__init__(window)
        self.setWindowTitle("Time a Folder")
        self._queue = queue
        self._rows: dict[Path, QTreeWidgetItem] = {}
        self._missing: list[Item] = []
        self._waiting: list[Item] = []
        self._messages = window.messages
        self._folder, self._out = QLineEdit(readOnly=True), QComboBox()
        self._folder.setAccessibleName("Songs")
        self._out.activated.connect(self._choose_out)
        self.format = QComboBox()
        for name, format in FORMATS.items():
            if name != "text":
                self.format.addItem(capitalised(format.title), name)
        self.format.setCurrentIndex(self.format.findData(queue.options.format))
        self.format.activated.connect(
            lambda: queue.check(queue.options._replace(format=self.format.currentData()))
        )
        self._choose = button("Choose…", queue.choose)
        self.model = QLineEdit(readOnly=True)
        self.model.setAccessibleName("Model")
        self._change_model = button("Change…", self._choose_model)
        self.songs = QTreeWidget()
        self.songs.setRootIsDecorated(False)
        self.songs.setUniformRowHeights(True)
        self.songs.setAccessibleName("Songs in the folder")
        self.songs.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.songs.setHeaderLabels(["Song", "Status", "Note"])
        self.songs.setColumnWidth(_SONG, 320)
        self.songs.setColumnWidth(_STATUS, 130)
        self.songs.itemActivated.connect(lambda: attempt(self, self._edit))
        self.songs.currentItemChanged.connect(self._show_state)
        self.only_troubled = QCheckBox("Only what needs a look")
        self.only_troubled.toggled.connect(self._list)
        self.summary, self._detail = label(wrap=True), label(muted=True, wrap=True)
        self._detail.setMinimumHeight(2 * self.fontMetrics().height())
        self._detail.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._bar = StepBar()
        self._open = button("Open in Editor", self._edit)
        self._look_up = button("Look Up Missing Lyrics…", self._ask_to_look_up)
        self._check = button("Check Again", queue.check)
        self._start = button("Start", queue.start, primary=True)
        self._stop = button("Stop", queue.stop)
        self._arrange()
        self._counting = QTimer(self, singleShot=True)  # once for any number of changed songs
        self._counting.timeout.connect(self._show_state)
        queue.listed.connect(self._list)
        queue.item_changed.connect(self._show_item)
        window.jobs.changed.connect(self._show_progress)

    def _arrange(self) -> None:
        settings = form(
            {
                "Songs": row(self._folder, self._choose),
                "Model": row(self.model, self._change_model),
                "Format": self.format,
                "Write": self._out,
            }
        )
        counts = row(self.summary, self.only_troubled)
        counts.setStretch(0, 1)
        buttons = row(self._open, self._look_up, self._check, None, self._stop, self._start)
        parts = (settings, counts, self.songs, self._detail, self._bar, buttons)
        layout = column(*parts, margin=16, spacing=10)
        layout.setStretchFactor(self.songs, 1)
        self.setLayout(layout)
        self.resize(980, 600)

    def _list(self) -> None:
        queue, out = self._queue, self._queue.options.out
        self._folder.setText(str(queue.folder))
        self.model.setText(queue.options.listening.model)
        self._out.clear()
        self._out.addItems(
            ["Beside each song", "Into another folder…", *([str(out)] if out else [])]
        )
        self._out.setCurrentIndex(2 if out else 0)
        self._rows = {audio: QTreeWidgetItem() for audio in queue.items}
        self.songs.clear()
        self.songs.addTopLevelItems(list(self._rows.values()))
        for item in queue.items.values():
            self._fill(item)
        self._show_state()

    def _show_item(self, item: Item) -> None:
        self._fill(item)
        self._counting.start()

    def _fill(self, item: Item) -> None:
        queue, line, theme = self._queue, self._rows[item.audio], theme_of(self)
        timing = queue.busy and item == queue.current
        status = "timing…" if timing else item.status
        colour = (
            theme.accent if timing else theme.doubt if item.status.needs_a_look else theme.muted
        )
        for at, text in enumerate((item.name, status.capitalize(), item.remark)):
            line.setText(at, text)
            line.setToolTip(at, f"<p>{escape(text)}</p>")
        line.setData(_SONG, _AUDIO, item.audio)
        line.setForeground(_STATUS, QColor(colour))
        line.setHidden(self.only_troubled.isChecked() and not item.status.needs_a_look)

    def _show_state(self) -> None:
        queue, chosen = self._queue, self._chosen()
        counted = tally(queue.items.values()) if queue.items else ""
        self.summary.setText(f"{counted} {queue.trouble}".strip() or "Looking for songs…")
        advice = _ADVICE if queue.having(Status.HELD) else ""
        self._detail.setText(f"{chosen.remark}\n{advice}".strip() if chosen else advice)
        self._open.setEnabled(chosen is not None)
        self._missing, self._waiting = map(queue.having, (Status.NO_LYRICS, Status.WAITING))
        self._show_progress()

    def _show_progress(self) -> None:
        job, idle = self._queue.job, self._queue.job is None
        self._stop.setEnabled(not idle)
        self._start.setEnabled(idle and bool(self._waiting))
        self._look_up.setEnabled(idle and bool(self._missing))
        for control in (self._check, self._choose, self._change_model, self.format, self._out):
            control.setEnabled(idle)
        self._bar.show_step(job.step if job else Step("", 0, 1, ""))

    def _chosen(self) -> Item | None:
        line = self.songs.currentItem()
        return self._queue.items.get(line.data(_SONG, _AUDIO)) if line else None

    def _edit(self) -> None:
        if item := self._chosen():
            self.hide()  # it would cover the editor
            self._queue.edit(item)

    def _choose_out(self, index: int) -> None:
        out = self._queue.options.out if index else None
        if index == 1 and (name := QFileDialog.getExistingDirectory(self, "Write Into")):
            out = Path(name)
        self._queue.check(self._queue.options._replace(out=out))

    def _choose_model(self) -> None:
        options = self._queue.options
        dialog = Models(self, options.listening.model, timed_by=None)
        if dialog.confirmed():
            listening = options.listening._replace(model=dialog.choice)
            self._queue.check(options._replace(listening=listening))

    def _ask_to_look_up(self) -> None:
        question = (
            "Ask lrclib.net for the missing lyrics? It will learn the title, artist and length "
            "of each song that has none."
        )
        if self._messages.ask(question, "Look Up"):
            self._queue.look_up()
