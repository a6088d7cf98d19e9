"""The strip along the bottom: the last message, and the job in hand with its progress."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QSizePolicy, QStatusBar

from singline.app.editor.jobs import Job, Jobs
from singline.app.editor.widgets import StepBar, button, holding, label, row

_SHOWN_MS = 8000


class Status(QStatusBar):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__(sizeGripEnabled=False)
        self._jobs = jobs
        self._hint = "", QPalette.ColorRole.PlaceholderText
        self.message = label()
        self.message.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.message.setIndent(8)
        self._step = label(muted=True)
        self._bar = StepBar()
        self._bar.setFixedWidth(160)
        self.cancel = button("Cancel", self._cancel_job)
        self.cancel.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.cancel.setStyleSheet("padding: 1px 10px")
        self._work = holding(row(self._step, self._bar, self.cancel, spacing=10))
        self._expiry = QTimer(self, singleShot=True, interval=_SHOWN_MS)
        self._expiry.timeout.connect(lambda: self._show(*self._hint))
        self.setFixedHeight(self.fontMetrics().height() + 14)
        self.addWidget(self.message, 1)
        self.addPermanentWidget(self._work)
        self._work.hide()
        jobs.changed.connect(self._show_job)

    def say(self, text: str) -> None:
        self._show(text, QPalette.ColorRole.WindowText)
        self._expiry.start()

    def hint(self, text: str, *, urgent: bool = False) -> None:
        """What to show whenever there is no news. An urgent hint displaces the news."""
        self._hint = text, QPalette.ColorRole.Link if urgent else QPalette.ColorRole.PlaceholderText
        if urgent or not self._expiry.isActive():
            self._show(*self._hint)

    def _cancel_job(self) -> None:
        if job := self._job():
            self._jobs.cancel(job)
            self.say(f"{job.title} was cancelled.")

    def _show(self, text: str, colour: QPalette.ColorRole) -> None:
        self.message.setText(text)
        self.message.setForegroundRole(colour)

    def _job(self) -> Job | None:
        return next((job for job in reversed(self._jobs.running) if job.title), None)

    def _show_job(self) -> None:
        job = self._job()
        self._work.setVisible(job is not None)
        if job:
            text, done, total, unit = job.step
            amount = f" · {done / 1e6:,.0f} of {total / 1e6:,.0f} MB" if unit == "bytes" else ""
            self._step.setText(text + amount)
            self._bar.show_step(job.step)
