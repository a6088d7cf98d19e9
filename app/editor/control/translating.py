"""Filling the translation row. This alone sends the lyrics anywhere, and only from its dialog."""

from functools import partial

from singline.app.editor.errand import Errand
from singline.app.editor.jobs import Jobs
from singline.app.editor.messages import Messages
from singline.app.editor.model.process import ModelProcess
from singline.app.editor.preferences import Preferences
from singline.app.editor.session import Session
from singline.core.base.errors import LyricsError
from singline.core.base.wording import counted
from singline.core.song.document import Song
from singline.core.song.merge import merge_translations


class Translating:
    def __init__(
        self,
        session: Session,
        jobs: Jobs,
        messages: Messages,
        model: ModelProcess,
        preferences: Preferences,
    ) -> None:
        self.errand = Errand(session, jobs)
        self._session, self._messages = session, messages
        self._model, self._preferences = model, preferences

    def translate(self) -> None:
        from singline.app.editor.dialogs.translate import Translate

        song = self._session.song
        if not song.lines:
            raise LyricsError("There are no lyrics to translate yet.")
        self.errand.require_idle()
        dialog = Translate(self._messages.window(), song, self._preferences)
        if dialog.confirmed():
            work = partial(self._model.run, dialog.work)
            self.errand.start("Translating", work, partial(self._take, song))

    def _take(self, base: Song, result: Song) -> None:
        self._session.edit("Translate", partial(merge_translations, base, result))
        done = sum(bool(line.translation) for line in self._session.song.lines)
        lines = counted(len(self._session.song.lines), "line")
        self._messages.say(f"Translated: {done} of {lines}. The Word tab lets you correct each.")
