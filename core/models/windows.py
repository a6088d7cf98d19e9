"""How a recording is cut into the windows that an encoder can take."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from singline.core.models.hearing import RATE

WINDOW_S = 30

_LEAD_S, _SPILL_S = 5, 7  # of a second try: in the window that heard, and in the one that did not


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


def second_tries(
    cut: Sequence[Window], deaf: Sequence[bool], hop: int, context: int
) -> list[Window]:
    """Short windows for the edges of deaf ones, into which a neighbour's singing may spill."""
    lead, spill = _LEAD_S * RATE // hop, _SPILL_S * RATE // hop
    tries = []
    for window, (deaf_before, deaf_after) in zip(cut[1:], pairwise(deaf), strict=True):
        if deaf_before != deaf_after:
            join = window.samples.start // hop + window.kept.start
            first = join - (lead if deaf_after else spill)
            kept = slice(lead, lead + spill - context) if deaf_after else slice(context, spill)
            tries.append(Window(slice(first * hop, (first + lead + spill) * hop), kept))
    return tries
