"""The open song: its history, its selection and its file. Every pane reads it from here."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from singline.app.editor.blocks import Blocks
from singline.core.base.errors import AudioError, LyricsError
from singline.core.song.document import Recording, Song, Span
from singline.core.song.history import History, Selection, Snapshot
from singline.core.song.merge import merge
from singline.core.song.parts import Level, Part, parts_between, parts_of, refind


class Session(QObject):
    opened = Signal()  # another song has taken this one's place; `changed` follows
    changed = Signal()
    selected = Signal()
    saved = Signal()
    settling = Signal()  # a pane that holds typing back must hand it in now

    def __init__(self) -> None:
        super().__init__()
        self.history = History(Snapshot(Song()))
        self.blocks = Blocks(self.song)
        self.selection: Selection | None = None
        self.parts: tuple[Part, ...] = ()
        self.project: Path | None = None  # where saving writes
        self.sources: list[Path] = []  # what was imported
        self.songs_opened = 0
        self._on_disk: Song | None = self.song

    @property
    def song(self) -> Song:
        return self.history.now.song

    @property
    def unsaved(self) -> bool:
        return self.song != self._on_disk

    @property
    def place(self) -> Path | None:
        """The file that this song's other files are named after."""
        recording = self.song.recording
        audio = [Path(recording.path)] if recording else []
        return next(iter(filter(None, [self.project, *audio, *self.sources])), None)

    @property
    def name(self) -> str:
        return self.song.title or (self.place.stem if self.place else "Untitled")

    @property
    def focus(self) -> Part:
        if self.selection is None:
            raise LyricsError("There are no lyrics to select yet.")
        return self.selection.focus

    @property
    def line_ids(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys([part.line_id for part in self.parts]))

    @property
    def span(self) -> Span | None:
        """Of the selection. A long one's ends are enough to tell."""
        return self.blocks.span(self.parts[:40] + self.parts[40:][-40:])

    def require_audio(self) -> Recording:
        if self.song.recording is None:
            raise AudioError("Open the song's audio first: drop it on the window, or use Open.")
        return self.song.recording

    def open(
        self, song: Song, project: Path | None, sources: list[Path], *, unsaved: bool = False
    ) -> None:
        self.history = History(Snapshot(song))
        self.songs_opened += 1
        self.project, self.sources = project, sources
        self._on_disk = None if unsaved else song
        self.selection, self.parts = None, ()
        self.blocks = Blocks(song)
        self.opened.emit()
        self._show(self.history, None)

    def mark_saved(self, path: Path) -> None:
        self.project, self._on_disk = path, self.song
        self.saved.emit()

    def edit(self, label: str, change: Callable[[Song], Song], run: object = None) -> None:
        self.settling.emit()
        step = Snapshot(change(self.song), label, self.selection, run)
        if (history := self.history.commit(step)) is not self.history:
            self._show(history, self.selection)

    def follow_up(self, run: object, base: Song, result: Song) -> None:
        """Take in what the model made of an edit, as part of that edit's step."""
        self.settling.emit()
        self._show(self.history.revise(run, lambda song: merge(base, result, song)), self.selection)

    def undo(self) -> None:
        self.settling.emit()
        self._show(self.history.undo(), self.history.now.selection or self.selection)

    def redo(self) -> None:
        self.settling.emit()
        history = self.history.redo()
        self._show(history, history.now.selection or self.selection)

    def select(self, focus: Part, anchor: Part | None = None) -> None:
        self._set_selection(Selection(anchor or focus, focus))
        self.selected.emit()

    def _show(self, history: History, selection: Selection | None) -> None:
        before, old_lines = self.selection, list(self.blocks.by_id)
        self.history = history
        self.blocks = Blocks(self.song, self.blocks)
        found = [part for each in selection or () if (part := refind(self.song, each))]
        if not found and (lines := self.song.lines):
            # The selected line is gone: take whichever now stands in its place.
            gone = selection and selection.focus.line_id
            row = old_lines.index(gone) if gone in old_lines else 0
            found = [next(parts_of([lines[min(row, len(lines) - 1)]], Level.WORD))]
        self._set_selection(Selection(found[0], found[-1]) if found else None)
        self.changed.emit()
        if self.selection != before:
            self.selected.emit()

    def _set_selection(self, selection: Selection | None) -> None:
        self.selection = selection
        self.parts = parts_between(self.song, *selection) if selection else ()


class Gesture:
    """Changes that are each made afresh from one starting point, and undone as one."""

    def __init__(self, session: Session, label: str) -> None:
        session.settling.emit()
        self.base = self._shown = session.song
        self._session = session
        self._label = label
        self._song_number = session.songs_opened

    def show(self, song: Song) -> None:
        if self._song_number == self._session.songs_opened:
            self._session.edit(self._label, lambda now: merge(self._shown, song, now), self)
        self._shown = song
