"""Opening files. Nothing takes the open song's place until its unsaved work is settled."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFileDialog

from singline.app.editor.control.audio import Audio
from singline.app.editor.control.saving import Saving
from singline.app.editor.disk import ask_file, modified
from singline.app.editor.jobs import Jobs, Slot
from singline.app.editor.messages import Messages
from singline.app.editor.preferences import Preferences
from singline.app.editor.session import Session
from singline.core.audio.tags import is_media
from singline.core.base.errors import SinglineError
from singline.core.base.progress import Progress
from singline.core.base.wording import counted
from singline.core.batch.finding import MEDIA_SUFFIXES
from singline.core.song.document import Song
from singline.core.song.project import SUFFIX, open_project

if TYPE_CHECKING:
    from singline.core.tasks.load import Loaded

_PROBLEMS = "problems"


class Files:
    def __init__(
        self,
        session: Session,
        audio: Audio,
        saving: Saving,
        jobs: Jobs,
        messages: Messages,
        preferences: Preferences,
    ) -> None:
        self._session, self._audio, self._saving = session, audio, saving
        self._messages, self._preferences = messages, preferences
        self._opening = Slot(jobs)

    def new(self) -> None:
        if self._saving.may_close():
            self.show(Song())

    def choose(self) -> None:
        place = self._session.place or next(map(Path, self._preferences.recent), None)
        folder = str(place.parent) if place else ""
        names, _ = QFileDialog.getOpenFileNames(self._messages, "Open a Song or Lyrics", folder)
        self.open([Path(name) for name in names])

    def choose_lyrics(self) -> None:
        if path := ask_file(self._messages, "Import Lyrics", self._session.place, "All files (*)"):
            self._import_lyrics(path)

    def open(self, paths: Sequence[Path]) -> None:
        """A project, or audio, or lyrics, or one of each. What the open song lacks joins it."""
        media = [path for path in paths if _is_media(path)]
        others = [path for path in paths if path not in media]
        if len(media) > 1 or len(others) > 1:
            raise SinglineError("Open one song at a time: its audio, its lyrics, or both.")
        audio, lyrics = next(iter(media), None), next(iter(others), None)
        song = self._session.song
        if lyrics and lyrics.suffix.lower() == SUFFIX:
            self._open_project(lyrics, audio)
        elif audio and not lyrics and song.lines and self._awaits(audio):
            self._audio.use(audio)
        elif lyrics and not audio and song.recording and not song.lines:
            self._import_lyrics(lyrics)
        elif paths:
            self._open_song(audio, lyrics)

    def _awaits(self, audio: Path) -> bool:
        """Whether this is the open song's audio: it has none, or lost it, or had just found it."""
        if (recording := self._session.song.recording) is None:
            return True
        own = Path(recording.path)
        if modified(own) is None:
            return own.name == audio.name
        return own == audio.resolve() and bool(self._session.sources)

    def open_pair(self, file: Path, lyrics: Path) -> None:
        """As the command line names them: a project takes the lyrics as an edit."""
        if file.suffix.lower() == SUFFIX:
            self._open_project(file, None)
            self._import_lyrics(lyrics)
        elif _is_media(file) or _is_media(lyrics):
            self.open([file, lyrics])
        else:
            self._open_song(file, lyrics)

    def _open_song(self, audio: Path | None, lyrics: Path | None) -> None:
        if not self._saving.may_close():
            return
        settled = self._session.song

        def done(loaded: "Loaded") -> None:
            self._session.settling.emit()
            if self._session.song == settled or self._saving.may_close():
                self.show(loaded.song, sources=[lyrics] if lyrics else [])
                self._report(loaded, lyrics or audio)

        self._opening.start("Opening", partial(_gathered, audio, lyrics), done)

    def show(
        self,
        song: Song,
        project: Path | None = None,
        sources: Sequence[Path] = (),
        *,
        unsaved: bool = False,
    ) -> None:
        self._opening.cancel()
        self._messages.withdraw(_PROBLEMS)
        self._session.open(song, project, list(sources), unsaved=unsaved)
        if place := project or next(iter(sources), self._session.place):
            self._preferences.note_recent(place)

    def _open_project(self, path: Path, audio: Path | None) -> None:
        if self._saving.may_close():
            self.show(open_project(path), path.absolute())
            if audio:
                self._audio.use(audio)

    def _import_lyrics(self, path: Path) -> None:
        def done(loaded: "Loaded") -> None:
            from singline.app.editor.gathering import with_lyrics_of

            self._session.edit("Import Lyrics", partial(with_lyrics_of, loaded.song))
            self._session.sources.append(path)
            self._report(loaded, path)

        self._opening.start("Opening", partial(_loaded, path), done)

    def _report(self, loaded: "Loaded", path: Path | None) -> None:
        if problems := [str(problem) for problem in loaded.problems]:
            text = f"{path and path.name} had {counted(len(problems), 'problem')}; {problems[0]}"
            show = partial(self._messages.tell, text, problems)
            self._messages.banner(_PROBLEMS, text, {"Show All": show} if problems[1:] else {})


def _gathered(audio: Path | None, lyrics: Path | None, progress: Progress) -> "Loaded":
    from singline.app.editor.gathering import gather

    return gather(audio, lyrics)


def _loaded(path: Path, progress: Progress) -> "Loaded":
    from singline.core.tasks.load import load_song

    return load_song(path)


def _is_media(path: Path) -> bool:
    with suppress(OSError):
        return path.suffix.lower() in MEDIA_SUFFIXES or is_media(path)
    return False
