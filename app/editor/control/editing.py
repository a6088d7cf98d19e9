"""Commands that change the selection's times or structure."""

from collections.abc import Callable, Sequence

from singline.app.editor.control.modelling import Depth, Modelling
from singline.app.editor.messages import Messages
from singline.app.editor.session import Session
from singline.core.base.errors import LyricsError
from singline.core.base.wording import counted
from singline.core.song import restructure, retime
from singline.core.song.document import Line, Song, Span
from singline.core.song.lanes import set_backing
from singline.core.song.marks import Edge
from singline.core.song.order import Reach
from singline.core.song.parts import Level, Part, changed_lines, with_neighbours, word_of

_BLOCKED = "It can go no further: a pin is in the way, or the recording ends."


class Editing:
    def __init__(self, session: Session, modelling: Modelling, messages: Messages) -> None:
        self._session, self._modelling, self._messages = session, modelling, messages

    def apply(self, label: str, change: Callable[[Song], Song], mend: Depth | None = None) -> None:
        """With `mend`, the model then times whatever the edit touched."""
        before, run = self._session.song, object()
        self._session.edit(label, change, run)
        if mend:
            self._modelling.mend(run, changed_lines(before, self._session.song), mend)

    def nudge(self, edge: Edge, by_ms: int) -> None:
        """A fine correction, so the model is not asked to move anything else."""
        ms, part = self._span()[edge], self._session.parts[-edge]
        self.apply("Nudge", lambda song: retime.move_edge(song, part, edge, ms + by_ms))
        if self._span()[edge] == ms:
            self._messages.say(_BLOCKED)

    def set_edge(self, edge: Edge, ms: int) -> None:
        """Unlike a drag this reaches any distance, to rescue a line that is a verse off."""
        session, run = self._session, object()
        before, part = session.song, session.parts[-edge] if session.parts else session.focus
        session.edit(
            "Set Time", lambda song: retime.move_edge(song, part, edge, ms, Reach.SONG), run
        )
        changed = changed_lines(before, session.song)
        self._modelling.mend(run, with_neighbours(session.song, changed), Depth.RESOLVE)
        if (span := session.span) and span[edge] != ms:
            self._messages.say(_BLOCKED)

    def shift_selection(self, by_ms: int) -> None:
        parts = self._session.parts
        self.apply("Shift", lambda song: retime.shift(song, parts, by_ms, Reach.SONG))

    def shift_song(self, by_ms: int) -> None:
        self.apply("Shift Song", lambda song: retime.shift_song(song, by_ms))

    def on_parts(self, label: str, change: Callable[[Song, Sequence[Part]], Song]) -> None:
        self.apply(label, lambda song: change(song, self._session.parts))

    def on_word(
        self, label: str, change: Callable[[Song, Part], Song], mend: Depth | None = None
    ) -> None:
        if self._session.focus.level is Level.LINE:
            raise LyricsError("Select a word or a syllable first.")
        self.apply(label, lambda song: change(song, self._session.focus), mend)

    def join_lines(self) -> None:
        self.apply("Join Lines", lambda song: restructure.join_lines(song, self._session.focus))

    def copy_to_twins(self) -> None:
        line_ids = self._session.line_ids
        twins = retime.twins(self._session.song, line_ids)
        if not twins:
            raise LyricsError("These lines are not repeated anywhere else.")

        def copy(song: Song) -> Song:
            for twin in twins:
                song = retime.copy_timing(song, line_ids, twin)
            return song

        self.apply("Copy Timing", copy)
        self._messages.say(f"Copied the timing to {counted(len(twins), 'repeat')}.")

    def toggle_backing(self) -> None:
        session = self._session
        if session.focus.level is Level.LINE:
            lines = [session.blocks.by_id[line_id].line for line_id in session.line_ids]
            words = [word for line in lines for word in line.words]
        else:
            words = [word_of(session.song, part) for part in session.parts]
        ids, backing = {word.id for word in words}, not words[0].backing
        self.apply("Backing Vocals", lambda song: set_backing(song, ids, backing), Depth.FILL)

    def overrule(self, row_ids: Sequence[int]) -> None:
        """Set sung lines aside, or have rows that were set aside sung."""
        from singline.core.text.retype import overrule

        def turn(song: Song) -> Song:
            for row_id in row_ids:
                song = overrule(song, row_id)
            return song

        rows = [row for row in self._session.song.rows if row.id in row_ids]
        sung = any(isinstance(row, Line) for row in rows)
        timed = bool(self._session.blocks.timed)
        self.apply(
            "Set Aside" if sung else "Sing Row", turn, Depth.FILL if timed and not sung else None
        )

    def _span(self) -> Span:
        if span := self._session.span:
            return span
        raise LyricsError("The selection has no times yet: [ starts it at the cursor.")
