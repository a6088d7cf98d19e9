"""The lyrics, as text to edit, linked both ways to the timeline."""

import os
import time
from collections.abc import Iterator

from PySide6.QtCore import QEvent, QPoint, QRect, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextBlock,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QMenu, QTextEdit, QWidget

from singline.app.editor.control.editing import Editing
from singline.app.editor.player import Player
from singline.app.editor.session import Session
from singline.app.editor.theme import Theme, theme_of, tint
from singline.app.editor.timeline.view import clock
from singline.app.editor.widgets import scaled
from singline.core.song.document import Aside, AsideKind, Line, Row
from singline.core.song.parts import Level, Part
from singline.core.song.sheet_map import SheetMap, TextRange

_PAUSE_MS = 250  # in typing, after which the text goes into the song
_NEW_STEP_S = 2.0
_MARGIN = 62


class Lyrics(QTextEdit):
    left = Signal()  # Escape was pressed

    def __init__(self, session: Session, player: Player, editing: Editing) -> None:
        super().__init__(placeholderText="Paste or type the lyrics here.")
        self.setAccessibleName("Lyrics")
        self._session, self._player, self._editing = session, player, editing
        self._map = SheetMap(session.song)
        self._sung: Part | None = None
        self._ours = False  # whether a change of text or caret is this class's own doing
        self._handed_in = 0.0
        self._margin = _Margin(self)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self.setUndoRedoEnabled(False)  # the session's history covers the text too
        self.setTabChangesFocus(True)
        self.setAcceptRichText(False)
        self.setFrameShape(QTextEdit.Shape.NoFrame)
        self.setFont(scaled(self.font(), 1.2))
        self.setViewportMargins(_MARGIN, 0, 0, 0)
        self.document().setDocumentMargin(8)
        spaced = QTextBlockFormat()
        spaced.setBottomMargin(5)
        self.textCursor().setBlockFormat(spaced)
        self.textChanged.connect(lambda: self._ours or self._pause.start())
        self.cursorPositionChanged.connect(self._select_at_caret)
        self.verticalScrollBar().valueChanged.connect(self._decorate)
        self._pause.timeout.connect(self._hand_in)
        session.settling.connect(self._settle)
        session.opened.connect(self._pause.stop)
        session.changed.connect(self._show_song)
        session.selected.connect(self._show_selection)
        player.moved.connect(self._show_sung)

    @property
    def sheet(self) -> str:
        # Unlike `toPlainText`, this leaves no-break spaces as they are.
        return self.document().toRawText().replace("\u2029", "\n")

    @property
    def busy(self) -> bool:
        """Whether someone is typing here, so that the focus must not be taken away."""
        return self.hasFocus() and time.monotonic() - self._handed_in < _NEW_STEP_S

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            keys = QKeySequence.StandardKey
            commands = event.modifiers() & Qt.KeyboardModifier.ControlModifier and event.key() in (
                Qt.Key.Key_E,
                Qt.Key.Key_K,
            )
            if commands or event.matches(keys.Undo) or event.matches(keys.Redo):
                event.ignore()  # they are the window's
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.left.emit()
        elif event.matches(QKeySequence.StandardKey.InsertLineSeparator):
            self.insertPlainText("\n")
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

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._margin.setGeometry(0, 0, _MARGIN, self.height())
        self._decorate()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            QTimer.singleShot(0, self, self._decorate)

    def paint_margin(self, painter: QPainter) -> None:
        """Each line's time and state, or why a row is not sung."""
        theme = theme_of(self)
        painter.fillRect(self._margin.rect(), QColor(theme.surface))
        painter.setFont(scaled(self.font(), 0.74))
        for block in self._visible_blocks():
            if rows := self._rows_of(block):
                first = self.cursorRect(QTextCursor(block))
                text, colour = self._caption(rows[0], theme)
                painter.setPen(QColor(colour))
                right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
                painter.drawText(QRect(0, first.top() + 1, _MARGIN, first.height()), right, text)

    def _caption(self, row: Row, theme: Theme) -> tuple[str, str]:
        if isinstance(row, Aside):
            return ("" if row.kind is AsideKind.BLANK else row.kind[:8]), theme.muted
        each = self._session.blocks.by_id[row.id]
        start = "–" if each.start_ms is None else clock(each.start_ms, 1)
        if each.doubtful:
            return f"? {start}", theme.doubt
        return (f"✓ {start}", theme.pin) if row.reviewed else (start, theme.muted)

    def _settle(self) -> None:
        if self._pause.isActive():
            self._hand_in()

    def _hand_in(self) -> None:
        self._pause.stop()
        same_step = time.monotonic() - self._handed_in < _NEW_STEP_S
        self._handed_in = time.monotonic()
        self._editing.type(self.sheet, same_step=same_step)
        self._select_at_caret()

    def _show_song(self) -> None:
        before, self._map = self._map, SheetMap(self._session.song)
        if not self._map.types_as(before) and (new := self._session.song.sheet) != (
            old := self.sheet
        ):
            # Replacing only what differs keeps the caret and the scroll where they are.
            head = len(os.path.commonprefix([old, new]))  # noqa: RUF071 (text, not paths)
            tail = len(os.path.commonprefix([old[head:][::-1], new[head:][::-1]]))  # noqa: RUF071
            cursor = QTextCursor(self.document())
            cursor.setPosition(_units(old[:head]))
            cursor.setPosition(_units(old[: len(old) - tail]), QTextCursor.MoveMode.KeepAnchor)
            self._ours = True
            cursor.insertText(new[head : len(new) - tail])
            if self.hasFocus() and old:
                self.setTextCursor(cursor)
            self._ours = False
        self._decorate()

    def _select_at_caret(self) -> None:
        if self._ours or self._pause.isActive() or not self.hasFocus():
            return
        caret = self.textCursor()
        ends = [self._word_at(position) for position in (caret.position(), caret.anchor())]
        # Typing moves the caret before it reports the change, when the map is already stale.
        if ends[0] and self._is_current(caret.block()):
            self._session.select(ends[0], ends[1])

    def _is_current(self, block: QTextBlock) -> bool:
        return "".join([row.typed for row in self._rows_of(block)]) == block.text()

    def _word_at(self, position: int) -> Part | None:
        block = self.document().findBlock(position)
        before = block.text().encode("utf-16-le", "surrogatepass")[
            : 2 * (position - block.position())
        ]
        return self._map.word_at(block.blockNumber(), len(before.decode("utf-16-le", "replace")))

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

    def _show_sung(self) -> None:
        player = self._player
        block = self._session.blocks.at(Level.WORD, player.position_ms) if player.passage else None
        if (sung := block.part if block else None) != self._sung:
            self._sung = sung
            if sung and not self.hasFocus() and (found := self._map.range_of(sung)):
                self._reveal(found)
            self._decorate()

    def _reveal(self, found: TextRange) -> None:
        """With a few rows of what follows."""
        top, height = self.cursorRect(self._cursor_over(found)).top(), self.viewport().height()
        if not 0 <= top <= 0.85 * height:
            self.verticalScrollBar().setValue(self.verticalScrollBar().value() + top - height // 4)

    def _decorate(self) -> None:
        """Only the rows in view, so that a long sheet costs no more than a short one."""
        self._margin.update()
        if self._pause.isActive():
            return
        theme, blocks = theme_of(self), self._session.blocks
        aside, doubtful, chosen, sung = (QTextCharFormat() for _ in range(4))
        aside.setForeground(QColor(theme.muted))
        doubtful.setForeground(QColor(theme.doubt))
        doubtful.setUnderlineStyle(QTextCharFormat.UnderlineStyle.DotLine)
        chosen.setBackground(tint(theme.accent, 0.32))
        sung.setBackground(tint(theme.cursor, 0.4))
        selected = {part[:2] for part in self._session.parts}
        marks: list[tuple[TextRange, QTextCharFormat]] = []
        for block in self._visible_blocks():
            number, rows = block.blockNumber(), self._rows_of(block)
            if rows and isinstance(rows[0], Aside):
                marks.append((TextRange(number, 0, len(rows[0].text)), aside))
            for part, found in self._map.words(number):
                each = blocks.by_id[part.line_id]
                if each.doubtful and (word := blocks.of(part)) and word.doubtful:
                    marks.append((found, doubtful))
                if part == self._sung:
                    marks.append((found, sung))
                elif part[:2] in selected or (part.line_id, None) in selected:
                    marks.append((found, chosen))
        extras = [QTextEdit.ExtraSelection() for _ in marks]
        for extra, (found, form) in zip(extras, marks, strict=True):
            extra.cursor, extra.format = self._cursor_over(found), form
        self.setExtraSelections(extras)

    def _cursor_over(self, found: TextRange) -> QTextCursor:
        block = self.document().findBlockByNumber(found.row)
        cursor, text = QTextCursor(block), block.text()
        cursor.setPosition(block.position() + _units(text[: found.start]))
        end = block.position() + _units(text[: found.end])
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def _rows_of(self, block: QTextBlock) -> list[Row]:
        return next(iter(self._map.rows[block.blockNumber() : block.blockNumber() + 1]), [])

    def _visible_blocks(self) -> Iterator[QTextBlock]:
        block = self.cursorForPosition(QPoint(0, 0)).block()
        last = self.cursorForPosition(QPoint(0, self.viewport().height())).blockNumber()
        for _ in range(max(last - block.blockNumber(), 0) + 1):
            yield block
            block = block.next()


class _Margin(QWidget):
    def __init__(self, lyrics: Lyrics) -> None:
        super().__init__(lyrics)
        self._lyrics = lyrics

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._lyrics.paint_margin(painter)


def _units(text: str) -> int:
    """Its length as Qt counts."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
