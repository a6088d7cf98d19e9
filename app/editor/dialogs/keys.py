"""Seeing and changing each command's keys."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QKeySequenceEdit, QTreeWidget, QTreeWidgetItem, QWidget

from singline.app.editor.actions import ACTIONS, MENUS, menu_caption
from singline.app.editor.widgets import Dialog, button, label, native_key, row, scaled


class Keys(Dialog):
    def __init__(self, parent: QWidget, keys: dict[str, list[str]]) -> None:
        super().__init__(parent)
        self.keys = keys
        self.tree = QTreeWidget()
        self.tree.setAccessibleName("Commands")
        self.tree.setRootIsDecorated(False)
        self.tree.setHeaderLabels(["Command", "Keys"])
        self.items: dict[str, QTreeWidgetItem] = {}
        for menu, groups in MENUS.items():
            heading = QTreeWidgetItem(self.tree, [menu_caption(menu)])
            heading.setFont(0, scaled(self.font(), 1, bold=True))
            heading.setFlags(Qt.ItemFlag.ItemIsEnabled)
            for action in (action for group in groups for action in group):
                self.items[action.name] = QTreeWidgetItem(heading, [action.title.rstrip("…")])
        self.tree.expandAll()
        self.tree.setColumnWidth(0, 320)
        self.recorder = QKeySequenceEdit(maximumSequenceLength=1)
        self.recorder.setAccessibleName("New key")
        self.recorder.keySequenceChanged.connect(self._record)
        self.tree.itemActivated.connect(lambda: self.recorder.setFocus())
        self._note = label("Select a command, and then press its new key in the box.", muted=True)
        tools = row(
            self.recorder,
            button("No Key", lambda: self._give([])),
            button("Reset All", self._reset),
        )
        self.arrange("Keys", "Save", self.tree, tools, self._note)
        self.resize(580, 620)
        self._show()

    def _record(self, sequence: QKeySequence) -> None:
        if not sequence.isEmpty():
            self._give([sequence.toString()])
            self.tree.setFocus()
            self.recorder.clear()

    def _give(self, keys: list[str]) -> None:
        """A key has one command, and one more for notes. Any other that had it loses it."""
        for chosen in [name for name, item in self.items.items() if item.isSelected()]:
            for name, held in self.keys.items():
                rival = name != chosen and ACTIONS[name].on_note == ACTIONS[chosen].on_note
                if rival and set(held) & set(keys):
                    self.keys[name] = [key for key in held if key not in keys]
                    self._note.setText(f"{keys[0]} was taken from “{ACTIONS[name].title}”.")
            self.keys[chosen] = keys
        self._show()

    def _reset(self) -> None:
        self.keys = {name: action.keys.split() for name, action in ACTIONS.items()}
        self._show()

    def _show(self) -> None:
        for name, item in self.items.items():
            item.setText(1, "   ".join(map(native_key, self.keys[name])))
