"""Lyrics from the audio alone. They take the place of the user's own only when asked to."""

from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from singline.app.editor.control.modelling import Modelling
from singline.app.editor.errand import Errand
from singline.app.editor.jobs import Jobs
from singline.app.editor.messages import Messages
from singline.app.editor.model.process import ModelProcess
from singline.app.editor.model.wire import sound_of
from singline.app.editor.session import Session
from singline.core.base.errors import SinglineError
from singline.core.base.wording import counted
from singline.core.models.catalog import AUTO
from singline.core.song.document import Song

if TYPE_CHECKING:
    from singline.core.models.fetching.prepare import Download

_BANNER = "transcript"


class Transcribing:
    def __init__(
        self,
        session: Session,
        modelling: Modelling,
        jobs: Jobs,
        messages: Messages,
        model: ModelProcess,
    ) -> None:
        self.errand = Errand(session, jobs, sound_of)
        self._session, self._modelling = session, modelling
        self._messages, self._model = messages, model
        self._choice = AUTO
        session.opened.connect(lambda: messages.withdraw(_BANNER))

    def transcribe(self) -> None:
        from singline.app.editor.dialogs.transcribe import Transcribe
        from singline.core.tasks.transcribe import pending_downloads, transcribe_song

        self._session.require_audio()
        self.errand.require_idle()
        dialog = Transcribe(self._messages.window(), self._choice, self._session.song.language)
        if not dialog.confirmed():
            return
        choice = self._choice = dialog.choice
        song = replace(self._session.song, language=dialog.language)

        def confirm(downloads: "list[Download]") -> None:
            if self._messages.may_download(downloads):
                work = partial(self._model.run, partial(transcribe_song, song, model=choice))
                self.errand.start("Transcribing", work, self._offer)

        check = partial(self._model.ask, partial(pending_downloads, song, choice))
        self.errand.start("Starting the model", check, confirm)

    def _offer(self, transcript: Song) -> None:
        """In a banner, since a dialog could catch the Enter of someone who is typing."""
        self._session.settling.emit()
        if self._session.song.sheet.strip():
            lines = counted(len(transcript.lines), "line")
            text = f"The transcript is ready, with {lines}. Your lyrics are as they were."
            self._messages.banner(_BANNER, text, {"Compare…": partial(self._compare, transcript)})
        else:
            self._take(transcript)

    def _compare(self, transcript: Song) -> None:
        from singline.app.editor.dialogs.transcribe import Comparison

        self._session.settling.emit()
        if Comparison(self._messages.window(), self._session.song, transcript).confirmed():
            self._take(transcript)

    def _take(self, transcript: Song) -> None:
        self._messages.withdraw(_BANNER)
        if sound_of(self._session.song) != sound_of(transcript):
            raise SinglineError("The audio has changed since it was transcribed; transcribe again.")
        self._session.edit("Transcribe", partial(_with_transcript, transcript))
        self._modelling.recall()
        doubtful = sum(each.doubtful for each in self._session.blocks.timed)
        self._messages.say(
            f"Transcribed. {counted(doubtful, 'line')} to check: N goes to the next."
        )


def _with_transcript(transcript: Song, song: Song) -> Song:
    return replace(
        song,
        rows=transcript.rows,
        next_id=max(song.next_id, transcript.next_id),
        language=transcript.language,
        model=transcript.model,
        findings=transcript.findings,
    )
