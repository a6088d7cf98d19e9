"""Timing a folder of songs, while the editor stays free."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog

from singline.app.editor.jobs import Job
from singline.app.editor.model.process import ModelProcess
from singline.core.base.progress import Progress
from singline.core.batch.items import Item, Options, Status, tally

if TYPE_CHECKING:
    from singline.app.editor.dialogs.queue import QueueView
    from singline.app.editor.window import Window
    from singline.core.models.listen import Download

T = TypeVar("T")
_TIMING = "Timing a folder"


class Queue(QObject):
    listed = Signal()
    item_changed = Signal(object)

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self.folder: Path | None = None
        self.options = Options()
        self.items: dict[Path, Item] = {}  # by their audio
        self.current: Item | None = None  # the song that is being timed
        self.trouble = ""
        self.view: QueueView | None = None
        self._window = window
        self._job: Job | None = None
        self._agreed: set[Download] = set()
        # Its own, so that the open song never waits for it, and stopping frees the encoder.
        self._process = ModelProcess()
        window.jobs.changed.connect(self._rest_if_idle)
        window.session.saved.connect(self._notice_save)

    @property
    def job(self) -> Job | None:
        return self._job if self._job in self._window.jobs.running else None

    @property
    def busy(self) -> bool:
        return self.job is not None and self.job.title == _TIMING

    def having(self, status: Status) -> list[Item]:
        return [item for item in self.items.values() if item.status is status]

    def show(self) -> None:
        if self.folder is None:
            self.choose()
        else:
            self._raise_view()

    def choose(self) -> None:
        parent, near = self.view or self._window, str(self.folder or "")
        if name := QFileDialog.getExistingDirectory(parent, "Time a Folder", near):
            self.open(Path(name))

    def open(self, folder: Path) -> None:
        question = "Another folder is being timed. Stop it?"
        if not self.busy or self._window.messages.ask(question, "Stop"):
            self.folder = folder
            self._raise_view()
            self.check()

    def check(self, options: Options | None = None) -> None:
        """List the folder's songs afresh."""
        from singline.core.batch.plan import plan

        assert self.folder
        self.stop()
        self.options, earlier, self.items = options or self.options, self.items, {}
        self.listed.emit()

        def done(items: list[Item]) -> None:
            self.items = {
                item.audio: _with_fetched(item, earlier.get(item.audio)) for item in items
            }
            self.listed.emit()

        work = partial(self._process.run, partial(plan, self.folder, self.options))
        self._run("Looking for songs", work, done)

    def look_up(self) -> None:
        from singline.core.batch.lookup import look_up

        missing = self.having(Status.NO_LYRICS)

        def work(progress: Progress) -> None:
            for item in look_up(missing, progress):
                self._window.jobs.post(progress, self._update, item)

        self._run("Looking up lyrics", work, lambda _: None)

    def start(self) -> None:
        work = partial(self._time, self.having(Status.WAITING), self.options)
        self._run(_TIMING, work, self._timed)

    def stop(self) -> None:
        if self.job:
            self._window.jobs.cancel(self.job)

    def edit(self, item: Item) -> None:
        if item.status is Status.HELD:
            paths = [item.project]
        else:
            lyrics = item.output if item.output.is_file() else item.lyrics
            paths = [item.audio, lyrics] if lyrics and lyrics.suffix != item.audio.suffix else []
        self._window.files.open(paths or [item.audio])
        self._window.activateWindow()
        key = self._window.commands.key_text("queue")
        self._window.messages.say(f"{key} brings the folder's list back.")

    def _time(self, items: list[Item], options: Options, progress: Progress) -> "list[Download]":
        """On the job's thread. Stops at a song that needs a model the user has not agreed to."""
        from singline.core.batch.spread import Failure, attempt_resident
        from singline.core.batch.timing import downloads_for, settle, time_item

        def run(work: Callable[[Options, Item, Progress], T], item: Item) -> T | Failure:
            task = partial(attempt_resident, partial(work, options, item))
            return self._process.run(task, progress)

        for item in items:
            self._window.jobs.post(progress, self._begin, item)
            downloads = run(downloads_for, item)
            if not isinstance(downloads, Failure) and not self._agreed.issuperset(downloads):
                return downloads
            ended = settle(options, item, run(time_item, item))
            self._window.jobs.post(progress, self._update, ended)
        return []

    def _timed(self, downloads: "list[Download]") -> None:
        if not self.having(Status.WAITING):  # a song that was saved meanwhile waits again
            self._window.messages.say(tally(self.items.values()))
        elif self._window.messages.may_download(downloads):
            self._agreed.update(downloads)
            self.start()

    def _run(self, title: str, work: Callable[[Progress], T], done: Callable[[T], object]) -> None:
        self.trouble, self.current = "", None
        self._job = self._window.jobs.start(title, work, done, self._failed)

    def _failed(self, message: str) -> None:
        # The song is set aside, since it may be what killed the model, and Start takes the rest.
        if self.current and self.items[self.current.audio].status is Status.WAITING:
            self._update(self.current.ending(Status.FAILED, message))
        self.trouble = message
        self._window.messages.say(message)
        self.listed.emit()

    def _begin(self, item: Item) -> None:
        self.current = item
        self.item_changed.emit(item)

    def _update(self, item: Item) -> None:
        self.items[item.audio] = item
        self.item_changed.emit(item)

    def _rest_if_idle(self) -> None:
        if self._job and not self.job:
            self._job = None
            self._process.close()
            if self.current and self.current.audio in self.items:
                self.item_changed.emit(self.items[self.current.audio])

    def _notice_save(self) -> None:
        project = self._window.session.project
        for item in self.items.values():
            if item.status.needs_a_look and project and item.project == project.resolve():
                self._update(item.ending(Status.WAITING)._replace(lyrics=item.project))

    def _raise_view(self) -> None:
        from singline.app.editor.dialogs.queue import QueueView

        self.view = self.view or QueueView(self._window, self)
        self.view.show()
        self.view.raise_()
        self.view.activateWindow()


def _with_fetched(item: Item, earlier: Item | None) -> Item:
    """LRCLIB is not asked twice for the same song."""
    if item.status is Status.NO_LYRICS and earlier and earlier.fetched:
        return item._replace(status=Status.WAITING, fetched=earlier.fetched)
    return item
