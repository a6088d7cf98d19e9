"""A desktop entry, an icon and a MIME type in the user's own data folder."""

import re
import shutil
import subprocess
from pathlib import Path

import platformdirs

from singline.app.desktop import FILES
from singline.core.base.files import write_atomically

_ENTRY = "singline.desktop"
_FOLDERS = {
    _ENTRY: "applications",
    "singline.xml": "mime/packages",
    "singline.svg": "icons/hicolor/scalable/apps",
}
_INDEXERS = {"update-mime-database": "mime", "update-desktop-database": "applications"}


def add(program: Path) -> None:
    for name, place in _places().items():
        text = (FILES / name).read_text("utf-8").replace("{program}", _quoted(program))
        place.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(place, text.encode(errors="surrogateescape"))
    _index()


def remove() -> None:
    for place in _places().values():
        place.unlink(missing_ok=True)
    _index()


def _places() -> dict[str, Path]:
    return {name: platformdirs.user_data_path() / at / name for name, at in _FOLDERS.items()}


def _quoted(program: Path) -> str:
    """An argument of an Exec key, which is unescaped twice: as a string, then as a command."""
    argument = re.sub(r'["`$\\]', r"\\\g<0>", str(program))
    return '"' + argument.replace("\\", "\\\\").replace("%", "%%") + '"'


def _index() -> None:
    for indexer, folder in _INDEXERS.items():
        if shutil.which(indexer):  # a system without one has no such index
            subprocess.run([indexer, platformdirs.user_data_path() / folder], capture_output=True)
