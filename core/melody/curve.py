"""The pitch of a recording, frame by frame."""

from typing import NamedTuple, Self

import numpy as np

from singline.core.models.hearing import Array, Floats, Hearing, Tracks, logistic

VOICED = 0.5  # the sureness from which a frame is said to have a pitch

_A4, _A4_HERTZ = 69, 440
_NAMES = ("C", "C♯", "D", "D♯", "E", "F", "F♯", "G", "G♯", "A", "A♯", "B")


class Curve(NamedTuple):
    """Frame `n` is centred on `start_ms + n * step_ms`, in the song's clock."""

    start_ms: float
    step_ms: float
    midi: Floats  # a MIDI number with its fraction; only a guess where the sureness is low
    sureness: Floats  # from 0 to 1

    @classmethod
    def of(cls, arrays: Tracks, start_ms: float) -> Self:
        """The inverse of `arrays`."""
        midi, sureness = np.array(arrays["frames"])
        return cls(start_ms, float(arrays["step_ms"][0]), midi, sureness)

    def arrays(self) -> Tracks:
        return {"step_ms": np.array([self.step_ms]), "frames": np.array([self.midi, self.sureness])}

    def frames(self, from_ms: float, to_ms: float) -> slice:
        """Those whose centres lie between two times."""
        first, stop = (-int((self.start_ms - ms) // self.step_ms) for ms in (from_ms, to_ms))
        return slice(*np.clip([first, stop], 0, len(self.midi)).tolist())

    def times_ms(self, frames: slice = slice(None)) -> Array:
        return self.start_ms + np.arange(*frames.indices(len(self.midi))) * self.step_ms

    def table(self) -> bytes:
        """As CSV, with 0 Hz where there is no pitch."""
        hertz = np.where(self.sureness >= VOICED, hertz_of(self.midi), 0)
        frames = zip(self.times_ms() / 1000, hertz, self.sureness, strict=True)
        rows = [f"{seconds:.3f},{hz:.2f},{sure:.3f}\n" for seconds, hz, sure in frames]
        return "".join(["time,hz,confidence\n", *rows]).encode()


def heard_curve(hearing: Hearing, origin_ms: int) -> Curve | None:
    """From a model's own pitch and voicing heads, if it has them."""
    if "pitch" not in hearing.tracks:
        return None
    voiced = logistic(hearing.tracks["voicing"])
    start_ms = origin_ms + hearing.frame_ms / 2
    return Curve(start_ms, hearing.frame_ms, midi_of(hearing.tracks["pitch"]), voiced)


def midi_of(hertz: Array) -> Floats:
    return np.asarray(_A4 + 12 * np.log2(np.maximum(hertz, 1) / _A4_HERTZ), np.float32)


def hertz_of(midi: Array | float) -> Array:
    return np.asarray(_A4_HERTZ * 2 ** ((midi - _A4) / 12))


def folded(semitones: Array) -> Array:
    """An interval with its octaves taken out: from -6 to 6."""
    return np.asarray((semitones + 6) % 12 - 6)


def pitch_name(pitch: int) -> str:
    return f"{_NAMES[pitch % 12]}{pitch // 12 - 1}"
