"""How a recording is cut into the windows that an encoder can take."""

from typing import NamedTuple

from singline.core.models.hearing import RATE

WINDOW_S = 30
CONTEXT_S = 2


class Window(NamedTuple):
    samples: slice  # of the recording
    kept: slice  # of this window's frames


def windows(samples: int, hop: int) -> list[Window]:
    """Windows that begin on frame boundaries, whose kept centres join up exactly."""
    size, context = WINDOW_S * RATE // hop, CONTEXT_S * RATE // hop
    total = -(-samples // hop)
    found: list[Window] = []
    done = 0
    while done < total:
        first = max(0, done - context)
        last = min(total, first + size)
        kept_to = last if last == total else last - context
        found.append(Window(slice(first * hop, last * hop), slice(done - first, kept_to - first)))
        done = kept_to
    return found
