"""The mouse on the piano roll. It reports gestures, and leaves the rest to the timeline."""

from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, QPointF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QHelpEvent, QMouseEvent

from singline.app.editor.timeline.pointer import DRAG_PX, GRIP_PX, Timeline, shape_for
from singline.app.editor.timeline.view import GUTTER
from singline.core.base.clock import clock_text
from singline.core.melody.curve import pitch_name
from singline.core.melody.edits import Pick
from singline.core.song.document import NoteKind, Source
from singline.core.song.marks import Edge
from singline.core.song.parts import Level, at_level

_Type, _Modifier = QEvent.Type, Qt.KeyboardModifier
_SETTERS = {Source.MODEL: "found by the model", Source.PERSON: "yours"}


class NoteGrip(NamedTuple):
    pick: Pick
    edge: Edge | None  # None for its body


class RollPointer(QObject):
    drag_began = Signal(object)  # the NoteGrip
    raised = Signal(int)  # by how many semitones
    slid = Signal(int, bool)  # by how many milliseconds, and whether off the beats
    drag_ended = Signal()
    key_pressed = Signal(int)
    note_pressed = Signal(object)  # the Pick
    placed = Signal(object, int)  # a Pick, and the pitch to give it
    menu_wanted = Signal(object)  # where, on the screen

    def __init__(self, timeline: Timeline) -> None:
        super().__init__(timeline)
        self._timeline, self._roll = timeline, timeline.roll
        self._press = QPointF()
        self._grip: NoteGrip | None = None
        self._upright: bool | None = None  # a drag keeps to the way that it set out
        timeline.installEventFilter(self)

    def grip_at(self, point: QPointF) -> NoteGrip | None:
        keys = self._roll.keys(self._timeline.rows.pitch)
        boxes = [(self._roll.box_of(pick, keys), pick) for pick in self._roll.in_view]
        for reach in (0, GRIP_PX):
            for box, pick in reversed(boxes):
                if box.adjusted(-reach, -reach / 2, reach + 1, reach / 2).contains(point):
                    handle = min(GRIP_PX, box.width() / 4)
                    if point.x() < box.left() + handle:
                        return NoteGrip(pick, Edge.START)
                    return NoteGrip(pick, Edge.END if point.x() > box.right() - handle else None)
        return None

    def let_go(self) -> None:
        self._grip, self._roll.held = None, False
        self._roll.changed.emit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent) and self._grip:
            self._carry_on(event, self._grip)
            return True
        if not isinstance(event, QMouseEvent | QHelpEvent | QContextMenuEvent):
            return False
        point = event.position() if isinstance(event, QMouseEvent) else QPointF(event.pos())
        timeline = self._timeline
        if not self._roll.is_open or timeline.held or not timeline.rows.pitch.holds(point.y()):
            return False
        grip = self.grip_at(point) if point.x() >= GUTTER else None
        if isinstance(event, QContextMenuEvent):
            self.menu_wanted.emit(event.globalPos())
        elif isinstance(event, QHelpEvent):
            timeline.show_tip(event, describe_note(grip.pick) if grip else "")
        elif event.type() == _Type.MouseMove:
            timeline.setCursor(shape_for(grip.edge) if grip else Qt.CursorShape.ArrowCursor)
        elif event.type() in (_Type.MouseButtonPress, _Type.MouseButtonDblClick):
            return self._pressed(event, grip)
        return True

    def _pressed(self, event: QMouseEvent, grip: NoteGrip | None) -> bool:
        timeline, point = self._timeline, event.position()
        pitch = self._roll.keys(timeline.rows.pitch).pitch_at(point.y())
        twice = event.type() == _Type.MouseButtonDblClick
        timeline.session.settling.emit()
        if point.x() < GUTTER:
            self.key_pressed.emit(pitch)
        elif event.button() == Qt.MouseButton.MiddleButton or not (grip or twice):
            return False
        elif grip and twice:
            timeline.activated.emit()
        elif grip:
            self._take(grip, event)
        else:
            ms = timeline.view.ms_at(point.x())
            level = [p for p in self._roll.in_view if p.note.start_ms <= ms < p.note.end_ms]
            if nearest := min(level, key=lambda pick: abs(pick.height - pitch), default=None):
                self.placed.emit(nearest, pitch)
        return True

    def _take(self, grip: NoteGrip, event: QMouseEvent) -> None:
        session, pick = self._timeline.session, grip.pick
        if event.button() == Qt.MouseButton.LeftButton:
            self._grip, self._press, self._upright = grip, event.position(), None
            self._roll.held = True
        if session.selection and event.modifiers() & _Modifier.ShiftModifier:
            anchor = at_level(session.song, session.selection.anchor, Level.SYLLABLE)
            session.select(pick.sung.part, anchor)
        elif not self._is_in_range(pick):
            self._roll.select(pick.sung.part, pick.at)
        self.note_pressed.emit(pick)

    def _is_in_range(self, pick: Pick) -> bool:
        """Whether it is one of several that the user chose, which a drag moves together."""
        session = self._timeline.session
        ranged = len(session.parts) > 1 or (session.parts and session.focus.level is Level.LINE)
        return bool(ranged) and pick in self._roll.selected

    def _carry_on(self, event: QMouseEvent, grip: NoteGrip) -> None:
        if event.type() == _Type.MouseButtonRelease and not event.buttons():
            if self._upright is not None:
                self.drag_ended.emit()
            elif not event.modifiers() & _Modifier.ShiftModifier:
                self._roll.select(grip.pick.sung.part, grip.pick.at)
            self.let_go()
        elif event.type() == _Type.MouseMove:
            self._move(event, grip)

    def _move(self, event: QMouseEvent, grip: NoteGrip) -> None:
        by = event.position() - self._press
        if self._upright is None:
            if by.manhattanLength() < 2 * DRAG_PX:
                return
            self._upright = abs(by.y()) > abs(by.x())
            self.drag_began.emit(grip)
        if self._upright:
            self.raised.emit(round(-by.y() / self._roll.keys(self._timeline.rows.pitch).height))
        else:
            free = event.modifiers() & (_Modifier.AltModifier | _Modifier.ControlModifier)
            self.slid.emit(round(by.x() * self._timeline.view.ms_per_px), bool(free))


def describe_note(pick: Pick) -> str:
    note = pick.note
    facts = [
        f"\u200e“{pick.sung.text.strip() or '~'}\u200e”",
        "no pitch" if note.pitch is None else pitch_name(note.pitch),
        *[note.kind.value] * (note.kind is not NoteKind.NORMAL),
        f"{clock_text(note.start_ms, 3)} to {clock_text(note.end_ms, 3)}",
        _SETTERS.get(note.source, "imported"),
    ]
    return "  ·  ".join(facts)
