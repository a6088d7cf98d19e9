"""The whole song in a strip: where the view is, and where doubt remains."""

from PySide6.QtCore import QEvent, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QWidget

from singline.app.editor.player import Player
from singline.app.editor.session import Session
from singline.app.editor.theme import theme_of, tint
from singline.app.editor.timeline import sound
from singline.app.editor.timeline.view import GUTTER, View
from singline.app.editor.widgets import scaled
from singline.core.base.clock import clock_text

_HEIGHT, _WAVE = 34, 26


class Overview(QWidget):
    def __init__(self, session: Session, player: Player, view: View) -> None:
        super().__init__(accessibleName="Overview of the song")
        self._session, self._player, self._view = session, player, view
        self._picture = QPixmap()
        self._cursor_x = 0
        self.setFixedHeight(_HEIGHT)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        soon = QTimer(self, singleShot=True, interval=100)  # not on every step of a drag
        soon.timeout.connect(self.redraw)
        session.changed.connect(soon.start)
        view.changed.connect(self.update)
        player.moved.connect(self._move_cursor)

    def redraw(self) -> None:
        self._picture = QPixmap()
        self.update()

    def changeEvent(self, event: QEvent) -> None:
        self.redraw()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        ms = (event.position().x() - GUTTER) / self._px_per_ms
        self._view.scroll_to(ms - self._view.length_ms / 2)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._picture.size() != self.size() * self.devicePixelRatioF():
            self._picture = self._drawn()
        theme, view = theme_of(self), self._view
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._picture)
            painter.setPen(QColor(theme.accent))
            painter.setBrush(tint(theme.accent, 0.18))
            painter.drawRect(self._bar(view.start_ms, view.end_ms, 0, _HEIGHT - 1))
            painter.fillRect(self._cursor_x, 0, 1, _HEIGHT, QColor(theme.cursor))

    @property
    def _px_per_ms(self) -> float:
        return self._view.width / self._view.duration_ms

    def _bar(self, start_ms: float, end_ms: float, top: int, height: int) -> QRectF:
        width = max((end_ms - start_ms) * self._px_per_ms, 2)
        return QRectF(GUTTER + start_ms * self._px_per_ms, top, width, height)

    def _move_cursor(self) -> None:
        x = GUTTER + round(min(self._player.position_ms * self._px_per_ms, self.width()))
        if x != self._cursor_x:
            self._cursor_x = x
            self.update()

    def _drawn(self) -> QPixmap:
        theme, view, ratio = theme_of(self), self._view, self.devicePixelRatioF()
        picture = QPixmap(self.size() * ratio)
        picture.setDevicePixelRatio(ratio)
        picture.fill(QColor(theme.surface))
        with QPainter(picture) as painter:
            if (tape := self._player.tape) is not None:
                size = round(view.width * ratio), round(_WAVE * ratio)
                wave = sound.waveform(tape, 0, view.duration_ms, size, theme)
                painter.drawImage(self._bar(0, view.duration_ms, 1, _WAVE), wave)
            colours = QColor(theme.sure), QColor(theme.pin), QColor(theme.doubt)
            for each in sorted(self._session.blocks.timed, key=lambda each: each.doubtful):
                start_ms, height = each.start_ms or 0, 9 if each.doubtful else 3
                bar = self._bar(start_ms, each.end_ms or start_ms, _HEIGHT - 2 - height, height)
                painter.fillRect(bar, colours[2 if each.doubtful else each.line.reviewed])
            painter.fillRect(0, 0, GUTTER, _HEIGHT, QColor(theme.window))
            painter.setFont(scaled(self.font(), 0.88))
            painter.setPen(QColor(theme.muted))
            length = clock_text(view.duration_ms, 0)
            painter.drawText(QRectF(8, 0, GUTTER, _HEIGHT), Qt.AlignmentFlag.AlignVCenter, length)
        return picture
