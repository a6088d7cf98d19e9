"""A slow job for the open song, which ends when that song, or its sound, gives way to another."""

from collections.abc import Callable
from typing import TypeVar

from singline.app.editor.jobs import Jobs, Slot
from singline.app.editor.session import Session
from singline.core.base.errors import SinglineError
from singline.core.base.progress import Progress
from singline.core.song.document import Song

T = TypeVar("T")


class Errand:
    """Its jobs run one at a time. `subject` picks out of a song whatever they depend on."""

    def __init__(
        self, session: Session, jobs: Jobs, subject: Callable[[Song], object] = lambda song: None
    ) -> None:
        self._session, self._jobs, self._subject = session, jobs, subject
        self._slot = Slot(jobs)
        self._about: object = None
        session.opened.connect(self._slot.cancel)
        session.changed.connect(self._follow_song)

    @property
    def busy(self) -> bool:
        return self._slot.job is not None

    def require_idle(self) -> None:
        if job := self._slot.job:
            raise SinglineError(f"{job.title} is under way; wait for it, or cancel it.")

    def start(self, title: str, work: Callable[[Progress], T], done: Callable[[T], object]) -> None:
        self.require_idle()
        self._about = self._subject(self._session.song)
        self._slot.start(title, work, done)

    def _follow_song(self) -> None:
        if (job := self._slot.job) and self._subject(self._session.song) != self._about:
            self._jobs.noticed.emit(f"{job.title} was stopped, because the audio changed.")
            self._slot.cancel()
