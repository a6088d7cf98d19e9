"""The melody's commands."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from singline.app.editor.action import Menu

if TYPE_CHECKING:
    from singline.app.editor.window import Window

MELODY_MENU: Menu = []


class Melody(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
