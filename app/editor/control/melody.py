"""The melody's commands: finding the pitch, and opening and sounding the piano roll."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer

from singline.app.editor.control.notes import Notes
from singline.app.editor.errand import Errand
from singline.app.editor.model.wire import sound_of
from singline.app.editor.widgets import attempt
from singline.core.audio.tones import Tone
from singline.core.melody import edits
from singline.core.melody.curve import Curve
from singline.core.melody.finder import Finder
from singline.core.song.parts import Level, Part

if TYPE_CHECKING:
    from singline.app.editor.window import Window

_ADVICE = "Left and Right choose a note; Up and Down, or a drag, change its pitch; C splits it."


class Melody(QObject):
    notes: Notes

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window, self._session = window, window.session
        self._roll = window.desk.timeline.roll
        self._errand = Errand(window.session, window.jobs, sound_of)
        self._sound: object = None
        self._splitter = window.desk.splitters["down"]
        self._heights: list[int] = []  # before the roll took its room
        self.notes = Notes(window.desk.timeline, window.messages)
        self._retune = QTimer(self, singleShot=True, interval=50)
        self._retune.timeout.connect(self._hand_over_tones)
        window.session.opened.connect(self.close_roll)
        window.session.changed.connect(self._follow_song)
        window.modelling.aligned.connect(self._recall)

    def find(self, released: Sequence[Part] = ()) -> None:
        """Keep the model's notes in the song, and show them. `released` parts get its notes too."""
        from singline.core.tasks.melody import check_singable

        self._session.require_audio()
        check_singable(self._session.song)
        self._with_pitch(partial(self._store, released))

    def toggle_roll(self) -> None:
        if self._roll.is_open:
            self.close_roll()
            return
        self._open_roll()
        if self._session.song.recording and not self._errand.busy:
            self._with_pitch(lambda finder: None)

    def toggle_curve(self) -> None:
        self._roll.wants_curve = not self._roll.shows_curve
        self._show()
        if self._roll.wants_curve:
            self._with_pitch(lambda finder: None)

    def toggle_sound(self) -> None:
        self.notes.sounding = not self.notes.sounding
        self._show()

    def _with_pitch(self, then: Callable[[Finder], object]) -> None:
        from singline.core.tasks.melody import pitch_curve
        from singline.core.tasks.separate import vocals_downloads

        def done(curve: Curve) -> None:
            self._take(curve)
            attempt(self._window, partial(self._with_pitch, then))

        if self._roll.finder:
            then(self._roll.finder)
            return
        if self._window.messages.may_download(vocals_downloads(self._session.require_audio())):
            work = partial(self._window.model.run, partial(pitch_curve, self._session.song))
            self._errand.start("Finding the pitch", work, done)

    def _store(self, released: Sequence[Part], finder: Finder) -> None:
        from singline.core.tasks.melody import notes_summary, with_found_notes

        self._session.edit(
            "Find Notes", lambda song: with_found_notes(edits.release(song, released), finder)
        )
        self._open_roll()
        self._window.messages.say(f"{notes_summary(self._session.song)} {_ADVICE}")

    def _follow_song(self) -> None:
        song = self._session.song
        if (sound := sound_of(song)) != self._sound:
            self._sound, self._roll.finder = sound, None
            if self._roll.is_open or any(song.notes):
                self._recall()
        self._retune.start()

    def _recall(self) -> None:
        """Show the curve if it can be had at once, as when the model heard the pitch itself."""
        song, sound = self._session.song, self._sound

        def done(curve: Curve | None) -> None:
            if curve and sound == self._sound:
                self._take(curve)

        if song.recording:
            from singline.core.tasks.melody import cached_curve

            work = partial(self._window.model.run, partial(cached_curve, song))
            self._window.jobs.start("", work, done, failed=lambda message: None)

    def _take(self, curve: Curve) -> None:
        self._roll.finder = Finder(curve)
        self._show()

    def _open_roll(self) -> None:
        window = self._window
        if not self._roll.is_open:
            self._roll.is_open = True
            above, below = self._heights = self._splitter.sizes()
            taken = max(above - (above + below) // 5, 0)
            self._splitter.setSizes([above - taken, below + taken])
        if self._session.parts and self._session.focus.level is not Level.SYLLABLE:
            window.selecting.set_level(Level.SYLLABLE)
        window.desk.timeline.setFocus()
        window.messages.say(_ADVICE)
        self._show()

    def close_roll(self) -> None:
        if self._roll.is_open:
            self._roll.is_open = False
            self._splitter.setSizes(self._heights)
            self._show()

    def _show(self) -> None:
        self._roll.changed.emit()
        self._hand_over_tones()
        self._window.commands.refresh()

    def _hand_over_tones(self) -> None:
        notes = self.notes
        picks = notes.everything() if self._roll.is_open and notes.sounding else []
        self._window.player.tones = sorted(
            Tone(pick.note.start_ms, pick.note.end_ms, notes.hertz(pick.height))
            for pick in picks
            if pick.note.scored_pitch is not None
        )
