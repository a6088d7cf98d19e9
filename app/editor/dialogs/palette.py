"""Finding any command by typing part of its name."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtWidgets import QDialog, QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from singline.app.editor.widgets import column, native_key


class Palette(QDialog):
    def __init__(self, parent: QWidget, actions: list[QAction]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Find a Command")
        self.chosen: QAction | None = None
        self._all = actions
        self._found: list[QAction] = []
        self.query = QLineEdit(placeholderText="Type part of a command")
        self.query.setAccessibleName("Command")
        self._list = QTreeWidget(columnCount=2)
        self._list.setHeaderHidden(True)
        self._list.setRootIsDecorated(False)
        self._list.setAccessibleName("Commands")
        self._list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._list.header().setStretchLastSection(False)
        self._list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self._list.setColumnWidth(1, 130)
        self.query.textChanged.connect(self._search)
        self.query.returnPressed.connect(self._choose)
        self._list.itemClicked.connect(self._choose)
        self.setLayout(column(self.query, self._list, margin=10))
        self.resize(480, 380)
        self._search("")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self._list.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def _search(self, query: str) -> None:
        words = query.casefold().split()
        found = [
            each for each in self._all if all(word in each.text().casefold() for word in words)
        ]
        self._found = sorted(found, key=lambda each: len(each.text())) if words else found
        self._list.clear()
        for action in self._found:
            QTreeWidgetItem(self._list, [action.text(), native_key(action.shortcut())])
        self._list.setCurrentIndex(self._list.model().index(0, 0))

    def _choose(self) -> None:
        if self._found:
            self.chosen = self._found[self._list.currentIndex().row()]
            self.accept()
