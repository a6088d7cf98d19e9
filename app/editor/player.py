"""The cursor, and playback. With no audio or no sound device the cursor runs in silence."""

import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QThread, QTimer, Signal

from singline.app.editor.preferences import Preferences
from singline.app.editor.pulse import server_lost
from singline.core.audio.audition import Passage, audition
from singline.core.audio.tape import Tape
from singline.core.audio.tones import Tone, alone
from singline.core.base.errors import SinglineError

if TYPE_CHECKING:
    from PySide6.QtMultimedia import QAudioDevice

    from singline.app.editor.speaker import Speaker

_FRAME_MS = 16
_DRAIN_S = 0.03
_TONE_MS, _TONE_DRAIN_MS, _TONE_RATE = 350, 1000, 48_000


class Player(QObject):
    moved = Signal()
    started = Signal()
    stopped = Signal()
    troubled = Signal(str)

    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self.tape: Tape | None = None
        self.clicks_ms: Sequence[int] = ()
        self.tones: Sequence[Tone] = ()
        self.passage: Passage | None = None
        self.latency_ms = 0
        self._preferences = preferences
        self._resting_ms = 0
        self._comes_back = False
        self._began = 0.0
        self._speaker: Speaker | None = None
        self._timer = QTimer(self, interval=_FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._tone_over = QTimer(self, singleShot=True, interval=_TONE_MS + _TONE_DRAIN_MS)
        self._tone_over.timeout.connect(self._silence)

    @property
    def position_ms(self) -> int:
        if self.passage is None:
            return self._resting_ms
        return round(self.passage.position_ms(max(self._heard_s(), 0)))

    @property
    def playing_on(self) -> bool:
        """Playing through the song, as against auditioning a passage."""
        return self.passage is not None and not self._comes_back

    def outputs(self) -> "dict[str, QAudioDevice]":
        from PySide6.QtMultimedia import QMediaDevices

        devices = QMediaDevices.audioOutputs()
        return {} if server_lost() else {device.description(): device for device in devices}

    def output(self) -> "QAudioDevice":
        """The chosen device, or else the system's. A null one if there is none."""
        from PySide6.QtMultimedia import QAudioDevice, QMediaDevices

        if not (outputs := self.outputs()):
            return QAudioDevice()
        return outputs.get(self._preferences.output) or QMediaDevices.defaultAudioOutput()

    def play(self, passage: Passage, *, come_back: bool = False) -> None:
        """With `come_back` the cursor returns afterwards to where it rests now."""
        speaker_class = _speaker_class()
        if passage.end_ms <= passage.start_ms:
            return
        self._silence()
        device = self.output()
        self.passage, self._comes_back, self._began = passage, come_back, time.monotonic()
        self.latency_ms = self._preferences.latency_ms.get(device.description(), 0)
        if device.isNull():
            self.troubled.emit("There is no sound device, so the song plays in silence.")
        elif self.tape is not None:
            blocks = audition(self.tape, passage, lambda: self.clicks_ms, lambda: self.tones)
            self._speaker = speaker_class(device, self.tape.rate, blocks)
            self._speaker.lost.connect(self._lose_device)
            self._speaker.start(QThread.Priority.HighestPriority)
        self._timer.start()
        self.started.emit()

    def sound(self, hertz: float) -> None:
        """One short tone, unless the song is playing."""
        speaker_class = _speaker_class()
        if self.passage is None and not (device := self.output()).isNull():
            self._silence()
            self._speaker = speaker_class(device, _TONE_RATE, alone(hertz, _TONE_MS, _TONE_RATE))
            self._speaker.start(QThread.Priority.HighestPriority)
            self._tone_over.start()

    def carry_on(self, speed: float) -> None:
        """Go on from here at this speed, on whichever device is now chosen."""
        if passage := self.passage:
            start_ms = passage.start_ms if passage.loop else self.position_ms
            self.play(passage._replace(start_ms=start_ms, speed=speed), come_back=self._comes_back)

    def stop(self) -> None:
        if self.passage is None:
            self._silence()
            return
        if not self._comes_back:
            self._resting_ms = self.position_ms
        self._silence()
        self.passage = None
        self._timer.stop()
        self.moved.emit()
        self.stopped.emit()

    def rest_at(self, ms: int) -> None:
        """While a passage plays, this is where the cursor comes back to."""
        self._resting_ms = max(ms, 0)
        if self.passage is None:
            self.moved.emit()

    def _heard_s(self) -> float:
        sent_s = self._speaker.heard_s() if self._speaker else time.monotonic() - self._began
        return sent_s - self.latency_ms / 1000

    def _tick(self) -> None:
        passage = self.passage
        tail_s = _DRAIN_S + max(-self.latency_ms, 0) / 1000
        if passage and not passage.loop and self._heard_s() >= passage.seconds + tail_s:
            self.stop()
        else:
            self.moved.emit()

    def _silence(self) -> None:
        self._tone_over.stop()
        if speaker := self._speaker:
            self._speaker = None
            speaker.quit()
            speaker.wait()

    def _lose_device(self) -> None:
        if self._speaker and self.sender() is self._speaker:
            self.stop()
            self.troubled.emit("The sound device stopped; choose another in the Play menu.")


def _speaker_class() -> "type[Speaker]":
    try:
        from singline.app.editor.speaker import Speaker
    except ImportError as error:
        raise SinglineError(f"Playing needs a library that is missing: {error}.") from error
    return Speaker
