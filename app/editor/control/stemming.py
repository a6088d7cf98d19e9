"""The song's vocals and accompaniment: getting them, and showing and playing either."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog

from singline.app.editor.control.audio import Audio
from singline.app.editor.disk import MEDIA_FILTER, ask_file
from singline.app.editor.errand import Errand
from singline.app.editor.jobs import Jobs
from singline.app.editor.messages import Messages
from singline.app.editor.model.process import ModelProcess
from singline.app.editor.session import Session
from singline.core.audio.tape import Tape, read_tape
from singline.core.base.progress import Progress
from singline.core.song.document import Recording, Song
from singline.core.song.stems import StemKind, Stems


class Stemming(QObject):
    changed = Signal()

    def __init__(
        self, session: Session, audio: Audio, jobs: Jobs, messages: Messages, model: ModelProcess
    ) -> None:
        super().__init__()
        self.shown: StemKind | None = None  # None is the mix
        self.errand = Errand(session, jobs, _stems_of)
        self._session, self._audio, self._messages, self._model = session, audio, messages, model
        self._tapes: dict[StemKind, Tape] = {}
        self._taped: Recording | None = None
        session.changed.connect(self._follow_song)

    @property
    def hearing_vocals(self) -> bool:
        recording = self._session.song.recording
        return bool(recording and recording.stems.hear_vocals)

    def show(self, kind: StemKind | None) -> None:
        if kind is None or kind in self._tapes:
            self.shown = kind
            self._audio.show_stem(self._tapes[kind] if kind else None)
            self.changed.emit()
        else:
            self.with_stems([kind], partial(self._read, kind))

    def with_stems(self, kinds: list[StemKind], then: Callable[[], object]) -> None:
        """Go on once these can be had, offering to separate them if they cannot."""
        work = partial(_are_at_hand, self._session.require_audio(), kinds)
        self.errand.start(
            "Looking for the stems", work, lambda found: then() if found else self.separate(then)
        )

    def separate(self, then: Callable[[], object] | None = None) -> None:
        from singline.app.editor.dialogs.separate import Separate
        from singline.core.tasks.separate import separate

        recording = self._session.require_audio()
        self.errand.require_idle()
        dialog = Separate(self._messages.window(), recording.stems)
        if dialog.confirmed():
            work = partial(separate, Song(recording=recording), model=dialog.choice)
            done = partial(self._take, "Separate", then or partial(self.show, StemKind.VOCALS))
            self.errand.start("Separating", partial(self._model.run, work), done)

    def choose(self, kind: StemKind) -> None:
        from singline.core.tasks.own_stem import with_stem

        song, title = Song(recording=self._session.require_audio()), f"Open {kind.title()}"
        if path := ask_file(self._messages, title, self._session.place, MEDIA_FILTER):
            work = partial(self._model.run, partial(with_stem, song, kind, path))
            done = partial(self._take, title, partial(self.show, kind))
            self.errand.start("Matching the stem", work, done)

    def forget(self) -> None:
        self._session.require_audio()
        self._change("Forget Stems", lambda _: Stems())

    def toggle_hearing(self) -> None:
        def turn(on: bool) -> None:
            self._change("Choose What Is Heard", lambda stems: replace(stems, hear_vocals=on))
            self._messages.say(f"Align and Transcribe will hear the {'vocals' if on else 'mix'}.")

        if self.hearing_vocals:
            turn(False)
        else:
            self.with_stems([StemKind.VOCALS], partial(turn, True))

    def export(self) -> None:
        self.with_stems(list(StemKind), self._export)

    def _export(self) -> None:
        from singline.core.tasks.write_stems import stem_files, write_stems

        song, place = self._session.song, self._session.place
        near = str(place.parent) if place else ""
        if not (name := QFileDialog.getExistingDirectory(self._messages, "Export Stems", near)):
            return
        files = stem_files(self._session.require_audio(), Path(name), "wav").values()
        there = [path for path in files if path.exists()]
        if self._messages.may_replace(there):
            said = f"Exported {' and '.join(path.name for path in files)}."
            work = partial(write_stems, song, Path(name), force=bool(there))
            self.errand.start("Exporting the stems", work, lambda _: self._messages.say(said))

    def _read(self, kind: StemKind) -> None:
        def done(tape: Tape) -> None:
            self._tapes[kind] = tape
            self.show(kind)

        work = partial(_tape_of, self._session.require_audio(), kind)
        self.errand.start(f"Reading the {kind}", work, done)

    def _take(self, label: str, then: Callable[[], object], result: Song) -> None:
        assert result.recording
        found = result.recording.stems
        self._change(label, lambda stems: replace(found, hear_vocals=stems.hear_vocals))
        then()

    def _change(self, label: str, change: Callable[[Stems], Stems]) -> None:
        def edit(song: Song) -> Song:
            old = song.recording
            return replace(song, recording=old and replace(old, stems=change(old.stems)))

        self._session.edit(label, edit)

    def _follow_song(self) -> None:
        if (now := _stems_of(self._session.song)) != self._taped:
            self._taped, self._tapes = now, {}
            if self.shown:
                self.show(None)


def _stems_of(song: Song) -> Recording | None:
    """All that the stems' sound depends on."""
    old = song.recording
    return old and replace(old, stems=replace(old.stems, hear_vocals=False))


def _are_at_hand(recording: Recording, kinds: list[StemKind], progress: Progress) -> bool:
    from singline.core.tasks.separate import is_at_hand

    return all(is_at_hand(recording, kind) for kind in kinds)


def _tape_of(recording: Recording, kind: StemKind, progress: Progress) -> Tape:
    from singline.core.tasks.separate import ready_stem

    timed_part = ready_stem(recording, kind, progress)
    return read_tape(timed_part._replace(from_ms=timed_part.from_ms - recording.from_ms), progress)
