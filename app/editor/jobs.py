"""Slow work on other threads, with its progress and its result brought back to the window's."""

import time
from collections.abc import Callable
from contextlib import suppress
from threading import Event, Thread
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from singline.core.base.errors import Cancelled, SinglineError, sentence
from singline.core.base.progress import Progress, Step

T = TypeVar("T")
_REPORT_EVERY_S = 0.1


class Job:
    """One with no title is not shown."""

    def __init__(self, title: str, progress: Progress) -> None:
        self.title = title
        self.step = Step(title, 0, 0, "")
        self.progress = progress
        self.cancelled = False


class Jobs(QObject):
    changed = Signal()
    noticed = Signal(str)
    failed = Signal(str)
    _posted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.running: list[Job] = []
        self._threads: list[Thread] = []
        self._may_run = Event()
        self._may_run.set()
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def start(
        self,
        title: str,
        work: Callable[[Progress], T],
        done: Callable[[T], object] = lambda result: None,
        failed: Callable[[str], object] | None = None,
    ) -> Job:
        """Once a job is cancelled nothing more is heard of it, whatever its thread does."""
        reported = 0.0

        def report(step: Step) -> None:
            nonlocal reported
            job.step = step
            if title and time.monotonic() - reported > _REPORT_EVERY_S:
                reported = time.monotonic()
                self.post(job.progress, self.changed.emit)

        def run() -> None:
            self._may_run.wait()
            try:
                self.post(job.progress, self._finish, job, done, work(job.progress))
            except Cancelled:
                pass
            except Exception as error:
                self.post(
                    job.progress, self._finish, job, failed or self.failed.emit, sentence(error)
                )

        job = Job(
            title, Progress(report, lambda text: self.post(job.progress, self.noticed.emit, text))
        )
        self.running.append(job)
        thread = Thread(target=run, name=title, daemon=True)
        self._threads = [*filter(Thread.is_alive, self._threads), thread]
        thread.start()
        self.post(job.progress, self.changed.emit)
        return job

    def hold(self, ms: int) -> None:
        """Keep new jobs waiting for a moment, so that a first picture need not compete."""
        self._may_run.clear()
        QTimer.singleShot(ms, self._may_run.set)

    def post(self, progress: Progress, function: Callable[..., object], *arguments: Any) -> None:
        """From a job's thread: call a function on the window's, if the job still runs by then."""
        with suppress(RuntimeError):  # the window has gone
            self._posted.emit((progress, function, arguments))

    def cancel(self, *jobs: Job) -> None:
        for job in jobs:
            job.cancelled = True
            job.progress.cancel()
        self.running = [job for job in self.running if job not in jobs]
        self.changed.emit()

    def close(self) -> None:
        """Cancel everything, and give it a moment to clear up its drafts."""
        self.cancel(*self.running)
        deadline = time.monotonic() + 3
        for thread in self._threads:
            thread.join(max(deadline - time.monotonic(), 0))

    def _finish(self, job: Job, receiver: Callable[[T], object], result: T) -> None:
        self.running.remove(job)
        self.changed.emit()
        try:
            receiver(result)
        except SinglineError as error:
            self.failed.emit(str(error))

    def _call(self, posted: tuple[Progress, Callable[..., object], tuple[Any, ...]]) -> None:
        progress, function, arguments = posted
        if any(job.progress is progress for job in self.running):
            function(*arguments)


class Slot:
    """Room for one job: starting another cancels the one before."""

    def __init__(self, jobs: Jobs) -> None:
        self._jobs = jobs
        self._last: Job | None = None

    @property
    def job(self) -> Job | None:
        return self._last if self._last in self._jobs.running else None

    def start(
        self,
        title: str,
        work: Callable[[Progress], T],
        done: Callable[[T], object] = lambda result: None,
        failed: Callable[[str], object] | None = None,
    ) -> None:
        self.cancel()
        self._last = self._jobs.start(title, work, done, failed)

    def cancel(self) -> None:
        if job := self.job:
            self._jobs.cancel(job)
