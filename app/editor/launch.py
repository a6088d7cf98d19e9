"""Opening the window. Importing this module loads nothing of Qt."""

import gc
import os
import re
import signal
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from singline.core.base.errors import SinglineError

if TYPE_CHECKING:
    from singline.core.base.progress import Progress
    from singline.core.song.document import Song

# A frame asks for the interpreter a hundred times, and each time waits this long for a busy job.
SWITCH_INTERVAL_S = 0.0001
_FIRST_PICTURE_MS, _PRELOAD_AFTER_MS = 200, 900


def has_screen() -> bool:
    if sys.platform in ("win32", "darwin"):
        return True
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def run_editor(
    file: Path | None = None, lyrics: Path | None = None, *, song: "Song | None" = None
) -> int:
    """Show the window until it is closed. `file` is a project, a timed file, audio or video."""
    for path in filter(None, (file, lyrics)):
        if not os.path.isfile(path):  # noqa: PTH113 (pathlib raises on a name that is too long)
            raise SinglineError(f"Cannot read {path}: there is no such file.")
    _check_system()
    from PySide6.QtCore import QLoggingCategory, QTimer
    from PySide6.QtWidgets import QApplication

    QLoggingCategory.setFilterRules("qt.multimedia.*=false")
    application = QApplication.instance() or QApplication(["singline"])
    application.setApplicationName("Singline")
    from singline.app.editor.faults import sentence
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
    QTimer.singleShot(0, window, window.files.offer_recovery)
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


def _check_system() -> None:
    """Find out now what would make Qt abort the process."""
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    if not (platform or has_screen()):
        raise SinglineError("There is no screen for the window; the other commands need none.")
    try:
        from PySide6 import QtWidgets  # noqa: F401
        from PySide6.QtCore import QLibraryInfo
    except ImportError as error:
        raise _missing(str(error)) from error
    on_x11 = platform == "xcb" or not (platform or os.environ.get("WAYLAND_DISPLAY"))
    if sys.platform == "linux" and on_x11:
        import ctypes

        plugins = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath))
        try:
            ctypes.CDLL(str(plugins / "platforms" / "libqxcb.so"))
            xcb = ctypes.CDLL("libxcb.so.1")
        except OSError as error:
            raise _missing(str(error)) from error
        xcb.xcb_connect.restype = ctypes.c_void_p
        # Left open: a server may reset when its last client leaves, just as Qt connects.
        if xcb.xcb_connection_has_error(ctypes.c_void_p(xcb.xcb_connect(None, None))):
            raise SinglineError(f"Cannot open the screen {os.environ.get('DISPLAY', '')}.")


def _missing(cause: str) -> SinglineError:
    library = re.match(r"lib[\w.+-]+", cause)
    return SinglineError(
        f"The window needs {f'the system library {library[0]}' if library else f'Qt ({cause})'}; "
        "on Debian or Ubuntu, install libegl1 libgl1 libfontconfig1 libdbus-1-3 libglib2.0-0 "
        "libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 "
        "libxcb-image0 libxcb-randr0 libxcb-render-util0 libxcb-xkb1 libpulse0."
    )
