"""The three ways the window speaks: a status line, a banner that waits, and a dialog."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QMessageBox, QWidget

from singline.app.editor.widgets import button, column, label, row
from singline.core.base.wording import amount

if TYPE_CHECKING:
    from singline.core.models.fetching.prepare import Download


class Messages(QWidget):
    """The widget itself is the stack of banners."""

    said = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._banners: dict[str, QFrame] = {}
        self._stack = column(spacing=1)
        self.setLayout(self._stack)

    def say(self, text: str) -> None:
        self.said.emit(text)

    def banner(
        self, topic: str, text: str, choices: Mapping[str, Callable[[], object]] = {}
    ) -> None:
        """Stays until it is dismissed or withdrawn. A topic has one banner at a time."""
        self.withdraw(topic)
        buttons = [button(name, act) for name, act in choices.items()]
        buttons.append(button("Dismiss", lambda: self.withdraw(topic)))
        for each in buttons:
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        frame = self._banners[topic] = QFrame()
        frame.setObjectName("banner")
        frame.setAccessibleName(text)
        layout = row(label(text, wrap=True), *buttons)
        layout.setStretch(0, 1)
        layout.setContentsMargins(12, 5, 8, 5)
        frame.setLayout(layout)
        self._stack.addWidget(frame)

    def withdraw(self, *topics: str) -> None:
        for topic in topics:
            if frame := self._banners.pop(topic, None):
                frame.hide()
                frame.deleteLater()

    def tell(self, text: str, details: Sequence[str] = ()) -> None:
        box = self._box(QMessageBox.Icon.Warning, text)
        box.setDetailedText("\n".join(details))
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.open()

    def ask(self, text: str, *answers: str) -> str | None:
        """The first answer is the default. Cancel is always offered, and gives None."""
        box = self._box(QMessageBox.Icon.Question, text)
        roles = QMessageBox.ButtonRole
        buttons = [
            box.addButton(answer, roles.DestructiveRole if at else roles.AcceptRole)
            for at, answer in enumerate(answers)
        ]
        box.setEscapeButton(box.addButton(QMessageBox.StandardButton.Cancel))
        box.setDefaultButton(buttons[0])
        box.exec()
        box.deleteLater()
        return next(
            (a for a, b in zip(answers, buttons, strict=True) if box.clickedButton() is b), None
        )

    def may_replace(self, paths: Sequence[Path]) -> bool:
        names = ", ".join(path.name for path in paths)
        return not paths or bool(self.ask(f"Replace {names}?", "Replace"))

    def may_download(self, downloads: "Sequence[Download]") -> bool:
        models = " and ".join(f"the “{name}” model ({amount(size)})" for name, size in downloads)
        question = (
            f"Singline needs to download {models} from Hugging Face, once. "
            "Your song and lyrics stay on this computer."
        )
        return not downloads or bool(self.ask(question, "Download"))

    def _box(self, kind: QMessageBox.Icon, text: str) -> QMessageBox:
        box = QMessageBox(kind, "Singline", text, parent=self.window())
        box.setTextFormat(Qt.TextFormat.PlainText)
        return box
