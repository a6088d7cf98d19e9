"""The size and place of the window and its panes, kept from one run to the next."""

from collections.abc import Mapping

from PySide6.QtCore import QByteArray
from PySide6.QtWidgets import QSplitter, QWidget

_WINDOW = "window"


def restore_placement(
    window: QWidget, splitters: Mapping[str, QSplitter], kept: Mapping[str, str]
) -> None:
    def state(name: str) -> QByteArray:
        return QByteArray.fromBase64(kept.get(name, "").encode())

    if not window.restoreGeometry(state(_WINDOW)):
        room = window.screen().availableGeometry()
        window.resize(min(room.width(), 1600), min(room.height(), 940))
    for name, splitter in splitters.items():
        splitter.restoreState(state(name))


def placement_of(window: QWidget, splitters: Mapping[str, QSplitter]) -> dict[str, str]:
    states = {name: splitter.saveState() for name, splitter in splitters.items()}
    states[_WINDOW] = window.saveGeometry()
    return {name: bytes(state.toBase64().data()).decode() for name, state in states.items()}
