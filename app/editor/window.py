"""The main window: it makes the parts, and closes them."""

from pathlib import Path
from typing import Literal

from PySide6.QtCore import QEvent
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from singline.app.editor.commands import Commands
from singline.app.editor.control.asking import Asking
from singline.app.editor.control.audio import Audio
from singline.app.editor.control.dragging import Dragging
from singline.app.editor.control.editing import Editing
from singline.app.editor.control.exporting import Exporting
from singline.app.editor.control.files import Files
from singline.app.editor.control.listening import Listening
from singline.app.editor.control.melody import Melody
from singline.app.editor.control.modelling import Modelling
from singline.app.editor.control.queue import Queue
from singline.app.editor.control.recovering import Recovering
from singline.app.editor.control.reviewing import Reviewing
from singline.app.editor.control.saving import Saving
from singline.app.editor.control.selecting import Selecting
from singline.app.editor.control.stemming import Stemming
from singline.app.editor.control.tapping import Tapping
from singline.app.editor.control.transcribing import Transcribing
from singline.app.editor.control.translating import Translating
from singline.app.editor.control.typing import Typing
from singline.app.editor.desk import Desk
from singline.app.editor.dropping import Dropping
from singline.app.editor.jobs import Jobs
from singline.app.editor.messages import Messages
from singline.app.editor.model.process import ModelProcess
from singline.app.editor.panes.status import Status
from singline.app.editor.panes.welcome import Welcome
from singline.app.editor.placement import placement_of, restore_placement
from singline.app.editor.player import Player
from singline.app.editor.preferences import Preferences
from singline.app.editor.recovery import Recovery
from singline.app.editor.session import Session
from singline.app.editor.theme import apply_theme
from singline.app.editor.timeline.pointer import Timeline
from singline.app.editor.timeline.view import View
from singline.app.editor.toolbar import Toolbar
from singline.app.editor.widgets import Refusal, column, holding
from singline.app.editor.wiring import Wiring
from singline.core.base.errors import LyricsError


class Window(QMainWindow):
    # What the action table's commands and the wiring reach for.
    model: ModelProcess
    view: View
    recovery: Recovery
    status: Status
    preferences: Preferences
    session: Session
    player: Player
    jobs: Jobs
    messages: Messages
    desk: Desk
    commands: Commands
    files: Files
    saving: Saving
    audio: Audio
    asking: Asking
    exporting: Exporting
    modelling: Modelling
    selecting: Selecting
    listening: Listening
    editing: Editing
    dragging: Dragging
    tapping: Tapping
    reviewing: Reviewing
    stemming: Stemming
    transcribing: Transcribing
    translating: Translating
    melody: Melody
    queue: Queue

    def __init__(self, model: ModelProcess) -> None:
        super().__init__()
        self.model = model
        preferences = self.preferences = Preferences.load()
        apply_theme(preferences.theme)
        session, jobs, view = self.session, self.jobs, self.view = Session(), Jobs(), View()
        messages, player = self.messages, self.player = Messages(), Player(preferences)
        self.recovery = Recovery(session)
        self.audio = Audio(session, player, view, jobs, messages)
        saving = self.saving = Saving(session, messages, preferences)
        self.files = Files(session, self.audio, saving, jobs, messages, preferences)
        self.recovering = Recovering(self.recovery, self.files, saving, messages)
        modelling = self.modelling = Modelling(session, jobs, messages, model)
        listening = self.listening = Listening(session, player, view)
        self.selecting = Selecting(session, player, view)
        self.editing = Editing(session, modelling, messages)
        self.dragging = Dragging(session, modelling)
        self.tapping = Tapping(session, player, listening, modelling)
        self.reviewing = Reviewing(session, self.editing, modelling, listening, view, messages)
        self.stemming = Stemming(session, self.audio, jobs, messages, model)
        self.transcribing = Transcribing(session, modelling, jobs, messages, model)
        self.translating = Translating(session, jobs, messages, model, preferences)

        timeline = Timeline(session, player, view, preferences)
        typing = Typing(session, modelling, jobs)
        self.desk = Desk(timeline, self.editing, typing, self.reviewing, jobs, messages)
        self.asking, self.exporting = Asking(self), Exporting(self)
        self.melody, self.queue = Melody(self), Queue(self)
        # With no parent, the collector could destroy them and their timers on any job's thread.
        controls = (self.audio, modelling, listening, self.dragging, self.tapping, typing)
        for part in (session, jobs, view, player, self.recovery, self.stemming, *controls):
            part.setParent(self)
        self.welcome = Welcome(self.files.choose, self.files.new, self.queue.choose, self.open)
        self.welcome.show_recent([Path(name) for name in preferences.recent])
        self._pages = QStackedWidget()
        self._pages.addWidget(self.welcome)
        self._pages.addWidget(self.desk)
        page = column(messages, self._pages, spacing=0)
        page.setStretch(1, 1)
        self.setCentralWidget(holding(page))
        self.commands = Commands(self)
        self.toolbar = Toolbar(self.commands, player, listening, self.stemming)
        self.addToolBar(self.toolbar)
        self.toolbar.hide()
        self.status = Status(jobs)
        self.setStatusBar(self.status)
        Dropping(self, self.open, self.desk.lyrics.viewport())
        Wiring(self)
        restore_placement(self, self.desk.splitters, preferences.layout)
        self.welcome.start.setFocus()

    @property
    def at_work(self) -> bool:
        """Past the first screen."""
        return self._pages.currentWidget() is self.desk

    def show_desk(self) -> None:
        self._pages.setCurrentWidget(self.desk)
        self.toolbar.show()

    def open(self, *paths: Path) -> None:
        """A song's files, or a folder of songs."""
        if len(paths) == 1 and paths[0].is_dir():
            self.queue.open(paths[0])
        else:
            self.files.open(paths)

    def stop(self) -> None:
        """Leave whatever is going on, the most recent first."""
        if self.desk.preview.isWindow():
            self.desk.toggle_full_screen()
        elif self.desk.timeline.roll.held:
            self.melody.notes.abandon()
        elif self.desk.timeline.held:
            self.dragging.abandon()
        elif self.player.passage:
            self.player.stop()
        else:
            self.modelling.cancel()

    def toggle(self, name: Literal["follow", "waveform", "spectrogram"]) -> None:
        setattr(self.preferences, name, not getattr(self.preferences, name))
        self.desk.timeline.redraw()

    def set_theme(self, name: Literal["system", "light", "dark"]) -> None:
        self.preferences.theme = name
        apply_theme(name)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, Refusal):
            # An edit that does not apply needs only a word; a file or a model needs a dialog.
            mild = isinstance(event.error, LyricsError)
            (self.messages.say if mild else self.messages.tell)(str(event.error))
        elif event.type() == QEvent.Type.WindowActivate:
            self.audio.check_file()
            self.saving.check_file(self.open)
        return super().event(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.saving.may_close() or not self._may_stop_work():
            event.ignore()
            return
        if self.desk.preview.isWindow():
            self.desk.toggle_full_screen()
        self.player.stop()
        self.melody.close_roll()  # or the room that it took would be remembered
        self.preferences.layout |= placement_of(self, self.desk.splitters if self.at_work else {})
        self.preferences.save()
        self.desk.renders.clear_queue()
        self.jobs.close()
        self.recovery.close()

    def _may_stop_work(self) -> bool:
        unfinished = {
            "The song is still being exported.": self.exporting.busy,
            "A video is still being rendered.": self.desk.renders.unfinished,
            "The song is still being transcribed.": self.transcribing.errand.busy,
            "The stems are still being worked on.": self.stemming.errand.busy,
            "A folder of songs is still being timed.": self.queue.busy,
        }
        work = next((text for text, busy in unfinished.items() if busy), None)
        return not work or bool(self.messages.ask(f"{work} Stop it, and quit?", "Quit"))
