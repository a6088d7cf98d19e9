"""Find and replace in the lyrics."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QTextCursor, QTextDocument
from PySide6.QtWidgets import QCheckBox, QLineEdit, QTextEdit, QWidget

from singline.app.editor.widgets import button, column, label, row


class FindBar(QWidget):
    replaced = Signal()

    def __init__(self, text: QTextEdit) -> None:
        super().__init__(visible=False)
        self._text = text
        self.wanted = QLineEdit(placeholderText="Find")
        self.wanted.setAccessibleName("Find")
        self.instead = QLineEdit(placeholderText="Replace with")
        self.instead.setAccessibleName("Replace with")
        self._case, self._words = QCheckBox("Case"), QCheckBox("Whole words")
        self._count = label(muted=True)
        self.wanted.textChanged.connect(
            lambda: self._find(self._text.textCursor().selectionStart())
        )
        self.wanted.returnPressed.connect(self.find_next)
        self.instead.returnPressed.connect(self.replace)
        self.setLayout(
            column(
                row(self.wanted, button("Next", self.find_next)),
                row(self.instead, button("Replace", self.replace), button("All", self.replace_all)),
                row(self._case, self._words, None, self._count),
                margin=8,
            )
        )

    def open(self) -> None:
        if selected := self._text.textCursor().selectedText():
            self.wanted.setText(selected)
        self.show()
        self.wanted.setFocus()
        self.wanted.selectAll()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.hide()
            self._text.setFocus()

    def find_next(self) -> None:
        self._find(self._text.textCursor().selectionEnd())

    def replace(self) -> None:
        cursor = self._text.textCursor()
        if any(_extent(match) == _extent(cursor) for match in self._matches()):
            cursor.insertText(self.instead.text())
            self.replaced.emit()
        self._find(cursor.position())

    def replace_all(self) -> None:
        matches = self._matches()
        for match in matches:
            match.insertText(self.instead.text())
        self.replaced.emit()
        self._count.setText(f"{len(matches)} replaced")

    def _find(self, position: int) -> None:
        matches = self._matches()
        later = [match for match in matches if match.selectionStart() >= position]
        if matches:
            self._text.setTextCursor((later or matches)[0])
        number = (len(matches) - len(later)) % len(matches) + 1 if matches else 0
        self._count.setText(f"{number} of {len(matches)}" if self.wanted.text() else "")

    def _matches(self) -> list[QTextCursor]:
        flags = QTextDocument.FindFlag(0)
        if self._case.isChecked():
            flags |= QTextDocument.FindFlag.FindCaseSensitively
        if self._words.isChecked():
            flags |= QTextDocument.FindFlag.FindWholeWords
        document, found = self._text.document(), []
        match = QTextCursor(document)
        while not (match := document.find(self.wanted.text(), match, flags)).isNull():
            found.append(match)
        return found


def _extent(cursor: QTextCursor) -> tuple[int, int]:
    return cursor.selectionStart(), cursor.selectionEnd()
