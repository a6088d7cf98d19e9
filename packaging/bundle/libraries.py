"""The libraries that the desktop app takes whole, just as pip installed them.

PyTorch, transformers and others import by name and read their own source, so an analysis of their
imports takes many minutes and still misses some. Qt is left to PyInstaller, which trims it.
"""

import shutil
from collections.abc import Iterable
from importlib.metadata import distribution
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

_UNWANTED = ("../", "torch/include/", "torch/test/")  # scripts, and what only a compiler needs


def is_qt(name: str) -> bool:
    return name.lower().startswith(("pyside6", "shiboken6"))


def closure(requirements: Iterable[str]) -> set[str]:
    """The distributions that these need on this system, but for Qt's."""
    waiting = [(text, "") for text in requirements]
    seen: set[tuple[str, str]] = set()
    while waiting:
        text, asked_with = waiting.pop()
        wanted = Requirement(text)
        applies = not wanted.marker or wanted.marker.evaluate({"extra": asked_with})
        if applies and not is_qt(name := canonicalize_name(wanted.name)):
            for extra in {"", *wanted.extras} - {done for of, done in seen if of == name}:
                seen.add((name, extra))
                waiting += [(needed, extra) for needed in distribution(name).requires or ()]
    return {name for name, _ in seen}


def copy_libraries(names: Iterable[str], folder: Path) -> None:
    """With their licences, and their dates, by which Python trusts the compiled files."""
    for name in names:
        for file in distribution(name).files or ():
            if not file.as_posix().startswith(_UNWANTED) and Path(file.locate()).is_file():
                (folder / file).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(file.locate(), folder / file)
