"""Videos being made, one at a time. Each has its own copy of its song, so editing goes on."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl, Signal
from PySide6.QtGui import QDesktopServices

from singline.app.editor.jobs import Job, Jobs
from singline.app.editor.panes.entries import Entry, EntryList
from singline.core.base.progress import Progress


@dataclass(eq=False)
class Render:
    path: Path
    work: Callable[[Progress], tuple[str, ...]]
    job: Job | None = None
    outcome: str = ""  # empty while it waits or runs
    remarks: str = ""


class Renders(EntryList):
    finished = Signal(str)

    def __init__(self, jobs: Jobs) -> None:
        super().__init__("Renders", "File ▸ Render Video makes a video while you go on editing.")
        self.renders: list[Render] = []
        self._jobs = jobs
        jobs.changed.connect(self._advance)

    @property
    def unfinished(self) -> list[Render]:
        return [render for render in self.renders if not render.outcome]

    def add(self, path: Path, work: Callable[[Progress], tuple[str, ...]]) -> None:
        self.renders.append(Render(path, work))
        self._advance()

    def clear_queue(self) -> None:
        self.renders = []

    def _advance(self) -> None:
        if not self.renders:
            return
        for render in self.unfinished:
            if render.job and render.job.cancelled:
                render.outcome = "Cancelled"
        first = next(iter(self.unfinished), None)
        if first and first.job is None:
            done, failed = partial(self._done, first), partial(self._end, first, "Failed")
            first.job = self._jobs.start(f"Rendering {first.path.name}", first.work, done, failed)
        self.show_entries([self._entry(render) for render in self.renders])

    def _entry(self, render: Render) -> Entry:
        text = f"{render.path.name}\n{render.remarks}".strip()
        if render.outcome == "Done":
            folder = QUrl.fromLocalFile(str(render.path.parent))
            return Entry(
                "Done", text, {"Show in folder": partial(QDesktopServices.openUrl, folder)}
            )
        if render.outcome:
            return Entry(render.outcome, text, {}, urgent=render.outcome == "Failed")
        if render.job is None:
            return Entry("Waiting", text, {"Cancel": partial(self._end, render, "Cancelled", "")})
        step = render.job.step
        done = step.done / step.total if step.total else 0
        cancel = partial(self._jobs.cancel, render.job)
        return Entry(f"Rendering · {done:.0%}", text, {"Cancel": cancel}, done=done)

    def _done(self, render: Render, remarks: tuple[str, ...]) -> None:
        self._end(render, "Done", " ".join(remarks))

    def _end(self, render: Render, outcome: str, remarks: str) -> None:
        render.outcome, render.remarks = outcome, remarks
        self.finished.emit(f"{render.path.name}: {outcome.lower()}. {remarks}")
        self._advance()
