"""What the window needs of the computer. Importing this module loads nothing of Qt."""

import ctypes
import json
import os
import sys
from pathlib import Path

from singline.app.desktop import FILES
from singline.app.editor.pulse import server_lost
from singline.core.base.checks import Check, Health
from singline.core.base.errors import SinglineError


def has_screen() -> bool:
    if sys.platform in ("win32", "darwin"):
        return True
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def require_window() -> None:
    """Find out now what would make Qt abort the process."""
    for check in (check_screen, check_qt):
        if (result := check()).health is not Health.OK:
            raise SinglineError(f"{result.found} {result.fix}")


def check_screen() -> Check:
    if not (os.environ.get("QT_QPA_PLATFORM") or has_screen()):
        found = "There is no screen for the window; the other commands need none."
        return Check("Screen", Health.NOTE, found, "Start Singline from a desktop session.")
    if _on_x11() and _loads("libxcb.so.1"):
        xcb = ctypes.CDLL("libxcb.so.1")
        xcb.xcb_connect.restype = ctypes.c_void_p
        # Left open: a server may reset when its last client leaves, just as Qt connects.
        if xcb.xcb_connection_has_error(ctypes.c_void_p(xcb.xcb_connect(None, None))):
            found = f"Cannot open the screen {os.environ.get('DISPLAY', '')}."
            return Check("Screen", Health.FAULT, found, "Set DISPLAY to one that is running.")
    return Check("Screen", Health.OK, "There is one.")


def check_qt() -> Check:
    try:
        from PySide6 import QtWidgets  # noqa: F401
        from PySide6.QtCore import QLibraryInfo, qVersion

        if _on_x11():
            plugins = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath))
            ctypes.CDLL(str(plugins / "platforms" / "libqxcb.so"))
    except (ImportError, OSError) as error:
        return _lacking("Qt", "The window", error)
    return Check("Qt", Health.OK, f"Version {qVersion()} loads.")


def check_sound() -> Check:
    try:
        from PySide6.QtCore import QCoreApplication, qInstallMessageHandler

        qInstallMessageHandler(lambda *message: None)  # Qt logs each sound server that it tries
        from PySide6.QtMultimedia import QMediaDevices
    except ImportError as error:
        return _lacking("Sound", "Playing", error)
    _application = QCoreApplication.instance() or QCoreApplication([])
    device = QMediaDevices.defaultAudioOutput()
    qInstallMessageHandler(None)
    if device.isNull() or server_lost():
        server = ", and start PipeWire or PulseAudio" if sys.platform == "linux" else ""
        found = "There is no sound device, so the window plays in silence."
        return Check("Sound", Health.NOTE, found, f"Connect speakers or headphones{server}.")
    return Check("Sound", Health.OK, f"Plays on {device.description()}.")


def _on_x11() -> bool:
    usual = "wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb"
    return sys.platform == "linux" and (os.environ.get("QT_QPA_PLATFORM") or usual) == "xcb"


def _lacking(subject: str, purpose: str, error: Exception) -> Check:
    packages = json.loads((FILES / "qt-libraries.json").read_bytes())
    missing = [name for name in packages if sys.platform == "linux" and not _loads(name)]
    if not missing:
        found = f"{purpose} needs Qt, which does not load ({error})."
        return Check(subject, Health.FAULT, found, "Install what that names, or Singline again.")
    found = f"{purpose} needs system libraries that are missing: {', '.join(missing)}."
    fix = f"On Debian or Ubuntu: sudo apt-get install {' '.join(map(packages.get, missing))}"
    return Check(subject, Health.FAULT, found, fix)


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
