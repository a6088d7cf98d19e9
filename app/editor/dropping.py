"""Files dropped on the window."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QWidget

from singline.app.editor.widgets import attempt


class Dropping(QObject):
    """`others` are widgets within the window that would otherwise take a drop for text."""

    def __init__(self, window: QWidget, receive: Callable[..., object], *others: QWidget) -> None:
        super().__init__(window)
        self._window, self._receive = window, receive
        window.setAcceptDrops(True)
        for widget in (window, *others):
            widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QDropEvent):
            return False
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        if paths:
            event.setDropAction(Qt.DropAction.CopyAction)  # a move would delete the user's file
            event.accept()
        if paths and event.type() == QEvent.Type.Drop:
            # Later, so that a question about unsaved work does not hold up the file manager.
            QTimer.singleShot(0, self, lambda: attempt(self._window, lambda: self._receive(*paths)))
        return bool(paths)
