"""The first screen: what to do, and what was open lately."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFrame, QWidget

from singline.app.editor.panes.entries import Entry, EntryList
from singline.app.editor.widgets import button, column, label, row, scaled

_STEPS = (
    ("Open a song", "Drop audio or video on this window. A project or a timed file opens too."),
    ("Add its lyrics", "Paste them as you found them, drop their file, or have them transcribed."),
    ("Press Align", "A model on this computer times every word, and says which it doubts."),
    ("Check and export", "N plays the next doubtful line. Drag a word to fix it; Enter accepts."),
)


class Welcome(QWidget):
    def __init__(
        self,
        choose: Callable[[], object],
        write: Callable[[], object],
        time_folder: Callable[[], object],
        reopen: Callable[[Path], object],
    ) -> None:
        super().__init__()
        self._reopen = reopen
        heading = label("Singline")
        heading.setFont(scaled(self.font(), 2.4, bold=True))
        steps = []
        for number, (title, advice) in enumerate(_STEPS, 1):
            figure, name = label(str(number)), label(title)
            figure.setObjectName("figure")
            name.setFont(scaled(self.font(), 1.1, bold=True))
            steps.append(
                row(figure, column(name, label(advice, muted=True), spacing=2), spacing=14)
            )
        self.start = button("Open a Song…", choose, primary=True)
        self.recent = EntryList("Recent files", "")
        self.recent.setFixedWidth(280)
        tagline = label("Karaoke and subtitles from a song and its lyrics.", muted=True)
        others = button("Start with the Lyrics", write), button("Time a Folder…", time_folder)
        buttons = row(self.start, *others, None, spacing=10)
        card = QFrame()
        card.setObjectName("card")
        guide = column(column(heading, tagline, spacing=2), *steps, buttons, spacing=22)
        card.setLayout(row(guide, self.recent, margin=36, spacing=36))
        self.setLayout(column(None, row(None, card, None), None))

    def show_recent(self, paths: Sequence[Path]) -> None:
        self.recent.setVisible(bool(paths))
        self.recent.show_entries([self._entry(path) for path in paths])

    def _entry(self, path: Path) -> Entry:
        reopen = partial(self._reopen, path)
        return Entry(f"Recent · {path.parent.name}", path.name, {"Open": reopen}, reopen)
