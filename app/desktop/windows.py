"""A Start menu shortcut, and the `.singline` file type in the user's own part of the registry."""

import ctypes
import os
import subprocess
import sys
import winreg
from contextlib import suppress
from pathlib import Path

from singline.app.desktop import FILES
from singline.core.song.project import SUFFIX

assert sys.platform == "win32"  # which also tells the type checker to read on only there

_CLASSES = r"Software\Classes"
_KIND = "Singline.Project"
_ICON = FILES / "singline.ico"
_SHORTCUT = Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs/Singline.lnk")
_ASSOCIATIONS_CHANGED = 0x08000000
# Paths reach PowerShell as variables, so no name can pass for code.
_MAKE_SHORTCUT = (
    "$link = (New-Object -ComObject WScript.Shell).CreateShortcut($env:LINK); "
    "$link.TargetPath = $env:PROGRAM; $link.IconLocation = $env:ICON; $link.Save()"
)


def add(program: Path) -> None:
    values = {
        SUFFIX: _KIND,
        _KIND: "Singline project",
        rf"{_KIND}\DefaultIcon": str(_ICON),
        rf"{_KIND}\shell\open\command": f'"{program}" "%1"',
    }
    for key, value in values.items():
        winreg.SetValue(winreg.HKEY_CURRENT_USER, rf"{_CLASSES}\{key}", winreg.REG_SZ, value)
    _announce()
    paths = {"LINK": str(_SHORTCUT), "PROGRAM": str(program), "ICON": str(_ICON)}
    command = ["powershell", "-NoProfile", "-Command", _MAKE_SHORTCUT]
    if subprocess.run(command, env={**os.environ, **paths}).returncode:
        raise OSError(f"PowerShell could not write {_SHORTCUT}")


def remove() -> None:
    # A key can go only once those inside it have gone.
    inside = (r"\shell\open\command", r"\shell\open", r"\shell", r"\DefaultIcon", "")
    for key in (SUFFIX, *[_KIND + name for name in inside]):
        with suppress(FileNotFoundError):
            winreg.DeleteKey(winreg.HKEY_CURRENT_USER, rf"{_CLASSES}\{key}")
    _announce()
    _SHORTCUT.unlink(missing_ok=True)


def _announce() -> None:
    ctypes.windll.shell32.SHChangeNotify(_ASSOCIATIONS_CHANGED, 0, None, None)
