"""Moving blocks while the model re-solves their neighbours."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from singline.app.editor.control.modelling import Modelling
from singline.app.editor.session import Gesture, Session
from singline.app.editor.timeline.pointer import Grip
from singline.core.song import retime
from singline.core.song.document import Song
from singline.core.song.marks import Edge
from singline.core.song.order import Reach
from singline.core.song.parts import Level, Part, changed_lines, with_neighbours

Move = Callable[[Song, int, Reach], Song]
_PATIENCE_MS = 45  # for the model's answer, before the plain move is shown without it
_SHOWN_MS = 2500


class Dragging(QObject):
    gave_way = Signal(object)  # the other words that moved, with their earlier starts

    def __init__(self, session: Session, modelling: Modelling) -> None:
        super().__init__()
        self._session, self._modelling = session, modelling
        self._drag: _Drag | None = None
        self._fade = QTimer(self, singleShot=True, interval=_SHOWN_MS)
        self._fade.timeout.connect(lambda: self.gave_way.emit({}))
        session.opened.connect(self._forget)

    def begin(self, grip: Grip) -> None:
        """A range moves as one piece, and stretches by its outer handles."""
        (part, _, start_ms, end_ms, *_), edge = grip
        parts = self._session.parts
        held_ms = end_ms if edge is Edge.END else start_ms
        several = len(parts) > 1
        if several and edge is not None and part == parts[-edge]:
            self._begin(
                "Stretch",
                lambda song, by, reach: retime.stretch(song, parts, edge, held_ms + by, reach),
            )
        elif edge is None and (several or grip.block.start):
            self._begin("Move", self._slide(parts))
        else:
            self._session.select(part)
            side = edge or Edge.START
            self._begin(
                "Move",
                lambda song, by, reach: retime.move_edge(song, part, side, held_ms + by, reach),
            )

    def drag(self, by_ms: int, alone: bool) -> None:
        if self._drag:
            self._drag.to(by_ms, alone)

    def end(self) -> None:
        if self._drag:
            self._drag.release()
        self._drag = None

    def abandon(self) -> None:
        if self._drag:
            self._drag.abandon()
        self._drag = None

    def slide(self, by_ms: int) -> None:
        """The keyboard's drag."""
        self._begin("Move", self._slide(self._session.parts))
        self.drag(by_ms, alone=False)
        self.end()

    def _forget(self) -> None:
        self._drag = None

    def _slide(self, parts: tuple[Part, ...]) -> Move:
        if len(parts) == 1 and parts[0].level is not Level.LINE:
            return lambda song, by, reach: retime.move_word(song, parts[0], by, reach)
        return lambda song, by, reach: retime.shift(song, parts, by, reach)

    def _begin(self, label: str, move: Move) -> None:
        self._drag = _Drag(self._session, self._modelling, label, move, self._report)

    def _report(self, before: Song) -> None:
        after, own = self._session.song, {part.word_id for part in self._session.parts}
        changed = changed_lines(after, before)
        moved = {}
        for line in before.lines:
            for word in line.words if line.id in changed else ():
                block = self._session.blocks.of(part := Part(line.id, word.id))
                if block and word.start and word.id not in own and block.start != word.start:
                    moved[part] = word.start.ms
        self.gave_way.emit(moved)
        self._fade.start()


class _Drag:
    """The model solves one position at a time, and skips those that the pointer has left."""

    def __init__(
        self,
        session: Session,
        modelling: Modelling,
        label: str,
        move: Move,
        report: Callable[[Song], object],
    ) -> None:
        self._session, self._modelling, self._move, self._report = session, modelling, move, report
        self._gesture = Gesture(session, label)
        self._line_ids = with_neighbours(session.song, session.line_ids)
        self._latest = self._gesture.base  # moved, but not yet re-solved
        self._solved: Song | None = self._latest
        self._alone = self._waiting = self._released = False
        self._patience = QTimer(singleShot=True, interval=_PATIENCE_MS)
        self._patience.timeout.connect(lambda: self._show(self._latest))

    def to(self, by_ms: int, alone: bool) -> None:
        reach = Reach.ALONE if alone else Reach.NEIGHBOURS
        self._latest = self._move(self._gesture.base, by_ms, reach)
        self._alone, self._solved = alone, None
        if alone:
            self._patience.stop()
            self._show(self._latest)
            return
        if not self._patience.isActive():
            self._patience.start()
        self._ask()

    def release(self) -> None:
        self._patience.stop()
        self._released = True
        self._show(self._solved or self._latest)

    def abandon(self) -> None:
        self._latest, self._solved, self._alone = self._gesture.base, None, True
        self.release()

    def _ask(self) -> None:
        if not self._waiting:
            self._waiting = True
            answered = partial(self._answered, self._latest)
            self._modelling.resolve(self._latest, self._line_ids, answered)

    def _answered(self, asked: Song, solved: Song) -> None:
        self._waiting = False
        if self._alone:
            return
        if asked is self._latest:
            self._solved = solved
        else:
            self._ask()
        if not self._released:
            self._patience.stop()
            self._show(solved)
        elif self._solved:
            self._session.follow_up(self._gesture, asked, solved)
            self._report(self._gesture.base)

    def _show(self, song: Song) -> None:
        self._gesture.show(song)
        self._report(self._gesture.base)
