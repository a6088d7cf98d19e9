"""Opening the window. Importing this module loads nothing of Qt."""

import gc
import os
import signal
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from singline.app.desktop import ICON
from singline.app.editor.system import require_window
from singline.core.base.errors import SinglineError, sentence

if TYPE_CHECKING:
    from singline.core.base.progress import Progress
    from singline.core.song.document import Song

# A frame asks for the interpreter a hundred times, and each time waits this long for a busy job.
SWITCH_INTERVAL_S = 0.0001
_FIRST_PICTURE_MS, _PRELOAD_AFTER_MS = 200, 900


def run_editor(
    file: Path | None = None, lyrics: Path | None = None, *, song: "Song | None" = None
) -> int:
    """Show the window until it is closed. `file` is a project, a timed file, audio or video."""
    for path in filter(None, (file, lyrics)):
        if not os.path.isfile(path):  # noqa: PTH113 (pathlib raises on a name that is too long)
            raise SinglineError(f"Cannot read {path}: there is no such file.")
    require_window()
    from PySide6.QtCore import QLoggingCategory, QTimer
    from PySide6.QtGui import QIcon
    from PySide6.QtWidgets import QApplication

    QLoggingCategory.setFilterRules("qt.multimedia.*=false")
    application = QApplication.instance() or QApplication(["singline"])
    application.setApplicationName("Singline")
    QApplication.setWindowIcon(QIcon(str(ICON)))
    QApplication.setDesktopFileName("singline")
    from singline.app.editor.model.process import ModelProcess
    from singline.app.editor.widgets import attempt
    from singline.app.editor.window import Window

    sys.setswitchinterval(SWITCH_INTERVAL_S)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # unsaved work is in the recovery file
    model = ModelProcess()
    window = Window(model)
    sys.excepthook = lambda kind, error, trace: window.messages.tell(sentence(error))
    gc.freeze()  # so that no collection has to walk through Qt's and NumPy's objects
    window.show()
    window.activateWindow()
    window.jobs.hold(_FIRST_PICTURE_MS)
    if song is not None:
        window.files.show(song)
    elif file and lyrics:
        attempt(window, lambda: window.files.open_pair(file, lyrics))
    elif file:
        attempt(window, lambda: window.files.open([file]))
    QTimer.singleShot(0, window, window.recovering.offer)
    QTimer.singleShot(_PRELOAD_AFTER_MS, window, lambda: window.jobs.start("", _preload))
    try:
        return application.exec()
    finally:
        model.close()


def _preload(progress: "Progress") -> None:
    """What the first keystroke and the first sound need, but the first picture does not."""
    for name in ("singline.core.text.retype", "singline.app.editor.speaker"):
        with suppress(ImportError):  # it is reported when it is wanted
            import_module(name)
