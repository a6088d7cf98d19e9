"""What each playback key plays."""

from PySide6.QtCore import QObject, Signal

from singline.app.editor.player import Player
from singline.app.editor.session import Session
from singline.app.editor.timeline.view import View
from singline.core.audio.audition import Passage
from singline.core.base.errors import LyricsError
from singline.core.song.document import Span
from singline.core.song.parts import Level, Part

SPEEDS = (0.25, 0.5, 0.65, 0.75, 0.9, 1.0, 1.25, 1.5)
_GLIMPSE_MS = 500
_HOUR_MS = 3_600_000


class Listening(QObject):
    changed = Signal()

    def __init__(self, session: Session, player: Player, view: View) -> None:
        super().__init__()
        self.speed = 1.0
        self.looping = self.clicking = False
        self._session, self._player, self._view = session, player, view
        self._looped: Span | None = None
        for signal in (session.changed, session.selected):
            signal.connect(self._follow_song)

    def toggle(self) -> None:
        if self._player.passage:
            self._player.stop()
        elif self.looping and self._session.span:
            self.play_selection()
        else:
            at_end = self._player.position_ms >= self._view.duration_ms
            self.play_from(0 if at_end else self._player.position_ms)

    def play_from(self, start_ms: int, end_ms: int | None = None) -> None:
        self._looped = None
        # With no audio the song has no known end, and someone may be tapping along to the radio.
        last_ms = self._view.duration_ms + (0 if self._player.tape else _HOUR_MS)
        self._player.play(Passage(max(start_ms, 0), end_ms or last_ms, self.speed))

    def audition(self, start_ms: int, end_ms: int) -> None:
        self._looped = None
        passage = Passage(max(start_ms, 0), end_ms, self.speed, self.looping)
        self._player.play(passage, come_back=True)

    def play_selection(self) -> None:
        self.audition(*(span := self._selected()))
        self._looped = span if self.looping else None

    def play_lines(self, margin_ms: int = 0) -> None:
        span = self._timed(self._session.blocks.span(map(Part, self._session.line_ids)))
        self.audition(span.start_ms - margin_ms, span.end_ms + margin_ms)

    def play_before(self) -> None:
        start_ms, _ = self._selected()
        self.audition(start_ms - _GLIMPSE_MS, start_ms)

    def play_after(self) -> None:
        _, end_ms = self._selected()
        self.audition(end_ms, end_ms + _GLIMPSE_MS)

    def play_beginning(self) -> None:
        start_ms, end_ms = self._selected()
        self.audition(start_ms, min(start_ms + _GLIMPSE_MS, end_ms))

    def play_ending(self) -> None:
        start_ms, end_ms = self._selected()
        self.audition(max(end_ms - _GLIMPSE_MS, start_ms), end_ms)

    def seek(self, ms: int) -> None:
        ms = min(max(ms, 0), self._view.duration_ms)
        self._player.rest_at(ms)
        if self._player.passage:
            self.play_from(ms)

    def skip(self, by_ms: int) -> None:
        self.seek(self._player.position_ms + by_ms)
        self._view.reveal(self._player.position_ms, self._player.position_ms)

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self._player.carry_on(speed)
        self.changed.emit()

    def step_speed(self, step: int) -> None:
        self.set_speed(SPEEDS[min(max(SPEEDS.index(self.speed) + step, 0), len(SPEEDS) - 1)])

    def toggle_loop(self) -> None:
        self.looping = not self.looping
        if self.looping and self._session.span:
            self.play_selection()
        elif self._player.passage and self._player.passage.loop:
            self._player.stop()

    def toggle_clicks(self) -> None:
        self.clicking = not self.clicking
        self._follow_song()

    def _follow_song(self) -> None:
        """What is playing keeps up with edits, so that a nudge is heard at once."""
        session = self._session
        self._player.clicks_ms = self._onsets() if self.clicking else ()
        if self._player.passage and self._looped and session.span not in (None, self._looped):
            self.play_selection()

    def _onsets(self) -> list[int]:
        """Of syllables where one is selected, else of words, else of lines."""
        fine = self._session.selection and self._session.focus.level is Level.SYLLABLE
        onsets = set()
        for each in self._session.blocks.timed:
            pieces = [word.syllables[: None if fine else 1] for word in each.line.words]
            starts = [piece.start.ms for some in pieces for piece in some if piece.start]
            onsets.update(starts or [each.start_ms or 0])
        return sorted(onsets)

    def _selected(self) -> Span:
        return self._timed(self._session.span)

    def _timed(self, span: Span | None) -> Span:
        if span is None:
            raise LyricsError("The selection has no times yet: press Align, or T to tap them.")
        return span
