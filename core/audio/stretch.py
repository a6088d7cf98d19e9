"""Another speed at the same pitch, by waveform-similarity overlap-add.

Each grain is read within a few milliseconds of where the clock says, so unlike a streaming
filter this has no delay or drift that a cursor would have to allow for.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from singline.core.audio.tape import Tape

_HOP_S = 0.016
_SEARCH_S = 0.007


def stretched(tape: Tape, first: int, last: int, speed: float) -> Iterator[NDArray[np.int16]]:
    """Stereo blocks that hold `(last - first) / speed` samples in all. At speed 1, the tape's."""
    hop, search = round(tape.rate * _HOP_S), round(tape.rate * _SEARCH_S)
    total = round((last - first) / speed)
    rising = np.sin(np.linspace(0, np.pi / 2, hop, endpoint=False, dtype=np.float32))[:, None] ** 2
    centre = first
    for done in range(0, total, hop):
        if speed == 1:
            block = tape.stereo(first + done, first + done + hop)
        else:
            due = first + round((done + hop) * speed)
            natural = tape.mono(centre, centre + 2 * hop)
            nearby = tape.mono(due - hop - search, due + hop + search)
            likeness = np.correlate(nearby, natural)
            following = due + (int(likeness.argmax()) - search if likeness.any() else 0)
            fading = tape.stereo(centre, centre + hop) * (1 - rising)
            block = (fading + tape.stereo(following - hop, following) * rising).astype(np.int16)
            centre = following
        yield block[: total - done]
