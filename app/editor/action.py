"""A row of the table of commands."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from singline.app.editor.window import Window


class Action(NamedTuple):
    name: str  # never changes, since rebound keys are saved under it
    title: str
    keys: str  # separated by spaces
    run: Callable[["Window"], object]
    checked: Callable[["Window"], bool] | None = None
    needs_song: bool = True


Menu = list[list[Action]]  # groups, which separators divide
