"""Timing by tapping a key while the song plays."""

from PySide6.QtCore import QObject, Signal

from singline.app.editor.control.listening import Listening
from singline.app.editor.control.modelling import Depth, Modelling
from singline.app.editor.player import Player
from singline.app.editor.session import Gesture, Session
from singline.core.song.parts import (
    Level,
    Part,
    at_level,
    beside,
    changed_lines,
    line_of,
    parts_of,
    refind,
    text_of,
)
from singline.core.song.taps import Tap, apply_taps

_RUN_UP_MS = 2500
_RUN_OUT_MS = 3000


class Tapping(QObject):
    prompted = Signal(str)  # what to tap next; empty when the tapping is over

    def __init__(
        self,
        session: Session,
        player: Player,
        listening: Listening,
        modelling: Modelling,
    ) -> None:
        super().__init__()
        self._session, self._player, self._listening = session, player, listening
        self._modelling = modelling
        self._gesture: Gesture | None = None
        self._parts: list[Part] = []
        self._taps: list[Tap] = []
        player.stopped.connect(self._finish)
        session.opened.connect(self._forget)

    @property
    def active(self) -> bool:
        return self._gesture is not None

    def tap(self) -> None:
        """While the song plays this is a tap. Otherwise it starts the song, with a run-up."""
        if not self.active:
            playing = self._player.playing_on
            self._begin(self._session.parts[0] if self._session.parts else self._session.focus)
            if not playing:
                self._listening.play_from(self._run_up_ms())
                return
        if len(self._taps) < len(self._parts):
            self._taps.append(Tap(self._parts[len(self._taps)], self._player.position_ms))
            self._show()

    def redo_line(self) -> None:
        """Tap only the selected line's words or syllables, after a run-up."""
        session = self._session
        self._player.stop()
        line = Part(session.focus.line_id)
        self._begin(at_level(session.song, line, max(session.focus.level, Level.WORD)))
        self._parts = [part for part in self._parts if line.holds(part)]
        span = session.blocks.span([line])
        self._listening.play_from(self._run_up_ms(), span and span.end_ms + _RUN_OUT_MS)

    def end_here(self) -> None:
        """The singer pauses. After the last part, that finishes."""
        if self._taps:
            self._taps[-1] = self._taps[-1]._replace(end_ms=self._player.position_ms)
            self._show()
            if len(self._taps) == len(self._parts):
                self._player.stop()

    def take_back(self) -> None:
        if self._taps:
            start_ms = self._taps.pop().start_ms
            self._show()
            self._listening.play_from(start_ms - _RUN_UP_MS)

    def toggle(self) -> None:
        was_active = self.active
        self._player.stop()
        if not was_active:
            self.tap()

    def _begin(self, first: Part) -> None:
        if first.level is Level.SYLLABLE:
            from singline.core.text.syllables import syllabify

            self._session.edit("Split Syllables", syllabify)
        self._gesture = Gesture(self._session, "Tap")
        parts = list(parts_of(self._session.song.lines, first.level))
        self._parts, self._taps = parts[parts.index(first) :], []
        self._show()

    def _run_up_ms(self) -> int:
        """Before where it stands; if it is untimed, at the last time before it, or the cursor."""
        session, first = self._session, self._parts[0]
        if block := session.blocks.of(first):
            return block.start_ms - _RUN_UP_MS
        earlier = beside(session.song, Part(first.line_id), -1)
        start_ms = earlier and line_of(session.song, earlier).start_ms
        return max(start_ms or 0, self._player.position_ms)

    def _show(self) -> None:
        assert self._gesture
        base, done = self._gesture.base, len(self._taps)
        self._gesture.show(apply_taps(base, self._taps))
        coming = self._parts[done : done + 1]
        if coming and (part := refind(self._session.song, coming[0])):
            self._session.select(part)
        self.prompted.emit(f"“{text_of(base, coming[0])}”" if coming else "nothing more")

    def _finish(self) -> None:
        if gesture := self._gesture:
            changed = changed_lines(gesture.base, self._session.song)
            self._forget()
            self._modelling.mend(gesture, changed, Depth.ALIGN)

    def _forget(self) -> None:
        self._gesture, self._taps = None, []
        self.prompted.emit("")
