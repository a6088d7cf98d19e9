"""The lyrics, as text to edit, linked both ways to the timeline."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QKeyEvent,
    QKeySequence,
    QTextCursor,
)
from PySide6.QtWidgets import QMenu

from singline.app.editor.control.editing import Editing
from singline.app.editor.control.typing import Typing
from singline.app.editor.panes.sheet_view import SheetView, qt_length
from singline.app.editor.player import Player
from singline.app.editor.session import Session
from singline.core.song.document import Line

_EMACS_KEYS = ("Ctrl+E", "Ctrl+K")  # which Qt gives to text fields on Linux


class Lyrics(SheetView):
    left = Signal()  # Escape was pressed

    def __init__(self, session: Session, player: Player, editing: Editing, typing: Typing) -> None:
        super().__init__(session, player)
        self.setPlaceholderText("Paste or type the lyrics here.")
        self.setAccessibleName("Lyrics")
        self._editing, self._typing = editing, typing
        self._typed_map = self._map
        self._ours = False  # whether a change of text or caret is this class's own doing
        self.setUndoRedoEnabled(False)  # the session's history covers the text too
        self.setTabChangesFocus(True)
        self.setAcceptRichText(False)
        self.textChanged.connect(self._note_typing)
        self.cursorPositionChanged.connect(self._select_at_caret)
        typing.taken.connect(self._select_at_caret)
        session.changed.connect(self._show_song)
        session.selected.connect(self._show_selection)

    @property
    def sheet(self) -> str:
        # Unlike `toPlainText`, this leaves no-break spaces as they are.
        return self.document().toRawText().replace("\u2029", "\n")

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            keys = QKeySequence.StandardKey
            taken = QKeySequence(event.keyCombination()).toString() in _EMACS_KEYS
            if taken or event.matches(keys.Undo) or event.matches(keys.Redo):
                event.ignore()  # they are the window's
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        keys = QKeySequence.StandardKey
        if event.key() == Qt.Key.Key_Escape:
            self.left.emit()
        elif event.matches(keys.InsertParagraphSeparator) or event.matches(
            keys.InsertLineSeparator
        ):
            # In an empty row Qt would drop the row's spacing instead of starting another.
            self.insertPlainText("\n")
            self.ensureCursorVisible()
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._session.settling.emit()
        menu: QMenu = self.createStandardContextMenu()
        for action in menu.actions()[:3]:  # its own undo, redo and their separator
            menu.removeAction(action)
        rows = self._rows_of(self.cursorForPosition(event.pos()).block())
        if rows and rows[0].typed.strip():
            title = "Set This Row Aside" if isinstance(rows[0], Line) else "This Row Is Sung"
            menu.addSeparator()
            menu.addAction(title, lambda: self._editing.overrule([row.id for row in rows]))
        menu.exec(event.globalPos())
        menu.deleteLater()

    def _note_typing(self) -> None:
        if not self._ours:
            self._typing.note(lambda: self.sheet)

    def _show_song(self) -> None:
        before, self._typed_map = self._typed_map, self._map
        if not (self._typing.taking or self._map.types_as(before)):
            self._show_text(self._session.song.sheet)
        self._decorate()

    def _show_text(self, new: str) -> None:
        """Replacing only what differs keeps the caret and the scroll where they are."""
        if (old := self.sheet) == new:
            return
        head = _shared_length(old, new)
        tail = _shared_length(old[head:][::-1], new[head:][::-1])
        cursor = QTextCursor(self.document())
        cursor.setPosition(qt_length(old[:head]))
        cursor.setPosition(qt_length(old[: len(old) - tail]), QTextCursor.MoveMode.KeepAnchor)
        self._ours = True
        cursor.insertText(new[head : len(new) - tail])
        if self.hasFocus() and old:
            self.setTextCursor(cursor)
        self._ours = False

    def _select_at_caret(self) -> None:
        if self._ours or self._typing.pending or not self.hasFocus():
            return
        caret = self.textCursor()
        ends = [self._word_at(position) for position in (caret.position(), caret.anchor())]
        # Typing moves the caret before it reports the change, when the map is already stale.
        if ends[0] and self._is_current(caret.block()):
            self._session.select(ends[0], ends[1])

    def _show_selection(self) -> None:
        found = self._session.selection and self._map.range_of(self._session.focus)
        if found and not self.hasFocus():
            caret = self._cursor_over(found)
            caret.setPosition(caret.selectionStart())
            self._ours = True
            self.setTextCursor(caret)
            self._ours = False
            self._reveal(found)
        self._decorate()


def _shared_length(one: str, other: str) -> int:
    differences = (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differences, min(len(one), len(other)))
