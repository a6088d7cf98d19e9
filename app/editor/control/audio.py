"""Keeping the song's recording loaded, and noticing when it has moved or changed."""

from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QObject, QTimer, Signal

from singline.app.editor.disk import MEDIA_FILTER, ask_file, modified
from singline.app.editor.jobs import Jobs, Slot
from singline.app.editor.messages import Messages
from singline.app.editor.player import Player
from singline.app.editor.session import Session
from singline.app.editor.timeline.view import View
from singline.core.audio.clip import Clip
from singline.core.audio.decode import fingerprint
from singline.core.audio.match import Stretch
from singline.core.audio.tape import Tape, read_tape
from singline.core.base.progress import Progress
from singline.core.song.document import Recording, Song
from singline.core.tasks.replace_audio import compare_mixes, remember_mix, replace_audio

_BANNER = "audio"
_WITHOUT_AUDIO_MS = 30_000  # of room after the last word


class Audio(QObject):
    grew = Signal()

    def __init__(
        self, session: Session, player: Player, view: View, jobs: Jobs, messages: Messages
    ) -> None:
        super().__init__()
        self._session, self._player, self._view = session, player, view
        self._jobs, self._messages = jobs, messages
        self._mix: Tape | None = None
        self._stem: Tape | None = None
        self._loaded: tuple[str, str, int | None] | None = None
        self._modified: int | None = None
        self._reading, self._replacing = Slot(jobs), Slot(jobs)
        self._growth = QTimer(self, interval=250)
        self._growth.timeout.connect(self._show_growth)
        session.opened.connect(self._replacing.cancel)
        session.changed.connect(self._follow_song)

    def choose(self, title: str) -> None:
        if path := ask_file(self._messages, title, self._session.place, MEDIA_FILTER):
            self.use(path)

    def use(self, path: Path) -> None:
        """The same recording is only relinked. Another has the song's times carried over to it."""
        work = partial(_examine, self._session.song, bool(self._session.blocks.timed), path)
        self._replacing.start("Opening the audio", work, self._use)

    def show_stem(self, stem: Tape | None) -> None:
        """Draw and play this in the mix's place, without stopping. None brings the mix back."""
        self._stem = stem
        self._player.tape = self._mix if stem is None else stem
        if passage := self._player.passage:
            self._player.carry_on(passage.speed)
        self.grew.emit()

    def check_file(self) -> None:
        """Read the file again if it was written while the window was in the background."""
        recording = self._session.song.recording
        if recording and modified(Path(recording.path)) != self._modified:
            self._load(recording)

    def _use(self, found: tuple[Song, list[Stretch] | None]) -> None:
        attached, stretches = found
        new = attached.recording
        assert new
        old = self._session.song.recording
        if old and old.fingerprint == new.fingerprint:
            moved = replace(old, path=new.path)
            self._session.edit("Relink Audio", lambda song: replace(song, recording=moved))
            self.check_file()
        elif stretches is None:
            self._session.edit("Open Audio", partial(_with_audio_of, attached))
        else:
            self._session.edit("Replace Audio", lambda song: replace_audio(song, new, stretches))
            self._messages.say("The audio is replaced. What differs is listed under Review.")

    def _follow_song(self) -> None:
        recording = self._session.song.recording
        wanted = (recording.path, recording.fingerprint, recording.track) if recording else None
        if wanted != self._loaded:
            self._loaded = wanted
            self._load(recording)
        self._set_duration()

    def _load(self, recording: Recording | None) -> None:
        self._reading.cancel()
        self._messages.withdraw(_BANNER)
        self._show(None)
        if recording is None:
            return
        self._modified = modified(Path(recording.path))

        def work(progress: Progress) -> bool:
            def show(tape: Tape) -> None:
                self._jobs.post(progress, self._show, tape)

            read_tape(Clip(Path(recording.path), recording.track), progress, show)
            return recording.fingerprint in ("", fingerprint(Path(recording.path)))

        def failed(message: str) -> None:
            self._messages.banner(
                _BANNER, message, {"Relink…": lambda: self.choose("Relink Audio")}
            )

        self._reading.start("Reading audio", work, partial(self._read, recording), failed)

    def _read(self, recording: Recording, unchanged: bool) -> None:
        self._show_growth()
        if unchanged and (tape := self._mix) is not None:
            self._reading.start("", partial(remember_mix, recording, tape))
        elif not unchanged:
            path = Path(recording.path)
            text = f"{path.name} has changed since this song was timed, so its times may be off."
            choices = {
                "Replace Audio": partial(self.use, path),
                "Find the Old File…": partial(self.choose, "Relink Audio"),
            }
            self._messages.banner(_BANNER, text, choices)

    def _show(self, tape: Tape | None) -> None:
        self._player.stop()
        self._mix = tape
        self._growth.start()
        self.show_stem(self._stem)

    def _show_growth(self) -> None:
        tape = self._mix
        if tape is None or tape.complete or not self._reading.job:
            self._growth.stop()
        self._set_duration()
        self.grew.emit()

    def _set_duration(self) -> None:
        recording, tape = self._session.song.recording, self._mix
        known = max(recording.duration_ms if recording else 0, tape.duration_ms if tape else 0)
        end_ms = self._session.blocks.end_ms
        self._view.duration_ms = max(known, end_ms) if known else end_ms + _WITHOUT_AUDIO_MS


def _examine(
    song: Song, timed: bool, path: Path, progress: Progress
) -> tuple[Song, list[Stretch] | None]:
    from singline.core.tasks.align import attach_audio

    attached, old = attach_audio(Song(), path), song.recording
    new = attached.recording
    if old and new and timed and old.fingerprint not in ("", new.fingerprint):
        return attached, compare_mixes(old, new, progress)
    return attached, None


def _with_audio_of(attached: Song, song: Song) -> Song:
    title, artist = song.title or attached.title, song.artist or attached.artist
    return replace(song, recording=attached.recording, title=title, artist=artist)
