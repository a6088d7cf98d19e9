"""Taking typed lyrics into the song, without ever making a keystroke wait."""

import time
from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QObject, QTimer, Signal

from singline.app.editor.control.modelling import Depth, Modelling
from singline.app.editor.jobs import Job, Jobs
from singline.app.editor.session import Session
from singline.core.base.progress import Progress
from singline.core.song.document import Line, Song
from singline.core.song.parts import changed_lines

_PAUSE_MS = 250  # in typing, after which the text goes into the song
_NEW_STEP_S = 2.0


class Typing(QObject):
    taken = Signal()

    def __init__(self, session: Session, modelling: Modelling, jobs: Jobs) -> None:
        super().__init__()
        self.taking = False  # the song is changing to what the pane shows already
        self._session, self._modelling, self._jobs = session, modelling, jobs
        self._text: Callable[[], str] | None = None
        self._run: object = object()
        self._run_began_with = session.song
        self._last_taken = 0.0
        self._filling: set[Job] = set()
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._read_aside)
        session.settling.connect(self._read_now)

    @property
    def pending(self) -> bool:
        return self._text is not None

    def note(self, text: Callable[[], str]) -> None:
        """The text has changed. It is asked for when typing pauses, or when the song is needed."""
        self._text = text
        self._pause.start()
        # Their results would force a reading between two keys. The next reading asks again.
        if self._filling and self._session.history.now.run is self._run:
            self._jobs.cancel(*self._filling)
            self._filling = set()

    def _read_aside(self) -> None:
        if self._text:
            text, before = self._text(), self._session.song

            def done(song: Song) -> None:
                if self._text and self._text() == text:
                    if self._session.song is before:
                        self._take(song)
                    else:
                        self._read_aside()

            self._jobs.start("", partial(_retyped, self._base(), text), done)

    def _read_now(self) -> None:
        if self._text:
            self._take(_retyped(self._base(), self._text(), Progress()))

    def _base(self) -> Song:
        """The song before this spell of typing, so that words cut and put back keep their times."""
        session = self._session
        if session.history.now.run is not self._run or not session.blocks.timed:
            self._run_began_with = session.song
        return replace(self._run_began_with, next_id=session.song.next_id)

    def _take(self, song: Song) -> None:
        session = self._session
        same_spell = session.history.now.run is self._run
        if not same_spell or time.monotonic() - self._last_taken > _NEW_STEP_S:
            self._run = object()
        self._text, self._last_taken, self.taking = None, time.monotonic(), True
        session.edit("Typing", lambda _: song, self._run)
        self.taking = False
        self.taken.emit()
        if session.blocks.timed:
            changed = changed_lines(self._run_began_with, song)
            lines = [session.blocks.by_id[line_id].line for line_id in changed]
            running = set(self._jobs.running)
            self._modelling.mend(self._run, [n.id for n in lines if _lacks_times(n)], Depth.FILL)
            self._filling = set(self._jobs.running) - running


def _retyped(song: Song, text: str, progress: Progress) -> Song:
    from singline.core.text.retype import retype

    return retype(song, text)


def _lacks_times(line: Line) -> bool:
    """A line that was timed only as a whole stays so."""
    starts = [word.start for word in line.words]
    return not all(starts) and (any(starts) or line.start is None)
