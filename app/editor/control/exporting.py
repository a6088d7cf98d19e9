"""Writing the song as files and as videos, while editing goes on."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING

from singline.core.base.errors import SinglineError
from singline.core.base.progress import Progress
from singline.core.song.stems import StemKind

if TYPE_CHECKING:
    from singline.app.editor.window import Window

_EXPORTING = "Exporting"


class Exporting:
    def __init__(self, window: "Window") -> None:
        self._window = window

    @property
    def busy(self) -> bool:
        return any(job.title == _EXPORTING for job in self._window.jobs.running)

    def export(self) -> None:
        from singline.app.editor.dialogs.export import Export

        window = self._window
        dialog = Export(window.messages, window.session, window.preferences)
        if dialog.confirmed():
            window.jobs.start(_EXPORTING, partial(_write, dialog.writers), self._exported)

    def render(self) -> None:
        from singline.app.editor.dialogs.render import Render

        window, renders = self._window, self._window.desk.renders
        if not window.session.song.has_times:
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


def _write(
    writers: Mapping[str, Callable[[Progress], tuple[str, ...]]], progress: Progress
) -> tuple[dict[str, tuple[str, ...]], list[str]]:
    """What each written file lost, and why any other was not written."""
    refusals: list[str] = []
    lost: dict[str, tuple[str, ...]] = {}
    for name, write in writers.items():
        progress.step(_EXPORTING, len(lost) + len(refusals), len(writers))
        try:
            lost[name] = write(progress)
        except SinglineError as error:
            refusals.append(str(error))  # the other formats can still be written
    return lost, refusals
