"""The action table made into Qt's actions and menus, with the user's own keys."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from singline.app.editor.actions import ACTIONS, MENUS, Action
from singline.app.editor.widgets import attempt, native_key

if TYPE_CHECKING:
    from singline.app.editor.window import Window

# These mean nothing to a text field or a list. Other keys work only while the timeline has the
# focus, or typing a lyric would set them off.
_ANYWHERE = re.compile(r"(Ctrl\+)?(Shift\+)?F\d+|Ctrl\+(Alt\+)?(Shift\+)?[^A]")
_REPEATING = re.compile("Left|Right|Up|Down")  # when held; a tap or an accept must not
_ALSO_REPEATING = {"undo", "redo", "zoom-in", "zoom-out", "back", "forward"}
_WORD_MENU = (
    *("play-selection", "play-line", "accept", "pin", "unpin"),
    *("start-here", "end-here", "realign", "twins", "split-line", "join-lines", "syllables"),
)
_NOTE_MENU = (
    *("note-hear", "note-up", "note-down", "octave-up", "octave-down", "note-split", "note-join"),
    *("note-remove", "note-golden", "note-rap", "note-free", "note-again"),
)


class Commands(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self.actions: dict[str, QAction] = {}
        self._window = window
        self._on_note = False
        self._recent = QMenu("Open Recent", window)
        self._recent.aboutToShow.connect(self._list_recent)
        for title, groups in MENUS.items():
            menu = window.menuBar().addMenu(f"&{title}")
            for group in groups:
                menu.addActions([self._make(action) for action in group])
                if ACTIONS["open"] in group:
                    menu.insertMenu(self.actions["import"], self._recent)
                menu.addSeparator()
        timeline = window.desk.timeline
        timeline.addActions(list(self.actions.values()))
        window.desk.preview.addActions(list(self.actions.values()))
        timeline.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        for_words, for_notes = self._menu(_WORD_MENU), self._menu(_NOTE_MENU)
        timeline.customContextMenuRequested.connect(
            lambda at: for_words.popup(timeline.mapToGlobal(at))
        )
        window.melody.notes.pointer.menu_wanted.connect(lambda at: for_notes.popup(at))
        window.session.selected.connect(self._follow_notes)
        self._bind()

    def keys_of(self, name: str) -> list[str]:
        return self._window.preferences.keys.get(name, ACTIONS[name].keys.split())

    def key_text(self, name: str) -> str:
        return native_key(next(iter(self.keys_of(name)), ""))

    def refresh(self) -> None:
        window = self._window
        for name, made in self.actions.items():
            made.setEnabled(window.at_work or not ACTIONS[name].needs_song)
            if checked := ACTIONS[name].checked:
                made.setChecked(checked(window))
        self._follow_notes()
        now, past, future = window.session.history
        for name, steps in (("undo", past and (now,)), ("redo", future)):
            self.actions[name].setText(f"{name.title()} {steps[0].label if steps else ''}".strip())

    def open_palette(self) -> None:
        from singline.app.editor.dialogs.palette import Palette

        usable = [action for action in self.actions.values() if action.isEnabled()]
        palette = Palette(self._window, usable)
        if palette.exec() and palette.chosen:
            palette.chosen.trigger()
        palette.deleteLater()

    def edit_keys(self) -> None:
        from singline.app.editor.dialogs.keys import Keys

        dialog = Keys(self._window, {name: self.keys_of(name) for name in ACTIONS})
        if dialog.confirmed():
            changed = {
                n: keys for n, keys in dialog.keys.items() if keys != ACTIONS[n].keys.split()
            }
            self._window.preferences.keys = changed
            self._window.preferences.save()
            self._bind()

    def _make(self, action: Action) -> QAction:
        made = self.actions[action.name] = QAction(action.title, self._window)
        made.setCheckable(action.checked is not None)
        made.setAutoRepeat(action.name in _ALSO_REPEATING or bool(_REPEATING.search(action.keys)))
        made.triggered.connect(lambda: self._trigger(action))
        return made

    def _menu(self, names: tuple[str, ...]) -> QMenu:
        menu = QMenu(self._window)
        menu.addActions([self.actions[name] for name in names])
        return menu

    def _follow_notes(self) -> None:
        if (on_note := self._window.desk.timeline.roll.on_note) != self._on_note:
            self._on_note = on_note
            self._bind()

    def _bind(self) -> None:
        """Qt runs neither of two actions that share a key, so only one has it at a time."""
        contexts = Qt.ShortcutContext
        for_notes = {key for name in ACTIONS if ACTIONS[name].on_note for key in self.keys_of(name)}
        for name, made in self.actions.items():
            keys = self.keys_of(name)
            if ACTIONS[name].on_note != self._on_note:
                keys = [key for key in keys if key not in for_notes]
            made.setShortcuts([QKeySequence(key) for key in keys])
            anywhere = all(_ANYWHERE.fullmatch(key) for key in keys)
            made.setShortcutContext(
                contexts.WindowShortcut if anywhere else contexts.WidgetShortcut
            )
            title = ACTIONS[name].title.rstrip("…")
            made.setToolTip(f"{title} ({self.key_text(name)})" if self.keys_of(name) else title)

    def _trigger(self, action: Action) -> None:
        # A note's drag starts afresh from where it began, so it would undo any other edit.
        if self._window.desk.timeline.roll.held and action.name != "stop":
            self.refresh()
        else:
            self._run(partial(action.run, self._window))

    def _run(self, act: Callable[[], object]) -> None:
        self._window.session.settling.emit()
        attempt(self._window, act)
        self.refresh()

    def _list_recent(self) -> None:
        self._recent.clear()
        for path in map(Path, self._window.preferences.recent):
            title = f"{path.name} — {path.parent.name}".replace("&", "&&")
            self._recent.addAction(
                title, partial(self._run, partial(self._window.files.open, [path]))
            )
        if self._recent.isEmpty():
            self._recent.addAction("Nothing yet").setEnabled(False)
