"""Asking the model to time the song, and to mend it after each edit."""

from collections.abc import Callable, Sequence
from enum import Enum
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from singline.app.editor.jobs import Job, Jobs
from singline.app.editor.messages import Messages
from singline.app.editor.model.process import ModelProcess
from singline.app.editor.model.wire import Evidence, sound_of
from singline.app.editor.session import Session
from singline.core.base.errors import LyricsError, SinglineError
from singline.core.models.catalog import AUTO
from singline.core.song.document import Recording, Song
from singline.core.song.holding import held, released
from singline.core.song.merge import merge

if TYPE_CHECKING:
    from singline.core.models.fetching.prepare import Download

_LOADING = "Loading what the model heard"


class Depth(Enum):
    """How much the model may change when it mends some lines."""

    FILL = "only what is untimed"
    RESOLVE = "every unpinned time"
    ALIGN = "that, and which lines are sung, and the findings"


class Modelling(QObject):
    evidence_changed = Signal(object)
    began = Signal()
    aligned = Signal()

    def __init__(self, session: Session, jobs: Jobs, messages: Messages, model: ModelProcess):
        super().__init__()
        self.evidence: Evidence | None = None
        self.choice = AUTO
        self._session, self._jobs, self._messages, self._model = session, jobs, messages, model
        self._recording: Recording | None = None
        self._own: list[Job] = []
        self._aligning: Job | None = None
        session.opened.connect(self._forget)
        session.changed.connect(self._watch_recording)

    @property
    def busy(self) -> bool:
        return self._aligning in self._jobs.running

    def align(self) -> None:
        """Listen if need be, then time every line."""
        self.listen(lambda: self._align(None))

    def realign_selection(self) -> None:
        self.realign(self._session.line_ids)

    def realign_onwards(self) -> None:
        ids = [line.id for line in self._session.song.lines]
        self.realign(ids[ids.index(self._session.focus.line_id) :])

    def realign(self, line_ids: Sequence[int]) -> None:
        if self.evidence:
            self._align(line_ids)
        else:
            self.listen(lambda: self._align(line_ids))

    def resolve(self, song: Song, line_ids: Sequence[int], done: Callable[[Song], object]) -> None:
        """Re-solve some lines, quickly. With no hearing, or on failure, they stay as they are."""
        if not self.evidence or not line_ids:
            done(song)
            return

        def failed(message: str) -> None:
            self._messages.say(message)
            done(song)

        work = partial(self._model.resolve, song, line_ids)
        self._keep(self._jobs.start("", work, done, failed))

    def mend(self, run: object, line_ids: Sequence[int], depth: Depth) -> None:
        """Time these lines as part of the edit that `run` names."""
        if not self.evidence or not line_ids:
            return
        song = self._session.song
        done = partial(self._session.follow_up, run, song)
        if depth is Depth.FILL:
            self.resolve(
                held(song, line_ids), line_ids, lambda r: done(released(r, song, line_ids))
            )
        elif depth is Depth.RESOLVE:
            self.resolve(song, line_ids, done)
        else:
            work = partial(self._model.align, song, line_ids)
            self._keep(self._jobs.start("Aligning", work, done, self._messages.say))

    def recall(self) -> None:
        """Take up what the song's model heard of it, if that is in the cache."""
        song = self._session.song
        self._drop_hearing()
        if song.recording:
            title = _LOADING if song.model else ""
            work = partial(self._model.recall, song)
            self._keep(self._jobs.start(title, work, self._recalled, self._messages.say))

    def cancel(self) -> None:
        if self._aligning and self.busy:
            self._jobs.cancel(self._aligning)
            self._messages.say("Aligning was cancelled.")

    def listen(self, then: Callable[[], object]) -> None:
        """Have the model hear the recording, asking before any download."""
        song, choice = self._session.song, self.choice
        self._session.require_audio()
        if not song.lines:
            raise SinglineError("There are no lyrics to time: paste, type or transcribe them.")
        if self.busy:
            raise LyricsError("The model is at work already.")

        def heard(evidence: Evidence) -> None:
            self._show(evidence)
            then()

        def confirm(downloads: "list[Download]") -> None:
            if self._messages.may_download(downloads):
                work = partial(self._model.listen, song, choice)
                self._aligning = self._keep(self._jobs.start("Listening", work, heard))

        self.began.emit()
        check = partial(self._model.downloads, song, choice)
        self._aligning = self._keep(self._jobs.start("Starting the model", check, confirm))

    def _align(self, line_ids: Sequence[int] | None) -> None:
        self._session.settling.emit()
        song = self._session.song  # as it is now, for listening may have taken minutes

        def done(result: Song) -> None:
            session, run = self._session, object()
            session.edit("Align", lambda now: merge(song, result, now), run)
            # Where the result crossed an edit made meanwhile, the merge left words untimed.
            timed = {word.id for word in result.words if word.start}
            crossed = [
                line.id
                for line in session.song.lines
                if any(word.id in timed and not word.start for word in line.words)
            ]
            self.mend(run, crossed, Depth.FILL)
            self._warm()
            self.aligned.emit()

        work = partial(self._model.align, song, line_ids)
        self._aligning = self._keep(self._jobs.start("Aligning", work, done))

    def _forget(self) -> None:
        self.choice, self._recording = AUTO, None
        self._drop_hearing()

    def _drop_hearing(self) -> None:
        self._jobs.cancel(*self._own)
        self._show(None)

    def _watch_recording(self) -> None:
        if (sound := sound_of(self._session.song)) != self._recording:
            self._recording = sound
            self.recall()

    def _recalled(self, evidence: Evidence | None) -> None:
        if evidence and not self.evidence:
            self._show(evidence)
            self._warm()

    def _warm(self) -> None:
        song = self._session.song
        if self._session.blocks.timed:
            warm = partial(self._model.warm, song)
            self._keep(self._jobs.start(_LOADING, warm, failed=self._messages.say))

    def _show(self, evidence: Evidence | None) -> None:
        self.evidence = evidence
        self.evidence_changed.emit(evidence)

    def _keep(self, job: Job) -> Job:
        self._own = [*[other for other in self._own if other in self._jobs.running], job]
        return job
