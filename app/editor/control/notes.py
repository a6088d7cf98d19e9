"""Correcting notes on the piano roll, by its keys and its drags."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject

from singline.app.editor.messages import Messages
from singline.app.editor.session import Gesture
from singline.app.editor.timeline.pointer import Timeline
from singline.app.editor.timeline.roll_pointer import NoteGrip, RollPointer, describe_note
from singline.app.editor.widgets import attempt
from singline.core.base.errors import LyricsError
from singline.core.melody import edits
from singline.core.melody.curve import hertz_of
from singline.core.melody.edits import Pick
from singline.core.song.document import NoteKind, Song
from singline.core.song.marks import Edge

_NUDGE_MS = 10
_WHOLE_SONG_MS = 0, 2**40


class Notes(QObject):
    def __init__(self, timeline: Timeline, messages: Messages) -> None:
        super().__init__(timeline)
        self.sounding = True
        self._timeline, self._messages = timeline, messages
        self._session, self._roll, self._player = timeline.session, timeline.roll, timeline.player
        self._drag: tuple[Gesture, NoteGrip, list[Pick]] | None = None
        self._raised = 0
        pointer = self.pointer = RollPointer(timeline)
        pointer.drag_began.connect(self._begin)
        pointer.raised.connect(lambda by: attempt(timeline, partial(self._raise, by)))
        pointer.slid.connect(lambda by, free: attempt(timeline, partial(self._slide, by, free)))
        pointer.drag_ended.connect(self._end)
        pointer.key_pressed.connect(self._sound)
        pointer.note_pressed.connect(self._announce)
        pointer.placed.connect(lambda pick, to: attempt(timeline, partial(self._place, pick, to)))
        self._session.opened.connect(self._end)

    def hertz(self, pitch: int) -> float:
        """In the recording's own tuning, so that a right note does not clash with it."""
        return float(hertz_of(pitch + (self._roll.finder.tuning if self._roll.finder else 0)))

    def everything(self) -> list[Pick]:
        return self._roll.between(*_WHOLE_SONG_MS)

    def step(self, step: int, *, unsure: bool = False) -> None:
        """To the next note or the one before, or to the next that has no pitch."""
        picks, selected = self.everything(), self._roll.selected
        if selected:
            at = picks.index(selected[-1 if step > 0 else 0]) + step
        else:
            at = sum(pick.note.start_ms < self._player.position_ms for pick in picks) - (step < 0)
        if unsure:
            found = [pick for pick in picks[at:] + picks[:at] if edits.is_unsure(pick.note)]
            if not found:
                raise LyricsError("No note is left whose pitch the model could not hear.")
            self._select(found[0])
        elif 0 <= at < len(picks):
            self._select(picks[at])

    def hear(self) -> None:
        self._sound(self._picks()[0].height)

    def transpose(self, semitones: int) -> None:
        self._edit("Change Pitch", partial(edits.transpose, picks=self._picks(), by=semitones))

    def mark(self, kind: NoteKind) -> None:
        self._edit("Change Note Kind", partial(edits.toggle_kind, picks=self._picks(), kind=kind))

    def nudge(self, edge: Edge, step: int) -> None:
        pick, grid = self._picks()[-edge], self._roll.grid
        was = (pick.note.start_ms, pick.note.end_ms)[edge]
        ms = grid.ms(grid.beat(was) + step) if grid else was + step * _NUDGE_MS
        self._session.edit("Nudge Note", lambda song: edits.move_edge(song, pick, edge, ms))
        self._announce(self._picks()[-edge], aloud=False)

    def split(self) -> None:
        pick, ms = self._picks()[0], self._player.position_ms
        if not pick.note.start_ms < ms < pick.note.end_ms:
            ms = (pick.note.start_ms + pick.note.end_ms) // 2
        self._session.edit("Split Note", lambda song: edits.split(song, pick, self._snapped(ms)))
        self._roll.select(pick.sung.part, pick.at + 1)

    def join(self) -> None:
        self._edit("Join Notes", partial(edits.join, pick=self._picks()[0]))

    def remove(self) -> None:
        self._edit("Remove Note", partial(edits.remove, picks=self._picks()))

    def abandon(self) -> None:
        if self._drag:
            self._drag[0].show(self._drag[0].base)
        self._end()

    def _picks(self) -> list[Pick]:
        if not self._roll.is_open:
            raise LyricsError("Open the piano roll first, from the Melody menu.")
        if picks := self._roll.selected:
            return picks
        raise LyricsError("The selection has no notes, because its words have no times yet.")

    def _edit(self, label: str, change: Callable[[Song], Song]) -> None:
        self._session.edit(label, change)
        for pick in self._roll.selected[:1]:
            self._announce(pick)

    def _select(self, pick: Pick) -> None:
        self._roll.select(pick.sung.part, pick.at)
        self._player.rest_at(pick.note.start_ms)
        self._announce(pick)

    def _announce(self, pick: Pick, *, aloud: bool = True) -> None:
        self._messages.say(describe_note(pick))
        self._timeline.setAccessibleDescription(describe_note(pick))
        if aloud and self.sounding and pick.note.scored_pitch is not None:
            self._sound(pick.height)

    def _sound(self, pitch: int) -> None:
        attempt(self._timeline, lambda: self._player.sound(self.hertz(pitch)))

    def _place(self, pick: Pick, pitch: int) -> None:
        self._roll.select(pick.sung.part, pick.at)
        self.transpose(pitch - pick.height)

    def _snapped(self, ms: int) -> int:
        grid = self._roll.grid
        return grid.ms(grid.beat(ms)) if grid else ms

    def _begin(self, grip: NoteGrip) -> None:
        self._drag = Gesture(self._session, "Move Note"), grip, self._roll.selected or [grip.pick]
        self._raised = 0

    def _raise(self, semitones: int) -> None:
        if self._drag and semitones != self._raised:
            gesture, grip, picks = self._drag
            self._raised = semitones
            gesture.show(
                edits.transpose(gesture.base, picks, semitones) if semitones else gesture.base
            )
            self._announce_dragged(grip, aloud=True)

    def _slide(self, by_ms: int, free: bool) -> None:
        if self._drag:
            gesture, grip, picks = self._drag
            note, edge = grip.pick.note, grip.edge
            was = note.end_ms if edge is Edge.END else note.start_ms
            ms = was + by_ms if free else self._snapped(was + by_ms)
            if edge is None:
                gesture.show(edits.slide(gesture.base, picks, ms - was))
            else:
                gesture.show(edits.move_edge(gesture.base, grip.pick, edge, ms))
            self._announce_dragged(grip, aloud=False)

    def _announce_dragged(self, grip: NoteGrip, *, aloud: bool) -> None:
        for pick in self._roll.selected:
            if (pick.sung.part, pick.at) == (grip.pick.sung.part, grip.pick.at):
                self._announce(pick, aloud=aloud)

    def _end(self) -> None:
        self._drag = None
        self.pointer.let_go()
