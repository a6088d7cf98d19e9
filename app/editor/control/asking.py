"""Commands that are little more than a dialog. Each is imported when it is first wanted."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QInputDialog, QMessageBox

if TYPE_CHECKING:
    from singline.app.editor.window import Window

_LONGEST_SHIFT_MS = 6 * 3_600_000


class Asking:
    def __init__(self, window: "Window") -> None:
        self._window = window

    def model(self) -> None:
        from singline.app.editor.dialogs.models import Models

        window = self._window
        dialog = Models(window, window.modelling.choice, window.session.song.model)
        if dialog.confirmed():
            window.modelling.choice = dialog.choice
            window.messages.say(f"The next Align will use “{dialog.choice}”.")

    def output(self) -> None:
        from singline.app.editor.dialogs.output import Output

        window = self._window
        window.player.stop()
        Output(window, window.preferences).confirmed()

    def shift(self, *, whole: bool) -> None:
        title = "Shift Whole Song" if whole else "Shift Selection"
        question = "Milliseconds later (negative for earlier):"
        by_ms, agreed = QInputDialog.getInt(
            self._window, title, question, 0, -_LONGEST_SHIFT_MS, _LONGEST_SHIFT_MS, 10
        )
        editing = self._window.editing
        if agreed:
            (editing.shift_song if whole else editing.shift_selection)(by_ms)

    def about(self) -> None:
        from importlib.metadata import version

        text = (
            f"Singline {version('singline')} turns a song and its lyrics into karaoke and subtitle "
            "files.\n\nIt is under the MIT licence, and uses Qt under the LGPL."
        )
        QMessageBox.about(self._window, "About Singline", text)
