"""Where someone sings, cut at pauses into lengths that a decoder can take."""

from collections.abc import Iterator, Sequence

import numpy as np

from singline.core.align.head import STEP_MS
from singline.core.models.hearing import Array
from singline.core.song.document import Span

_VOICED = 0.4
_BREAK_MS = 2500  # shorter silences stay inside a stretch
_LEAST_VOICE_MS = 300
_MARGIN_MS = 600
_PAUSE_MS = 300  # a cut goes where this much is quietest


def sung_stretches(voice: Array) -> list[Span]:
    """`voice` is the chance that someone sings, at each step. Times are the hearing's."""
    steps = np.flatnonzero(voice > _VOICED)
    runs = np.split(steps, np.flatnonzero(np.diff(steps) * STEP_MS > _BREAK_MS) + 1)
    return [
        Span(
            max(0, int(run[0]) * STEP_MS - _MARGIN_MS),
            min(len(voice) * STEP_MS, int(run[-1] + 1) * STEP_MS + _MARGIN_MS),
        )
        for run in runs
        if len(run) * STEP_MS >= _LEAST_VOICE_MS
    ]


def cut_at_pauses(stretch: Span, voice: Array, longest_ms: int) -> Iterator[Span]:
    start_ms, end_ms = stretch
    while end_ms - start_ms > longest_ms:
        latest_ms = min(start_ms + longest_ms, end_ms - longest_ms // 4)
        cut_ms = _quietest(voice, start_ms + longest_ms // 2, latest_ms)
        yield Span(start_ms, cut_ms)
        start_ms = cut_ms
    yield Span(start_ms, end_ms)


def packed(stretches: Sequence[Span], voice: Array, window_ms: int) -> list[list[Span]]:
    """The pieces of each window. Breaks are left out, so few windows are needed."""
    windows: list[list[Span]] = [[]]
    room_ms = window_ms
    for start_ms, end_ms in stretches:
        while end_ms - start_ms > room_ms:
            # A window that is nearly full ends at the break; any other at its last good pause.
            if room_ms > window_ms // 4:
                latest_ms = start_ms + room_ms
                cut_ms = _quietest(voice, latest_ms - window_ms // 5, latest_ms)
                windows[-1].append(Span(start_ms, cut_ms))
                start_ms = cut_ms
            windows.append([])
            room_ms = window_ms
        windows[-1].append(Span(start_ms, end_ms))
        room_ms -= end_ms - start_ms
    return [pieces for pieces in windows if pieces]


def _quietest(voice: Array, from_ms: int, to_ms: int) -> int:
    first, reach = from_ms // STEP_MS, _PAUSE_MS // STEP_MS
    sums = np.convolve(voice[first : to_ms // STEP_MS], np.ones(reach), "valid")
    return (first + int(sums.argmin()) + reach // 2) * STEP_MS
