"""Where sound is missing between decoded frames, by their stamps.

A late stamp means a delayed track or lost packets. An early one is a chained stream or a bad
stamp, where players carry straight on.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from av import AudioFrame

# Matroska stamps packets to the millisecond, so smaller gaps are rounding, not missing sound.
_SLACK_S = 0.005
# Vorbis stamps one packet late where its block size changes, and transcoding copies that. Sound is
# missing only if this many stamps in a row say so.
_WITNESSES = 4


class Placed(NamedTuple):
    frame: "AudioFrame"
    missing_s: float  # in all, since the start

    @property
    def shape(self) -> tuple[str, str, int]:
        return self.frame.format.name, self.frame.layout.name, self.frame.sample_rate


def place(frames: Iterable["AudioFrame"], zero_s: float) -> Iterator[Placed]:
    missing_s = 0.0
    for frame, late_s in _lateness(frames, zero_s):
        if late_s > missing_s + _SLACK_S:
            missing_s = late_s
        yield Placed(frame, missing_s)


def _lateness(
    frames: Iterable["AudioFrame"], zero_s: float
) -> Iterator[tuple["AudioFrame", float]]:
    """How far a frame's stamp, and each of the next few, lies beyond the sound before it."""
    waiting: deque[AudioFrame] = deque()
    recent: deque[float] = deque([0.0], maxlen=_WITNESSES)
    due_s = zero_s
    for frame in frames:
        recent.append(recent[-1] if (stamp_s := frame.time) is None else stamp_s - due_s)
        due_s += frame.samples / frame.sample_rate
        waiting.append(frame)
        if len(waiting) == _WITNESSES:
            yield waiting.popleft(), min(recent)
    for frame in waiting:
        yield frame, min(recent)
