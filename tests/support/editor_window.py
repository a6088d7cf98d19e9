"""A person at the window: keys, mouse and the answers to its dialogs."""

import time

from PySide6.QtCore import QEventLoop, QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence, QMouseEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QFileDialog,
    QFrame,
    QLineEdit,
    QMessageBox,
)

from singline.core.song.parts import text_of
from support.songs import part_of

LEFT, NO_KEYS = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


def wait(ms):
    """Unlike `QTest.qWait`, this lets other Python threads run."""
    loop = QEventLoop()
    timer = QTimer(singleShot=True, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(loop.quit)
    timer.start(ms)
    loop.exec()


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the window never got there"
        wait(5)


def click_button(parent, text):
    (button,) = [
        each
        for each in parent.findChildren(QAbstractButton)
        if each.isVisible() and each.text().replace("&", "") == text
    ]
    QTest.mouseClick(button, LEFT, pos=QPoint(8, button.height() // 2))


class User:
    def __init__(self, window):
        self.window, self.session, self.desk = window, window.session, window.desk
        self.timeline = window.desk.timeline
        self.asked = []
        self._answers, self._answered, self._failures = [], [], []
        self._watch = QTimer(interval=5)
        self._watch.timeout.connect(self._look_for_dialog)
        self._watch.start()
        window.resize(1366, 738)
        window.show()
        self.focus()

    @property
    def song(self):
        return self.session.song

    @property
    def selected(self):
        return [text_of(self.song, part) for part in self.session.parts]

    @property
    def status(self):
        return self.window.status.message.text()

    @property
    def banners(self):
        frames = self.window.messages.findChildren(QFrame, "banner")
        return " ".join(frame.accessibleName() for frame in frames if frame.isVisible())

    def focus(self):
        wait_until(lambda: self.window.isActiveWindow() or self.window.activateWindow())

    def leave(self):
        self._watch.stop()
        assert not self._failures, self._failures
        assert not self._answers, "an expected dialog never came"

    def open(self, *paths):
        self.drop(*paths)
        self.settle()
        return self

    def drop(self, *paths, on=None):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        actions = Qt.DropAction.CopyAction | Qt.DropAction.MoveAction
        for kind in (QDragEnterEvent, QDropEvent):
            event = kind(QPointF(9, 9), actions, data, LEFT, NO_KEYS)
            QApplication.sendEvent(on or self.window, event)

    def settle(self, seconds=90):
        """Until what was typed is in the song, no job runs, and every dialog is answered."""
        self.session.settling.emit()
        wait(10)
        wait_until(lambda: not (self._answers or self.working() or self._failures), seconds)
        wait_until(lambda: not (QApplication.activeModalWidget() or self.working()))
        wait(1)
        self.focus()

    def working(self):
        endless = self.desk.preview.decoding.job
        return [job for job in self.window.jobs.running if job is not endless]

    def press(self, *keys):
        for key in keys:
            if not QApplication.focusWidget():
                self.focus()
            combination = QKeySequence(key)[0]
            target = QApplication.focusWidget()
            QTest.keyClick(target, combination.key(), combination.keyboardModifiers())

    def type(self, text):
        QTest.keyClicks(QApplication.focusWidget(), text)

    def paste(self, text):
        QApplication.clipboard().setText(text)
        self.press("Ctrl+V")

    def command(self, words):
        """Through the palette."""

        def choose(palette):
            QTest.keyClicks(palette.query, words)
            QTest.keyClick(palette.query, Qt.Key.Key_Return)

        self._answers.insert(0, choose)
        self.press("Ctrl+K")

    def fill(self, field, text):
        self.focus()
        field.setFocus()
        field.selectAll()
        self.type(text)
        self.press("Return")

    def will_answer(self, *answers):
        """For each coming dialog: a button's text, a path to choose, or a function of it."""
        self._answers += answers

    def _look_for_dialog(self):
        dialog = QApplication.activeModalWidget()
        if dialog and not any(dialog is each for each in self._answered):
            if QApplication.activeWindow() is not dialog:  # keys would go to the window's shortcuts
                dialog.activateWindow()
                return
            self._answered.append(dialog)
            QTimer.singleShot(0, lambda: self._answer(dialog))

    def _answer(self, dialog):
        self.asked.append(
            dialog.text() if isinstance(dialog, QMessageBox) else dialog.windowTitle()
        )
        try:
            assert self._answers, f"an unexpected dialog: {self.asked[-1]}"
            answer = self._answers.pop(0)
            if isinstance(dialog, QFileDialog):
                dialog.findChild(QLineEdit, "fileNameEdit").setText(str(answer))
                dialog.accept()
            elif callable(answer):
                answer(dialog)
            else:
                click_button(dialog, answer)
        except Exception as error:
            self._failures.append(error)
            dialog.reject()

    def point(self, text, along=0.5):
        """On a word's block, from 0 at its start to 1 at its end."""
        box = self.timeline.box_of(self.session.blocks.of(part_of(self.song, text)))
        return QPoint(box.left() + round(along * (box.width() - 3)), box.center().y())

    def click(self, point, keys=NO_KEYS):
        QTest.mouseClick(self.timeline, LEFT, keys, point)

    def hold(self, point):
        QTest.mousePress(self.timeline, LEFT, NO_KEYS, point)

    def move(self, point, keys=NO_KEYS):
        place, kind = QPointF(point), QMouseEvent.Type.MouseMove
        event = QMouseEvent(kind, place, place, Qt.MouseButton.NoButton, LEFT, keys)
        QApplication.sendEvent(self.timeline, event)

    def release(self, point):
        QTest.mouseRelease(self.timeline, LEFT, NO_KEYS, point)

    def drag(self, point, by_ms, keys=NO_KEYS):
        self.hold(point)
        for share in (0.3, 0.6, 1):
            moved = point + QPoint(round(share * by_ms / self.window.view.ms_per_px), 0)
            self.move(moved, keys)
        self.release(moved)

    def wheel(self, point, turn, keys=NO_KEYS):
        place, phase = QPointF(point), Qt.ScrollPhase.NoScrollPhase
        no_button = Qt.MouseButton.NoButton
        event = QWheelEvent(place, place, QPoint(), QPoint(0, turn), no_button, keys, phase, False)
        QApplication.sendEvent(self.timeline, event)

    def press_entry(self, entries, heading, name):
        """A button in a row of the review or the renders."""

        def rows():
            return [at for at, e in enumerate(entries.entries) if e.heading.startswith(heading)]

        self.desk.tabs.setCurrentWidget(entries)
        wait_until(lambda: rows() and entries.visualItemRect(entries.item(rows()[0])).isValid())
        item = entries.item(rows()[0])
        entries.scrollToItem(item)
        boxes = entries.button_boxes(entries.entries[rows()[0]], entries.visualItemRect(item))
        QTest.mouseClick(entries.viewport(), LEFT, pos=boxes[name].center())
