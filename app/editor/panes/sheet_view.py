"""The lyrics as they are shown: times in the margin, and the selected and sung words marked."""

from collections.abc import Iterator

from PySide6.QtCore import QEvent, QPoint, QRect, Qt, QTimer
from PySide6.QtGui import (
    QColor,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextBlock,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QTextEdit, QWidget

from singline.app.editor.player import Player
from singline.app.editor.session import Session
from singline.app.editor.theme import Theme, theme_of, tint
from singline.app.editor.widgets import scaled
from singline.core.base.clock import clock_text
from singline.core.song.document import Aside, AsideKind, Row
from singline.core.song.parts import Level, Part
from singline.core.song.sheet_map import SheetMap, TextRange

_MARGIN = 62


class SheetView(QTextEdit):
    def __init__(self, session: Session, player: Player) -> None:
        super().__init__()
        self._session, self._player = session, player
        self._mapped = session.song, SheetMap(session.song)
        self._sung: Part | None = None
        self._shown: object = None
        self._margin = _Margin(self)
        self.setFrameShape(QTextEdit.Shape.NoFrame)
        self.setFont(scaled(self.font(), 1.2))
        self.setViewportMargins(_MARGIN, 0, 0, 0)
        self.document().setDocumentMargin(8)
        spaced = QTextBlockFormat()
        spaced.setBottomMargin(5)
        self.textCursor().setBlockFormat(spaced)
        self.verticalScrollBar().valueChanged.connect(self._decorate)
        self.textChanged.connect(self._forget_marks)
        player.moved.connect(self._show_sung)

    @property
    def _map(self) -> SheetMap:
        if self._mapped[0] is not self._session.song:
            self._mapped = self._session.song, SheetMap(self._session.song)
        return self._mapped[1]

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
        start = "–" if each.start_ms is None else clock_text(each.start_ms)
        if each.doubtful:
            return f"? {start}", theme.doubt
        return (f"✓ {start}", theme.pin) if row.reviewed else (start, theme.muted)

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
        theme, marks = theme_of(self), list(self._marks())
        if (shown := (theme, marks)) == self._shown:
            return
        self._shown, forms = shown, _forms(theme)
        extras = [QTextEdit.ExtraSelection() for _ in marks]
        for extra, (found, kind) in zip(extras, marks, strict=True):
            extra.cursor, extra.format = self._cursor_over(found), forms[kind]
        self.setExtraSelections(extras)

    def _forget_marks(self) -> None:
        self._shown = None

    def _marks(self) -> Iterator[tuple[TextRange, str]]:
        blocks, selected = self._session.blocks, {part[:2] for part in self._session.parts}
        for block in filter(self._is_current, self._visible_blocks()):
            number, rows = block.blockNumber(), self._rows_of(block)
            if rows and isinstance(rows[0], Aside):
                yield TextRange(number, 0, len(rows[0].text)), "aside"
            for part, found in self._map.words(number):
                doubted = blocks.by_id[part.line_id].doubtful and blocks.of(part)
                if doubted and doubted.doubtful:
                    yield found, "doubtful"
                if part == self._sung:
                    yield found, "sung"
                elif part[:2] in selected or (part.line_id, None) in selected:
                    yield found, "selected"

    def _cursor_over(self, found: TextRange) -> QTextCursor:
        block = self.document().findBlockByNumber(found.row)
        cursor, text = QTextCursor(block), block.text()
        cursor.setPosition(block.position() + qt_length(text[: found.start]))
        end = block.position() + qt_length(text[: found.end])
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

    def _is_current(self, block: QTextBlock) -> bool:
        """False for a row that has been typed in since the song last took the text."""
        return "".join([row.typed for row in self._rows_of(block)]) == block.text()

    def _word_at(self, position: int) -> Part | None:
        block = self.document().findBlock(position)
        before = QTextCursor(block)
        before.setPosition(position, QTextCursor.MoveMode.KeepAnchor)
        return self._map.word_at(block.blockNumber(), len(before.selectedText()))


class _Margin(QWidget):
    def __init__(self, lyrics: SheetView) -> None:
        super().__init__(lyrics)
        self._lyrics = lyrics

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._lyrics.paint_margin(painter)


def _forms(theme: Theme) -> dict[str, QTextCharFormat]:
    forms = {kind: QTextCharFormat() for kind in ("aside", "doubtful", "selected", "sung")}
    forms["aside"].setForeground(QColor(theme.muted))
    forms["doubtful"].setForeground(QColor(theme.doubt))
    forms["doubtful"].setUnderlineStyle(QTextCharFormat.UnderlineStyle.DotLine)
    forms["selected"].setBackground(tint(theme.accent, 0.32))
    forms["sung"].setBackground(tint(theme.cursor, 0.4))
    return forms


def qt_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
