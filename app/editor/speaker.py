"""Feeding a sound device from a thread of its own, and telling what it is playing right now."""

import time
from collections import deque
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import Qt, QThread, QTimer, Signal
from PySide6.QtMultimedia import QAudioDevice, QAudioFormat, QAudioSink, QtAudio

_BUFFER_S = 0.25
_FEED_EVERY_MS = 4
# Qt counts sound as played once the system has it. That is its period, 1024 samples, too soon,
# less the part of a period that has already drained when the system asks for more.
_IN_FLIGHT_SAMPLES = 850
_GIVE_UP_S = 4


class Speaker(QThread):
    """Plays one stream of blocks, and then silence, until it is told to quit."""

    lost = Signal()

    def __init__(self, device: QAudioDevice, rate: int, blocks: Iterator[NDArray[np.int16]]):
        super().__init__()
        self._device, self._rate, self._blocks = device, rate, blocks
        self._clock = (0.0, 0.0)  # when the stream would have begun, and how much has been taken

    def heard_s(self) -> float:
        origin, taken_s = self._clock
        return min(time.monotonic() - origin, taken_s + 0.05) - _IN_FLIGHT_SAMPLES / self._rate

    def run(self) -> None:
        form = QAudioFormat()
        form.setSampleRate(self._rate)
        form.setChannelCount(2)
        form.setSampleFormat(QAudioFormat.SampleFormat.Int16)
        sink = QAudioSink(self._device, form)
        sink.setBufferSize(4 * round(self._rate * _BUFFER_S))
        pipe = sink.start()
        pending = bytearray()
        origins: deque[float] = deque(maxlen=100)
        moved = time.monotonic()
        self._clock = (moved, -0.05)

        def feed() -> None:
            nonlocal moved
            taken_s, now = sink.processedUSecs() / 1e6, time.monotonic()
            if taken_s > max(self._clock[1], 0):
                # The count rises in steps, and the earliest sighting of a step is the truest.
                origins.append(now - taken_s)
                self._clock, moved = (min(origins), taken_s), now
            if sink.state() == QtAudio.State.StoppedState or now - moved > _GIVE_UP_S:
                timer.stop()
                self.lost.emit()
                return
            room = sink.bytesFree()
            while len(pending) < room:
                pending.extend(next(self._blocks, np.zeros((256, 2), np.int16)).tobytes())
            del pending[: max(pipe.write(bytes(pending[:room])), 0)]

        timer = QTimer(interval=_FEED_EVERY_MS, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(feed, Qt.ConnectionType.DirectConnection)
        timer.start()
        feed()
        self.exec()
        timer.stop()
        sink.reset()
