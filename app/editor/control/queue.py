"""Timing a folder of songs."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from singline.app.editor.action import Action

if TYPE_CHECKING:
    from singline.app.editor.window import Window

QUEUE_ACTIONS: list[Action] = []


class Queue(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)

    @property
    def busy(self) -> bool:
        return False
