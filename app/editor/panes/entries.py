"""A list whose rows have a heading, a text and buttons. It is painted, so length costs nothing."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QListWidget, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from singline.app.editor.theme import theme_of, tint
from singline.app.editor.widgets import attempt, scaled

_PAD = 10
_WRAP = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute | Qt.TextFlag.TextWordWrap
_Index = QModelIndex | QPersistentModelIndex


class Entry(NamedTuple):
    heading: str
    text: str
    buttons: dict[str, Callable[[], object]]
    show: Callable[[], object] | None = None  # what a click elsewhere on the row does
    urgent: bool = False
    done: float | None = None  # a progress bar, from 0 to 1


class EntryList(QListWidget):
    """From the keyboard, Space shows a row, Enter presses its first button, Delete drops it."""

    clicked_through = Signal()

    def __init__(self, name: str, when_empty: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.entries: Sequence[Entry] = ()
        self.when_empty = when_empty
        self.setFrameShape(QListWidget.Shape.NoFrame)
        self.setItemDelegate(_Painter(self))
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setLayoutMode(QListWidget.LayoutMode.Batched)
        self.setBatchSize(20)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def show_entries(self, entries: Sequence[Entry]) -> None:
        texts = [entry.text for entry in self.entries]
        self.entries = entries
        if texts != [entry.text for entry in entries]:
            self.scheduleDelayedItemsLayout()
        while self.count() > len(entries):
            self.takeItem(self.count() - 1)
        self.addItems([""] * (len(entries) - self.count()))
        for at, entry in enumerate(entries):
            self.item(at).setText(f"{entry.heading}: {entry.text}")  # for screen readers
        self.viewport().update()

    def button_boxes(self, entry: Entry, area: QRect) -> dict[str, QRect]:
        metrics, right, boxes = QFontMetrics(scaled(self.font(), 0.9)), area.right() - _PAD, {}
        for name in reversed(entry.buttons):
            width = metrics.horizontalAdvance(name) + 16
            boxes[name] = QRect(right - width, area.top() + 5, width, metrics.height() + 6)
            right -= width + 4
        return boxes

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        index = self.indexAt(point)
        if index.isValid() and event.button() == Qt.MouseButton.LeftButton:
            entry = self.entries[index.row()]
            boxes = self.button_boxes(entry, self.visualRect(index))
            pressed = [entry.buttons[name] for name, box in boxes.items() if box.contains(point)]
            if act := next(iter(pressed), entry.show):
                attempt(self, act)
            self.clicked_through.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        entry = self.entries[self.currentRow()] if self.currentRow() >= 0 else Entry("", "", {})
        first = next(iter(entry.buttons.values()), None)
        keys = {
            Qt.Key.Key_Space: entry.show,
            Qt.Key.Key_Return: first,
            Qt.Key.Key_Enter: first,
            Qt.Key.Key_Delete: entry.buttons.get("Dismiss") or entry.buttons.get("Cancel"),
            Qt.Key.Key_Escape: self.clicked_through.emit,
        }
        if act := keys.get(Qt.Key(event.key())):
            attempt(self, act)
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.entries:
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(theme_of(self).muted))
                area = self.viewport().rect().adjusted(24, 0, -24, 0)
                centred = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(area, centred, self.when_empty)


class _Painter(QStyledItemDelegate):
    def __init__(self, owner: EntryList) -> None:
        super().__init__(owner)
        self._list = owner

    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        width, metrics = self._list.viewport().width(), self._list.fontMetrics()
        text = "".join([entry.text for entry in self._list.entries[index.row() :][:1]])
        needed = metrics.boundingRect(0, 0, width - 2 * _PAD - 3, 999, _WRAP, text)
        return QSize(width, needed.height() + metrics.height() + 19)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        owner, area = self._list, option.rect
        entry, theme = owner.entries[index.row()], theme_of(owner)
        painter.save()
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.fillRect(area, tint(theme.accent, 0.15))
        painter.fillRect(area.x(), area.bottom(), area.width(), 1, tint(theme.border, 0.6))
        if entry.urgent:
            painter.fillRect(area.x(), area.y() + 6, 3, area.height() - 13, QColor(theme.doubt))
        if entry.done is not None:
            width = round(area.width() * entry.done)
            painter.fillRect(area.x(), area.bottom() - 2, width, 3, QColor(theme.accent))
        line = owner.fontMetrics().height()
        painter.setPen(QColor(theme.text))
        painter.drawText(area.adjusted(_PAD + 3, line + 12, -_PAD, 0), _WRAP, entry.text)
        painter.setFont(scaled(owner.font(), 0.9))
        boxes = owner.button_boxes(entry, area)
        room = min([box.left() for box in boxes.values()], default=area.right()) - _PAD - 6
        heading = painter.fontMetrics().elidedText(entry.heading, Qt.TextElideMode.ElideRight, room)
        painter.setPen(QColor(theme.doubt if entry.urgent else theme.muted))
        painter.drawText(area.adjusted(_PAD + 3, 8, 0, 0), _WRAP, heading)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setBrush(QColor(theme.raised))
        for name, box in boxes.items():
            painter.setPen(Qt.PenStyle.NoPen)
            painter.drawRoundedRect(box, 4, 4)
            painter.setPen(QColor(theme.text))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, name)
        painter.restore()
