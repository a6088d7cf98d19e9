"""A slow job for the open song, which ends when that song, or its sound, gives way to another."""

from collections.abc import Callable
from typing import TypeVar

from singline.app.editor.jobs import Job, Jobs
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
        self._job: Job | None = None
        self._about: object = None
        session.opened.connect(self._cancel)
        session.changed.connect(self._follow_song)

    @property
    def busy(self) -> bool:
        return self._job in self._jobs.running

    def require_idle(self) -> None:
        if self._job and self.busy:
            raise SinglineError(f"{self._job.title} is under way; wait for it, or cancel it.")

    def start(self, title: str, work: Callable[[Progress], T], done: Callable[[T], object]) -> None:
        self.require_idle()
        self._about = self._subject(self._session.song)
        self._job = self._jobs.start(title, work, done)

    def _follow_song(self) -> None:
        if self._job and self.busy and self._subject(self._session.song) != self._about:
            self._jobs.noticed.emit(f"{self._job.title} was stopped, because the audio changed.")
            self._cancel()

    def _cancel(self) -> None:
        if self._job and self.busy:
            self._jobs.cancel(self._job)
