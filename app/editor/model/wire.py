"""Messages between the window and the model's process."""

import io
import pickle
from threading import Lock
from typing import IO, Any, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from singline.core.song.document import Recording, Song


class Evidence(NamedTuple):
    """What the timeline shows of a hearing."""

    start_ms: float
    step_ms: float
    activity: NDArray[np.float32]
    heard: list[tuple[int, int, str]]  # start, end and text, in order


def sound_of(song: Song) -> Recording | None:
    """While this stays the same, a hearing still serves."""
    recording = song.recording
    return recording and msgspec.structs.replace(recording, stems=recording.stems.heard)


class Sender:
    """Safe to share between threads. The other end reads with `pickle.load`."""

    def __init__(self, pipe: IO[bytes]) -> None:
        self._pipe = pipe
        self._lock = Lock()

    def send(self, *message: object) -> None:
        data = io.BytesIO()
        _Pickler(data).dump(message)
        with self._lock:
            self._pipe.write(data.getvalue())
            self._pipe.flush()


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        # Ten times quicker than pickling each syllable, which a drag in a long song would feel.
        if isinstance(value, Song):
            return _decode_song, (msgspec.msgpack.encode(value),)
        return NotImplemented


def _decode_song(data: bytes) -> Song:
    return msgspec.msgpack.decode(data, type=Song)
