"""How a recording is cut into the windows that an encoder can take."""

from itertools import pairwise
from typing import NamedTuple

from singline.core.models.hearing import RATE

WINDOW_S = 30


class Window(NamedTuple):
    samples: slice  # of the recording
    kept: slice  # of this window's frames


def windows(samples: int, hop: int, context: int) -> list[Window]:
    """The fewest windows, all of one length, whose kept centres join up exactly.

    Each has at least `context` frames on either side of its centre, within the recording.
    """
    longest, total = WINDOW_S * RATE // hop, -(-samples // hop)
    count = max(1, -(-(total - 2 * context) // (longest - 2 * context)))
    size = -(-(total + (count - 1) * 2 * context) // count)
    firsts = [(total - size) * n // max(1, count - 1) for n in range(count)]
    joins = [0, *((one + size + other) // 2 for one, other in pairwise(firsts)), total]
    return [
        Window(slice(first * hop, (first + size) * hop), slice(start - first, end - first))
        for first, (start, end) in zip(firsts, pairwise(joins), strict=True)
    ]
