"""The octave of each note of a line. In a mix the tracker often hears the bass, or an overtone."""

from collections.abc import Sequence

import numpy as np

_SHIFTS = np.array([0, 12, -12, 24, -24])
_CERTAIN = 0.95  # a note this sure stays where it was heard, so a true leap survives
_EASY = 6  # semitones from the note before, or from the song's middle, that cost nothing
# Each semitone of a leap beyond that costs 1.
_SHIFT_COST = 3
_RANGE_COST = 0.3  # for each such semitone from the middle


def in_likeliest_octaves(heard: Sequence[int], sureness: Sequence[float], middle: int) -> list[int]:
    """These pitches, moved by whole octaves where that makes a smoother tune."""
    if not heard:
        return []
    choices = np.array(heard)[:, None] + _SHIFTS
    costs = _RANGE_COST * np.maximum(np.abs(choices - middle) - _EASY, 0)
    costs[:, 1:] += np.where(np.array(sureness) >= _CERTAIN, np.inf, _SHIFT_COST)[:, None]
    totals, came_from = costs[0], []
    for before, now, own in zip(choices, choices[1:], costs[1:], strict=False):
        ways = totals[:, None] + np.maximum(np.abs(now - before[:, None]) - _EASY, 0)
        came_from.append(ways.argmin(axis=0))
        totals = ways.min(axis=0) + own
    path = [int(totals.argmin())]
    for earlier in reversed(came_from):
        path.append(int(earlier[path[-1]]))
    return [int(row[choice]) for row, choice in zip(choices, reversed(path), strict=True)]
