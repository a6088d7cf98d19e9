"""How the news of each of the window's parts reaches the others."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication

from singline.app.editor.theme import apply_theme

if TYPE_CHECKING:
    from singline.app.editor.window import Window

_HINTS = {
    "play": "plays",
    "play-selection": "plays the selection",
    "doubtful": "next doubt",
    "accept-on": "accepts",
    "tap": "taps",
    "palette": "finds any command",
}


class Wiring(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window = window
        session, timeline, messages = window.session, window.desk.timeline, window.messages
        for signal in (messages.said, window.player.troubled, window.desk.renders.finished):
            signal.connect(window.status.say)
        window.jobs.noticed.connect(lambda text: messages.banner("notice", text))
        window.jobs.failed.connect(messages.tell)
        window.recovery.failed.connect(messages.say)
        session.opened.connect(self._begin_song)
        session.selected.connect(self._show_selection)
        for signal in (session.changed, session.saved, window.stemming.changed):
            signal.connect(self._show_state)
        window.player.moved.connect(self._follow_playback)
        window.audio.grew.connect(timeline.redraw)
        window.audio.grew.connect(window.desk.overview.redraw)
        window.modelling.evidence_changed.connect(timeline.show_evidence)
        window.modelling.began.connect(timeline.setFocus)
        window.modelling.aligned.connect(self._show_aligned)
        window.dragging.gave_way.connect(timeline.show_moved)
        window.tapping.prompted.connect(self._prompt_tap)
        timeline.drag_began.connect(window.dragging.begin)
        timeline.dragged.connect(window.dragging.drag)
        timeline.drag_ended.connect(window.dragging.end)
        timeline.drag_ended.connect(window.selecting.rest_cursor)
        timeline.sought.connect(window.listening.seek)
        window.desk.transcribe.clicked.connect(window.commands.actions["transcribe"].trigger)
        timeline.activated.connect(window.commands.actions["play-selection"].trigger)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system_theme)
        self._show_state()

    def _begin_song(self) -> None:
        window = self._window
        window.player.stop()
        window.player.rest_at(0)
        window.view.reset()
        window.messages.withdraw("notice")
        window.show_desk()
        self._prompt_tap("")
        (window.desk.timeline if window.session.song.lines else window.desk.lyrics).setFocus()

    def _show_state(self) -> None:
        window = self._window
        mark = "• " if window.session.unsaved else ""
        name = window.session.name.replace("[*]", "[*][*]")  # or Qt takes it for a placeholder
        window.setWindowTitle(f"{mark}{name} — Singline" if window.at_work else "Singline")
        window.commands.refresh()

    def _show_selection(self) -> None:
        window = self._window
        if not window.desk.timeline.held and not window.tapping.active:
            window.selecting.reveal()
        window.selecting.rest_cursor()
        window.desk.timeline.announce_selection()

    def _show_aligned(self) -> None:
        self._show_selection()
        self._window.reviewing.announce()

    def _follow_playback(self) -> None:
        window = self._window
        passage, ms = window.player.passage, window.player.position_ms
        if passage and window.preferences.follow and not window.desk.timeline.held:
            window.view.reveal(ms, ms)

    def _prompt_tap(self, coming: str) -> None:
        window = self._window
        key = window.commands.key_text
        if coming:
            advice = f"{key('tap-end')} marks a pause, {key('tap-back')} goes back"
            window.status.hint(f"Press {key('tap')} as you hear {coming}.   {advice}.", urgent=True)
            window.desk.timeline.setFocus()
        else:
            window.status.hint("     ".join(f"{key(name)} {does}" for name, does in _HINTS.items()))
        window.commands.refresh()

    def _follow_system_theme(self) -> None:
        apply_theme(self._window.preferences.theme)
