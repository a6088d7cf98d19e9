"""The timeline with its mouse. It reports gestures; what they do is decided elsewhere."""

import html
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent, QNativeGestureEvent, QWheelEvent
from PySide6.QtWidgets import QToolTip

from singline.app.editor.blocks import Block
from singline.app.editor.timeline.canvas import Canvas
from singline.app.editor.timeline.lanes import WIDEST
from singline.app.editor.timeline.view import GUTTER
from singline.core.base.clock import clock_text
from singline.core.song.marks import Edge
from singline.core.song.parts import Level, at_level

GRIP_PX = 5
DRAG_PX = 3
_Modifier = Qt.KeyboardModifier


class Grip(NamedTuple):
    block: Block
    edge: Edge | None  # None for its body


class Timeline(Canvas):
    drag_began = Signal(object)  # the Grip
    dragged = Signal(int, bool)  # by how many milliseconds, and whether alone
    drag_ended = Signal()
    sought = Signal(int)
    activated = Signal()

    _press: QPointF | None = None
    _press_ms = 0.0
    _grip: Grip | None = None
    _moving = False

    def announce_selection(self) -> None:
        """For screen readers."""
        block = self.session.blocks.of(self.session.focus) if self.session.selection else None
        self.setAccessibleDescription(describe(block) if block else "")

    def show_tip(self, event: QHelpEvent, text: str) -> None:
        QToolTip.showText(event.globalPos(), text and f"<qt>{html.escape(text)}</qt>", self)

    def grip_at(self, point: QPointF) -> Grip | None:
        """In a lane, a block or one of its handles; over the sound, a word's marker."""
        rows, view = self.rows, self.view
        over_sound = rows.ruler.bottom <= point.y() < rows.spectrogram.bottom
        lane, level = rows.at(point.y()) or (None, Level.WORD)
        if point.x() < GUTTER or view.ms_per_px > WIDEST[level] or not (lane or over_sound):
            return None
        ms, reach = view.ms_at(point.x()), GRIP_PX * view.ms_per_px
        near = self.session.blocks.between(level, ms - reach, ms + reach)
        if over_sound:
            marked = [block for block in near if block.start and abs(block.start_ms - ms) <= reach]
            block = min(marked, key=lambda block: abs(block.start_ms - ms), default=None)
            return block and Grip(block, Edge.START)
        near = [block for block in near if block.lane == lane]
        # Where two blocks touch, the boundary is the later one's start unless the pointer is
        # clearly within the earlier.
        slack = 2 * view.ms_per_px
        inside = [block for block in near if block.start_ms - slack <= ms < block.end_ms]
        if not (block := next(reversed(inside or near), None)):
            return None
        handle = min(reach + slack, (block.end_ms - block.start_ms) / 3)
        if ms < block.start_ms + handle:
            return Grip(block, Edge.START)
        return Grip(block, Edge.END if ms > block.end_ms - handle else None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.session.settling.emit()
        if self._press is not None or event.position().x() < GUTTER:
            return
        point, left = event.position(), event.button() == Qt.MouseButton.LeftButton
        self._grip = None if event.button() == Qt.MouseButton.MiddleButton else self.grip_at(point)
        self._press = None if event.button() == Qt.MouseButton.RightButton else point
        self._press_ms, self._moving = self.view.ms_at(point.x()), False
        if self._grip is None:
            if left:
                self.sought.emit(round(self._press_ms))
            return
        part, selection = self._grip.block.part, self.session.selection
        if selection and event.modifiers() & _Modifier.ShiftModifier:
            self.session.select(part, at_level(self.session.song, selection.anchor, part.level))
        elif part not in self.session.parts:
            self.session.select(part)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if self._press is None:
            grip = self.grip_at(point)
            self.setCursor(shape_for(grip.edge) if grip else Qt.CursorShape.ArrowCursor)
            return
        if not self._moving:
            if abs(point.x() - self._press.x()) < DRAG_PX:
                return
            self._moving = True
            if self._grip:
                self.drag_began.emit(self._grip)
        by_ms = self.view.ms_at(point.x()) - self._press_ms
        if event.buttons() & Qt.MouseButton.MiddleButton:
            self.view.scroll_to(self.view.start_ms - by_ms)
            return
        if self._grip:
            alone = event.modifiers() & (_Modifier.AltModifier | _Modifier.ControlModifier)
            self.dragged.emit(round(by_ms), bool(alone))
        elif self._press.y() < self.rows.ruler.bottom:
            self.sought.emit(round(self._press_ms + by_ms))
        else:
            self._select_between(self._press_ms, self._press_ms + by_ms)
        beyond = min(point.x() - GUTTER, 0) + max(point.x() - self.width(), 0)
        if beyond:
            self.view.scroll_to(self.view.start_ms + beyond * self.view.ms_per_px / 4)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._press is None or event.buttons():
            return
        if self._grip and self._moving:
            self.drag_ended.emit()
        elif self._grip and not event.modifiers() & _Modifier.ShiftModifier:
            self.session.select(self._grip.block.part)
        self._press = self._grip = None

    @property
    def held(self) -> bool:
        """Whether a button is down, during which nothing else may scroll the view."""
        return self._press is not None or self.roll.held

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.grip_at(event.position()):
            self.activated.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        """The wheel zooms; with Shift, or sideways on a touchpad, it scrolls."""
        across, up = event.angleDelta().x(), event.angleDelta().y()
        if abs(across) > abs(up) or event.modifiers() & _Modifier.ShiftModifier:
            self.view.scroll_to(self.view.start_ms - (across or up) * self.view.ms_per_px)
        else:
            self.view.zoom(1.25 ** (up / 120), self.view.ms_at(event.position().x()))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent):
            if event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
                self.view.zoom(1 + event.value(), self.view.ms_at(event.position().x()))
        elif isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            grip = self.grip_at(QPointF(event.pos()))
            self.show_tip(event, describe(grip.block) if grip else "")
            return True
        return super().event(event)

    def _select_between(self, one_ms: float, other_ms: float) -> None:
        assert self._press is not None
        _, level = self.rows.at(self._press.y()) or (None, Level.WORD)
        if self.roll.is_open and self.rows.pitch.holds(self._press.y()):
            level = Level.SYLLABLE
        blocks = self.session.blocks.between(level, min(one_ms, other_ms), max(one_ms, other_ms))
        if blocks:
            self.session.select(blocks[-1].part, blocks[0].part)


def shape_for(edge: Edge | None) -> Qt.CursorShape:
    return Qt.CursorShape.OpenHandCursor if edge is None else Qt.CursorShape.SizeHorCursor


def describe(block: Block, *, times: bool = True) -> str:
    facts = [
        f"\u200e“{block.text}\u200e”",
        *[f"{clock_text(block.start_ms, 3)} to {clock_text(block.end_ms, 3)}"] * times,
    ]
    if block.start is None:
        facts.append("estimated")
    elif block.start.pinned:
        facts.append("pinned")
    elif block.confidence is not None:
        facts.append(f"{block.confidence:.0%} sure")
    facts += ["perhaps misheard"] * block.unclear
    return "  ·  ".join(facts)
