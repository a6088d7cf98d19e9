"""Choosing the sound device, and a tap test that measures how late it plays."""

from statistics import median

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QComboBox, QSpinBox, QWidget

from singline.app.editor.player import Player
from singline.app.editor.preferences import Preferences
from singline.app.editor.widgets import Dialog, button, form, label, row
from singline.core.audio.audition import Passage
from singline.core.audio.tape import Tape

BEAT_MS = 750
TAPS = 10
_FIRST_MS = 500
_SETTLING_TAPS = 2
_EARLIEST_MS = -150  # people tap a little ahead of a beat; anything earlier is for the one before
_ADVICE = (
    "Wireless headphones play late. The test measures by how much, and the cursor allows for it."
)


class Output(Dialog):
    def __init__(self, parent: QWidget, preferences: Preferences) -> None:
        super().__init__(parent)
        self._preferences = preferences
        self._trial = replace(preferences, latency_ms={})
        self.player = Player(self._trial)
        self.player.setParent(self)
        self.player.tape = Tape(48_000)
        self.player.clicks_ms = range(_FIRST_MS, 60_000, BEAT_MS)
        self._errors: list[int] = []
        self.device = QComboBox()
        self.device.addItems(["The system's choice", *self.player.outputs()])
        self.device.setCurrentText(preferences.output)
        self.device.activated.connect(self._choose_device)
        self.latency = QSpinBox(suffix=" ms", minimum=_EARLIEST_MS, maximum=1000)
        self.latency.setAccessibleName("Latency")
        self.test = button("Tap Test", self._start)
        self._advice = label(_ADVICE, wrap=True)
        self._advice.setMinimumHeight(3 * self.fontMetrics().height())
        self.player.troubled.connect(self._advice.setText)
        fields = form({"Device": self.device, "Latency": row(self.latency, self.test)})
        self.arrange("Sound Output", "Use", fields, self._advice)
        self.setMinimumWidth(440)
        self._choose_device()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        tapped = event.key() in (Qt.Key.Key_T, Qt.Key.Key_Space) and not event.isAutoRepeat()
        if not (tapped and self.player.passage):
            super().keyPressEvent(event)
            return
        late_ms = (self.player.position_ms - _FIRST_MS - _EARLIEST_MS) % BEAT_MS + _EARLIEST_MS
        self._errors.append(late_ms)
        self._advice.setText(f"Keep going: {TAPS - len(self._errors)} more.")
        if len(self._errors) == TAPS:
            self.player.stop()
            self.latency.setValue(round(median(self._errors[_SETTLING_TAPS:])))
            self._advice.setText(f"You hear this device {self.latency.value()} ms late.")

    def done(self, result: int) -> None:
        self.player.stop()
        if result:
            self._preferences.output = self._trial.output
            self._preferences.latency_ms[self.player.output().description()] = self.latency.value()
            self._preferences.save()
        super().done(result)

    def _choose_device(self) -> None:
        self.player.stop()
        self._trial.output = self.device.currentText() if self.device.currentIndex() else ""
        device = self.player.output()
        self.latency.setValue(self._preferences.latency_ms.get(device.description(), 0))
        self.test.setEnabled(not device.isNull())
        self._advice.setText("There is no sound device." if device.isNull() else _ADVICE)

    def _start(self) -> None:
        self._errors = []
        self._advice.setText("Press Space exactly on each click that you hear.")
        self.player.play(Passage(0, 60_000))
        self.setFocus()
