"""Commands that begin with a dialog. Each dialog is imported when it is first wanted."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QInputDialog, QMessageBox

from singline.core.base.errors import SinglineError
from singline.core.song.stems import StemKind

if TYPE_CHECKING:
    from singline.app.editor.window import Window

_LONGEST_SHIFT_MS = 6 * 3_600_000


class Asking:
    def __init__(self, window: "Window") -> None:
        self._window = window

    def export(self) -> None:
        from singline.app.editor.dialogs.export import Export

        window = self._window
        dialog = Export(window.messages, window.session, window.preferences)
        if dialog.confirmed():
            window.jobs.start("Exporting", dialog.work, self._exported)

    def render(self) -> None:
        from singline.app.editor.dialogs.render import Render

        window, renders = self._window, self._window.desk.renders
        if not window.session.blocks.timed:
            raise SinglineError("The song has no times yet, so align it first.")
        dialog = Render(window.messages, window.session, [each.path for each in renders.unfinished])
        if not dialog.confirmed():
            return
        path, render_song = dialog.path, dialog.render_song

        def add() -> None:
            renders.add(path, partial(render_song, window.session.song, path))
            window.desk.tabs.setCurrentWidget(renders)

        if dialog.without_vocals.isChecked():
            window.stemming.with_stems([StemKind.ACCOMPANIMENT], add)
        else:
            add()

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

    def _exported(self, outcome: tuple[dict[str, tuple[str, ...]], list[str]]) -> None:
        messages, (losses, refusals) = self._window.messages, outcome
        if refusals:
            messages.tell("\n".join(refusals))
        text = f"Exported {', '.join(losses)}."
        lost = [f"{name}: {' '.join(some)}" for name, some in losses.items() if some]
        if lost:
            show = partial(messages.tell, "\n".join(lost))
            messages.banner("notice", f"{text} {lost[0]}", {"Show All": show} if lost[1:] else {})
        elif losses:
            messages.say(text)
