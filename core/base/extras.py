"""Optional parts, whose absence is answered with the command that installs them."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from singline.core.base.errors import SinglineError

Extra = Literal["separate", "translate", "train", "cluster"]


@contextmanager
def needing(extra: Extra, purpose: str) -> Iterator[None]:
    """Wrap the imports of an extra's libraries. `purpose` starts the sentence: "Separation"."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise SinglineError(
            f"{purpose} needs {error.name}, which is not installed: {how_to_install(extra)}"
        ) from error


def how_to_install(extra: Extra) -> str:
    if getattr(sys, "frozen", False):
        return f"install Singline from source with its `{extra}` extra; the desktop app lacks it."
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    return f'run {python} -m pip install "singline[{extra}]"'
