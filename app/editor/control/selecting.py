"""Moving the selection with the keys, and keeping it and the cursor in view."""

from singline.app.editor.player import Player
from singline.app.editor.session import Session
from singline.app.editor.timeline.view import View
from singline.core.song.document import Span
from singline.core.song.parts import Level, Part, at_level, beside, parts_of


class Selecting:
    def __init__(self, session: Session, player: Player, view: View) -> None:
        self._session, self._player, self._view = session, player, view

    def step(self, step: int) -> None:
        """By words, or by syllables where one is selected."""
        session = self._session
        if session.focus.level is Level.LINE:
            self.set_level(Level.WORD)
        elif part := beside(session.song, session.focus, step):
            session.select(part)

    def extend(self, step: int) -> None:
        session = self._session
        if (part := beside(session.song, session.focus, step)) and session.selection:
            session.select(part, session.selection.anchor)

    def step_line(self, step: int) -> None:
        session = self._session
        if line := beside(session.song, Part(session.focus.line_id), step):
            session.select(at_level(session.song, line, session.focus.level))

    def extend_line(self, step: int) -> None:
        if self._session.focus.level is not Level.LINE:
            self.set_level(Level.LINE)
        self.extend(step)

    def set_level(self, level: Level) -> None:
        session = self._session
        session.select(at_level(session.song, session.focus, level))

    def to_end(self, *, last: bool) -> None:
        lines, level = self._session.song.lines, self._session.focus.level
        parts = list(parts_of(lines[-1:] if last else lines[:1], level))
        self._session.select(parts[-1 if last else 0])

    def everything(self) -> None:
        if lines := self._session.song.lines:
            self._session.select(Part(lines[-1].id), Part(lines[0].id))

    def at_cursor(self) -> None:
        ms, session = self._player.position_ms, self._session
        near = session.blocks.between(session.focus.level, ms - 10_000, ms + 10_000)
        begun = [block for block in near if block.start_ms <= ms]
        if near:
            session.select((begun[-1] if begun else near[0]).part)

    def reveal(self) -> None:
        """Bring the selection into view, with its whole line where that fits."""
        session, view = self._session, self._view
        block = session.selection and session.blocks.of(session.focus)
        if not block:
            return
        line = session.blocks.of(Part(block.part.line_id)) or block
        shown = line if line.end_ms - line.start_ms < 0.8 * view.length_ms else block
        view.reveal(shown.start_ms, shown.end_ms)

    def rest_cursor(self) -> None:
        if span := self._session.span:
            self._player.rest_at(span.start_ms)

    def zoom(self, factor: float) -> None:
        view, ms = self._view, self._player.position_ms
        in_view = view.start_ms <= ms <= view.end_ms
        view.zoom(factor, ms if in_view else view.start_ms + view.length_ms / 2)

    def fit_selection(self) -> None:
        if span := self._session.span:
            self._view.fit(span)

    def fit_song(self) -> None:
        self._view.fit(Span(0, self._view.duration_ms))
